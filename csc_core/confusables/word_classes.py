"""What is known of a word beyond its spelling, so that a context generalises to unseen words."""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from csc_core.confusables.tokens import fold
from csc_core.sorted_keys import look_up

Hashes = NDArray[np.uint32]
Floats = NDArray[np.float32]

# The rows of `Described.values`. The first four are those of `WordClasses.classes`.
TAG, TAGS, BROAD, FINE, WORD, ENDING, CASE = range(7)
CODE, NUMBER = "\ufffc", "0"
_MOST_DIMENSIONS = 128  # a check takes memory for each, times the words of the text

_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*|[a-z.]+\.")
_CAMEL_CASE = re.compile(r"[a-z][A-Z]")
_NUMBER = re.compile(r"[\d.,/-]*\d")
_SUFFIX = re.compile(r"(?:'s|ing|ed|ly|est|er|ion|ity|ness|ment|al|ous|ive|ble|ic|ize|ful|less|s)$")


def hashes(words: Iterable[str]) -> Hashes:
    return np.array([zlib.crc32(word.encode(errors="replace")) for word in words], np.uint32)


def word_of(token: str) -> str:
    """A token folded, with all numbers alike and all code alike."""
    word = fold(token)
    if _NUMBER.fullmatch(word):
        return NUMBER
    if len(word) < 2 or not any(map(str.isalnum, word)):
        return word
    return word if _PLAIN_WORD.fullmatch(word) and not _CAMEL_CASE.search(token) else CODE


def stand_in(token: str, word: str) -> str:
    """The name shared by rare words that look like this one."""
    suffix = match[0] if (match := _SUFFIX.search(word)) else ""
    if token[:1].isupper():
        return f"<Name{suffix}>" if suffix in ("s", "'s") else "<Name>"
    return f"<-{suffix}>" if "-" in word else f"<{suffix}>"


@dataclass(frozen=True, slots=True)
class Described:
    """What is known of each of some tokens."""

    values: Hashes  # (7, tokens), equal where two tokens are alike in that respect
    vectors: Floats  # (tokens, dimensions): unit vectors of meaning, or zero
    salience: Floats  # near 0 for a word like "the", near 1 for one that tells the topic


@dataclass(frozen=True, slots=True)
class WordClasses:
    """A vocabulary: each word's likeliest tag, possible tags, two clusters, and meaning."""

    keys: Hashes  # of the words, sorted
    classes: NDArray[np.uint8]  # (words, 4); a fine cluster is numbered within its broad one
    common: NDArray[np.bool_]  # whether the word is a sign of English
    meanings: NDArray[np.uint16]  # each word's row in the next two; row 0 is all zero
    vectors: NDArray[np.int8]  # in 127ths
    salience: NDArray[np.int8]  # in 127ths

    def is_sound(self) -> bool:
        """Whether the tables fit each other."""
        words, vectors = max(self.keys.size, 1), self.salience.size
        expected: list[tuple[NDArray[Any], type, tuple[int, ...]]] = [
            (self.keys, np.uint32, (words,)),
            (self.classes, np.uint8, (words, 4)),
            (self.common, np.bool_, (words,)),
            (self.meanings, np.uint16, (words,)),
            (self.vectors, np.int8, (vectors, self.vectors.size // max(vectors, 1))),
            (self.salience, np.int8, (vectors,)),
        ]
        return (
            all(table.dtype == kind and table.shape == shape for table, kind, shape in expected)
            and int(self.meanings.max()) < vectors
            and 0 < self.vectors.shape[1] <= _MOST_DIMENSIONS
        )

    def find(self, words: Iterable[str]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """Each word's row, and whether it has one."""
        return look_up(self.keys, hashes(words))

    def describe(self, tokens: Sequence[str]) -> Described:
        words = list(map(word_of, tokens))
        rows, known = self.find(words)
        rare_rows, guessed = self.find(map(stand_in, tokens, words))
        classes = self.classes[np.where(known, rows, rare_rows)].T.astype(np.uint32) + 1
        classes[FINE] += classes[BROAD] << 9
        cases = [token[:1].isupper() + token.isupper() for token in tokens]
        spelling = [hashes(words), hashes(word[-3:] for word in words), np.array(cases, np.uint32)]
        meanings = self.meanings[rows] * known
        return Described(
            np.vstack([classes * (known | guessed), *spelling]),
            self.vectors[meanings].astype(np.float32) / np.float32(127),
            self.salience[meanings].astype(np.float32) / np.float32(127),
        )
