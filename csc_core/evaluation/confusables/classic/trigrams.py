"""A hidden Markov model of part-of-speech trigrams."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from csc_core.corpora.tagged import TaggedSentence
from csc_core.evaluation.confusables.classic.corpus import Blank, TagDictionary

_EDGE = ""
_Pairs = dict[tuple[str, str], float]


class TagTrigrams:
    def __init__(self, sentences: Iterable[TaggedSentence], dictionary: TagDictionary) -> None:
        self._dictionary = dictionary
        tags = [tag for s in sentences for tag in (_EDGE, _EDGE, *s.tags)] + [_EDGE]
        self._followers = defaultdict[tuple[str, ...], Counter[str]](Counter)
        for (a, b, c), count in Counter(zip(tags, tags[1:], tags[2:], strict=False)).items():
            for history in ((a, b), (b,), ()):
                self._followers[history][c] += count
        self._totals = {history: seen.total() for history, seen in self._followers.items()}
        self._chance = cache(self._witten_bell)
        self._fit = cache(self._tag_fit)

    def likelihoods(self, blank: Blank, members: Iterable[str]) -> dict[str, dict[str, float]]:
        """The probability of the sentence with each member under each tag, times a constant."""
        uses = {member: self._dictionary.tags(member) for member in members}
        tags = dict.fromkeys((tag for counts in uses.values() for tag in counts), 1.0)
        forward = self._forward([*map(self._fit, blank.before), tags])
        previous = {a: 1.0 for a, _ in forward}
        backward = self._backward([previous, tags, *map(self._fit, blank.after), {_EDGE: 1.0}])
        by_tag = defaultdict[str, float](float)
        for pair, chance in forward.items():
            by_tag[pair[1]] += chance * backward[pair] / self._dictionary.totals[pair[1]]
        return {
            member: {tag: by_tag[tag] * count for tag, count in counts.items()}
            for member, counts in uses.items()
        }

    def _forward(self, columns: Sequence[dict[str, float]]) -> _Pairs:
        """The weight of all paths through the columns, by their last two tags."""
        paths = {(_EDGE, _EDGE): 1.0}
        for column in columns:
            paths, shorter = defaultdict(float), paths
            for (a, b), weight in shorter.items():
                for c, fit in column.items():
                    paths[b, c] += weight * self._chance(c, a, b) * fit
        return paths

    def _backward(self, columns: Sequence[dict[str, float]]) -> _Pairs:
        """The weight of all paths that go on from each pair of tags in the first two columns."""
        paths = {(b, c): 1.0 for b in columns[-2] for c in columns[-1]}
        for at in range(len(columns) - 1, 1, -1):
            paths, shorter = defaultdict(float), paths
            for (b, c), weight in shorter.items():
                for a in columns[at - 2]:
                    paths[a, b] += weight * self._chance(c, a, b) * columns[at][c]
        return paths

    def _witten_bell(self, tag: str, *history: str) -> float:
        """P(tag | history), smoothed with that of a shorter history."""
        shorter = self._chance(tag, *history[1:]) if history else 0.0
        if not (seen := self._followers.get(history)):
            return shorter
        return (seen[tag] + len(seen) * shorter) / (self._totals[history] + len(seen))

    def _tag_fit(self, token: str) -> dict[str, float]:
        """P(word | tag) / P(word), which keeps a long sentence's product from vanishing."""
        counts = self._dictionary.tags(token)
        total = sum(counts.values())
        return {tag: count / total / self._chance(tag) for tag, count in counts.items()}
