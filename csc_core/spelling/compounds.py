"""German compounds: how likely an unlisted one is, and where a typo in one may lie."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from csc_core.spelling.vocabulary import UNLISTED

# What a first part ends in, what its word ends in, and the cost of the change.
_JOINTS = (
    ("", "", 0.0),
    ("s", "", 0.1),  # Geschäft-s-führung
    ("n", "", 0.2),
    ("en", "", 0.2),
    ("es", "", 0.4),
    ("er", "", 0.4),
    ("e", "", 0.5),
    ("ens", "", 0.5),
    ("", "e", 0.4),  # Schul(e)-bus
    ("", "en", 0.4),  # Schreib(en)-tisch
    ("", "n", 0.5),  # Wander(n)-weg
    ("s", "e", 0.5),  # Hilf(e)-s-mittel
    ("en", "a", 0.5),  # Firm(a)-en-wagen
    ("en", "um", 0.5),
)
_NEEDS_S = ("ung", "heit", "keit", "schaft", "tion", "tät")
_MISSING_S = 2.5
_PARTICLES = frozenset({"ab", "an", "um", "un", "ur", "zu", "öl", "ei", "ex", "ko", "re"})
_SHORTEST_PART = 3
_SHORTEST_REPAIR = 4
_COMMON = 5.0  # a part this frequent costs nothing
_RARITY = 0.5  # the cost of a part for each step of frequency below that
_SHORT_PART = 1.0  # three letters often spell a word by accident
_JOIN = 0.5
_KNOWN_WITHOUT_DICTIONARY = 3.0  # names and loans this frequent form compounds too


class Compounds:
    """Works on case-folded words. Changed parts (Bücher-regal) are word forms of their own."""

    def __init__(self, listed: Mapping[str, float], is_word: Callable[[str], bool]) -> None:
        self._listed = listed
        self._is_word = is_word
        self._first_part = lru_cache(50_000)(self._first_part_cost)

    def likelihood(self, word: str) -> float:
        """Of the best reading as two or more parts; minus infinity if there is none."""
        starts = self._starts(word)
        costs = (cost + self._part(word[at:]) for at, cost in starts.items() if at)
        return UNLISTED + _JOIN - min(costs, default=math.inf)

    def is_first_part(self, word: str) -> bool:
        """Whether the word can stand before a hyphen, as in Verwaltungs- und Wartungskosten."""
        return len(word) in self._starts(word)

    def pieces(self, word: str) -> Iterator[tuple[int, int]]:
        """The spans that, put right, would make the word a compound."""
        ends = {len(word)}
        for at in range(len(word) - _SHORTEST_PART, _SHORTEST_REPAIR - 1, -1):
            last = self._part(word[at:]) < math.inf
            if last or any(self._first_part(word[at:end]) < math.inf for end in ends - {len(word)}):
                ends.add(at)
        ends |= {end - 1 for end in ends if end < len(word) and word[end - 1] in "sn"}
        for start in self._starts(word):
            for end in sorted(ends):
                if _SHORTEST_REPAIR <= end - start < len(word):
                    yield start, end

    def _starts(self, word: str) -> dict[int, float]:
        """Where a part can start, with the cost of the parts before it."""
        starts = {0: 0.0}
        for end in range(2, len(word) + 1):
            cost = min(cost + self._first_part(word[at:end]) for at, cost in starts.items())
            if cost < math.inf:
                starts[end] = cost + _JOIN
        return starts

    def _first_part_cost(self, part: str) -> float:
        if part in _PARTICLES:
            return _SHORT_PART
        if len(part) < _SHORTEST_PART:
            return math.inf
        cost = min(
            change + self._part(part.removesuffix(joint) + ending)
            for joint, ending, change in _JOINTS
            if part.endswith(joint)
        )
        return cost + _MISSING_S * part.endswith(_NEEDS_S)

    def _part(self, part: str) -> float:
        frequency = self._listed.get(part)
        if frequency is None or len(part) < _SHORTEST_PART:
            return math.inf
        short = len(part) == _SHORTEST_PART
        if self._is_word(part) or (frequency >= _KNOWN_WITHOUT_DICTIONARY and len(part) > 4):
            return _RARITY * max(_COMMON - frequency, 0) + _SHORT_PART * short
        return math.inf
