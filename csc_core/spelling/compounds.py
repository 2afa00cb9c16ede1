"""Compounds: how likely an unlisted one is, and where a typo in one may lie."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from csc_core.spelling.vocabulary import UNLISTED


@dataclass(frozen=True, slots=True)
class Joining:
    joints: tuple[tuple[str, str, float], ...]  # a first part's ending, its word's, and the cost
    particles: tuple[str, ...]  # first parts that are short, or no words on their own
    needs_s: tuple[str, ...] = ()  # endings that do not join without a linking s


GERMAN_JOINING = Joining(
    joints=(
        ("", "", 0.0),
        ("s", "", 0.1),  # Geschäft-s-führung
        ("n", "", 0.4),
        ("en", "", 0.4),
        ("es", "", 0.8),
        ("er", "", 0.8),
        ("e", "", 1.0),
        ("ens", "", 1.0),
        ("", "e", 0.6),  # Schul(e)-bus
        ("", "en", 0.6),  # Schreib(en)-tisch
        ("", "n", 0.8),  # Wander(n)-weg
        ("s", "e", 0.8),  # Hilf(e)-s-mittel
        ("en", "a", 0.8),  # Firm(a)-en-wagen
        ("en", "um", 0.8),
    ),
    particles=("ab", "an", "um", "un", "ur", "zu", "öl", "ei", "ex", "ko", "re", "ent", "sub"),
    needs_s=("ung", "heit", "keit", "schaft", "tion", "tät"),
)
# Technical English runs words together: stacklevel, preprocessed.
ENGLISH_JOINING = Joining((("", "", 1.0),), ("un", "re", "de", "pre", "non", "sub", "multi"))

_MISSING_S = 2.5
_SHORTEST_PART = 3
_SHORTEST_REPAIR = 4
_COMMON = 5.0  # a part this frequent costs nothing
_RARITY = 0.6  # the cost of a part for each step of frequency below that
_SHORT_PART = 1.0  # three letters often spell a word by accident
_JOIN = 1.8
_LINK = 0.4  # an s or n after a misspelt part
_LETTER = 0.6  # about what a letter of running text costs
# Names and loans form compounds too, with so many letters and such a frequency or more.
_KNOWN_WITHOUT_DICTIONARY = ((5, 3.0), (9, 2.2))


class Compounds:
    """Works on case-folded words. Changed parts (Bücher-regal) are word forms of their own."""

    def __init__(
        self, joining: Joining, listed: Mapping[str, float], is_word: Callable[[str], bool]
    ) -> None:
        self._joining = joining
        self._listed = listed
        self._is_word = is_word
        self._starts = lru_cache(20_000)(self._find_starts)
        self._first_part = lru_cache(50_000)(self._first_part_cost)

    def likelihood(self, word: str) -> float:
        """Of the best reading as two or more parts; minus infinity if there is none."""
        starts = self._starts(word)
        costs = (cost + self._part(word[at:]) for at, cost in starts.items() if at)
        return UNLISTED + _JOIN - min(costs, default=math.inf)

    def is_first_part(self, word: str) -> bool:
        """Whether the word can stand before a hyphen, as in Verwaltungs- und Wartungskosten."""
        return len(word) in self._starts(word)

    def pieces(self, word: str) -> Iterable[tuple[int, int]]:
        """The spans that, put right, would make the word a compound, the likeliest first."""
        starts, ends = self._starts(word), self._ends(word)
        spans = [(a, b) for a in starts for b in ends if _SHORTEST_REPAIR <= b - a < len(word)]
        # Each letter of a span is one that the parts around it leave unexplained.
        return sorted(spans, key=lambda s: starts[s[0]] + ends[s[1]] + _LETTER * (s[1] - s[0]))

    def _ends(self, word: str) -> dict[int, float]:
        """Where a part can end, with the cost of the parts after it."""
        inner: dict[int, float] = {}
        for at in range(len(word) - _SHORTEST_PART, _SHORTEST_REPAIR - 1, -1):
            onward = (self._first_part(word[at:end]) + cost for end, cost in inner.items())
            cost = min([self._part(word[at:]), *onward])
            if cost < math.inf:
                inner[at] = cost + _JOIN
        linked = {at - 1: cost + _LINK for at, cost in inner.items() if word[at - 1] in "sn"}
        return {len(word): 0.0, **linked, **inner}

    def _find_starts(self, word: str) -> Mapping[int, float]:
        """Where a part can start, with the cost of the parts before it."""
        if len(word) < 2:
            return {0: 0.0}
        starts = self._starts(word[:-1])  # cached, since a word's candidates mostly begin alike
        cost = min(cost + self._first_part(word[at:]) for at, cost in starts.items())
        return {**starts, len(word): cost + _JOIN} if cost < math.inf else starts

    def _first_part_cost(self, part: str) -> float:
        if part in self._joining.particles:
            return _SHORT_PART
        if len(part) < _SHORTEST_PART:
            return math.inf
        cost = min(
            change + self._part(part.removesuffix(joint) + ending)
            for joint, ending, change in self._joining.joints
            if part.endswith(joint)
        )
        return cost + _MISSING_S * part.endswith(self._joining.needs_s)

    def _part(self, part: str) -> float:
        frequency = self._listed.get(part)
        if frequency is None or len(part) < _SHORTEST_PART:
            return math.inf
        short = len(part) == _SHORTEST_PART
        known = any(len(part) >= n and frequency >= f for n, f in _KNOWN_WITHOUT_DICTIONARY)
        if known or self._is_word(part):
            return _RARITY * max(_COMMON - frequency, 0) + _SHORT_PART * short
        return math.inf
