"""Which language a sentence is written in, going by its commonest words."""

from collections.abc import Sequence
from functools import cache

import wordfreq

from csc_core.spelling.tokens import Token

_CODES = {
    "latin": ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "pl", "tr"),
    "arabic": ("ar", "fa", "ur"),
}
_COMMONEST = 150
_LEAD = 2  # a language with this many fewer common words than another is ruled out


@cache
def _common_words(code: str) -> frozenset[str]:
    words = wordfreq.top_n_list(code, _COMMONEST, wordlist="small")
    return frozenset(word for word in words if len(word) > 1)


def possible_languages(sentence: Sequence[Token]) -> set[str]:
    """The languages that the words do not speak against: all of them, if none is common."""
    distinct = {token.word.casefold() for token in sentence}
    votes = {code: len(distinct & _common_words(code)) for code in _CODES[sentence[0].script]}
    most = max(votes.values())
    return {code for code, count in votes.items() if most - count < _LEAD}
