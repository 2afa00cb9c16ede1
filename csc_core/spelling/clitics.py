"""Arabic clitics: how likely an unlisted form is, and where a typo in one may lie."""

import math
from collections.abc import Iterator, Mapping

from csc_core.spelling.vocabulary import UNLISTED

_CONJUNCTIONS = ("", "و", "ف")
_PREPOSITIONS_AND_ARTICLE = ("", "ب", "ل", "ك", "س", "ال", "بال", "كال", "لل")
_PREFIXES = tuple(a + b for a in _CONJUNCTIONS for b in _PREPOSITIONS_AND_ARTICLE)
_PRONOUNS = ("", "ه", "ها", "هم", "هما", "هن", "ك", "كم", "كما", "نا", "ني", "ي")
_SHORTEST_STEM = 3
_STEM_TO_FORM = 3.5  # how much rarer than its stem an unlisted form is taken to be


class Clitics:
    def __init__(self, listed: Mapping[str, float]) -> None:
        self._listed = listed

    def likelihood(self, word: str) -> float:
        """Of the best reading as a listed stem with clitics; minus infinity if there is none."""
        stems = (self._listed.get(word[start:end], -math.inf) for start, end in self.pieces(word))
        return min(max(stems, default=-math.inf) - _STEM_TO_FORM, 2 * UNLISTED)

    def is_first_part(self, word: str) -> bool:
        """Whether the word is only clitics, as they stand before a number or a foreign word."""
        return word in _PREFIXES

    def pieces(self, word: str) -> Iterator[tuple[int, int]]:
        """The spans that are left when clitics are taken off."""
        for prefix in filter(word.startswith, _PREFIXES):
            for pronoun in filter(word.endswith, _PRONOUNS):
                start, end = len(prefix), len(word) - len(pronoun)
                if _SHORTEST_STEM <= end - start < len(word):
                    yield start, end
