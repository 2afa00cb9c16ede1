"""How unlikely it is that one word was written for another."""

from os.path import commonprefix

from csc_core.spelling.languages import Language

# Set by kind of slip, and adjusted on the development parts of `csc-lsp eval spelling`.
DOUBLING = 1.2  # a double letter written once, or a single one twice
SWAP = 1.6
OMISSION = 1.7
NEIGHBOUR = 2.3  # the next key, instead of the right one or as well
STRAY = 2.7
SUBSTITUTION = 3.1
FIRST_LETTER = 0.5  # on top: people seldom get the start of a word wrong


class EditCosts:
    """Edit distance weighted for a language's keyboard and its usual confusions."""

    def __init__(self, language: Language) -> None:
        self._confusions = language.confusions
        places = {
            key: (row, column + row / 2)
            for row, keys in enumerate(language.keyboard)
            for column, key in enumerate(keys)
        }
        self._neighbours = {
            (a, b)
            for a, (row, column) in places.items()
            for b, (other_row, other_column) in places.items()
            if abs(row - other_row) <= 1 and abs(column - other_column) <= 1
        }

    def between(self, written: str, meant: str) -> float:
        """The cost of the cheapest slips that turn `meant` into `written`, both in lower case."""
        # One shared letter stays on each side, for the slips that depend on their surroundings.
        head = max(len(commonprefix([written, meant])) - 1, 0)  # noqa: RUF071
        written, meant = written[head:], meant[head:]
        tail = max(len(commonprefix([written[::-1], meant[::-1]])) - 2, 0)  # noqa: RUF071
        written, meant = written[: len(written) - tail], meant[: len(meant) - tail]

        costs = {(0, 0): 0.0}
        for i in range(len(written) + 1):
            for j in range(len(meant) + 1):
                if i or j:
                    steps = self._last_steps(written, i, meant, j)
                    costs[i, j] = min(costs[i - di, j - dj] + cost for di, dj, cost in steps)
        first = written[:1], meant[:1]
        unusual_start = first[0] != first[1] and first not in self._confusions
        return costs[len(written), len(meant)] + FIRST_LETTER * unusual_start

    def _last_steps(self, written: str, i: int, meant: str, j: int) -> list[tuple[int, int, float]]:
        """The ways to end written[:i] and meant[:j]: the letters used of each, and the cost."""
        steps = []
        if i:
            steps.append((1, 0, self._insertion(written, i - 1)))
        if j:
            doubled = j > 1 and meant[j - 1] == meant[j - 2]
            omission = DOUBLING if doubled else OMISSION
            steps.append((0, 1, self._confusions.get(("", meant[j - 1]), omission)))
        if i and j:
            pair = written[i - 1], meant[j - 1]
            plain = NEIGHBOUR if pair in self._neighbours else SUBSTITUTION
            steps.append((1, 1, 0.0 if pair[0] == pair[1] else self._confusions.get(pair, plain)))
        if i > 1 and j > 1 and written[i - 2 : i] == meant[j - 2 : j][::-1]:
            steps.append((2, 2, SWAP))
        for di, dj in ((2, 1), (1, 2), (2, 2)):
            if i >= di and j >= dj:
                cost = self._confusions.get((written[i - di : i], meant[j - dj : j]))
                if cost is not None:
                    steps.append((di, dj, cost))
        return steps

    def _insertion(self, written: str, at: int) -> float:
        beside = written[max(at - 1, 0) : at] + written[at + 1 : at + 2]
        if written[at] in beside:
            return DOUBLING
        return NEIGHBOUR if any((written[at], key) in self._neighbours for key in beside) else STRAY
