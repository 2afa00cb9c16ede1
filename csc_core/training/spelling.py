"""Counting the words and word pairs of a team's text, to rank spelling suggestions by."""

from collections.abc import Iterable
from itertools import pairwise

from csc_core.spelling.languages import Language
from csc_core.spelling.ngrams import Ngrams
from csc_core.spelling.sentence_language import possible_languages
from csc_core.spelling.tokens import sentences, tokens

MOST_PAIRS = 500_000  # keeps the file near 10 MB


def count_ngrams(passages: Iterable[str], language: Language) -> Ngrams:
    """Count the sentences that may be in the language."""
    counts = Ngrams()
    for passage in passages:
        for sentence in sentences(tokens(passage)):
            if language.code in possible_languages(sentence):
                words = [token.word.casefold() for token in sentence]
                counts.words.update(words)
                counts.pairs.update(map(" ".join, pairwise(words)))
    for pair, _ in counts.pairs.most_common()[MOST_PAIRS:]:
        del counts.pairs[pair]
    return counts
