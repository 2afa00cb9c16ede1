"""A language's word frequencies, and the words near a given one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
import wordfreq
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from csc_core.spelling.languages import Language

UNLISTED = 0.5  # for a word that the frequency lists, which end at 1.0, do not have


@cache
def frequencies(code: str) -> Mapping[str, float]:
    """The Zipf frequency of each case-folded word. Common typos and names are among them."""
    table: dict[str, float] = {}
    for centibels, words in enumerate(wordfreq.get_frequency_list(code)):
        table.update(dict.fromkeys(words, 9 - centibels / 100))
    return table


class Vocabulary:
    """The case-folded words of the frequency list and of a dictionary, searchable by distance."""

    def __init__(self, language: Language, stems: Iterable[str]) -> None:
        self._alike = language.alike
        listed = frequencies(language.code)
        unlisted = sorted({word for word in map(str.casefold, stems) if word not in listed})
        self._by_length: dict[int, list[str]] = defaultdict(list)
        for word in (*listed, *unlisted):
            self._by_length[len(word)].append(word)
        self._letters = {
            length: _letter_sets(self._plain(words)) for length, words in self._by_length.items()
        }

    def near(self, word: str, edits: int) -> list[tuple[str, int]]:
        """The words within so many edits, with their distances. Like letters count as equal."""
        (query,) = self._plain([word])
        wanted = _letter_sets([query])[0]
        words: list[str] = []
        for length in range(max(len(word) - edits, 1), len(word) + edits + 1):
            if bucket := self._by_length.get(length):
                # An edit that keeps the length changes two letters of a set, any other one.
                limit = 2 * edits - abs(length - len(word))
                close = np.bitwise_count(self._letters[length] ^ wanted) <= limit
                words.extend(bucket[index] for index in np.flatnonzero(close).tolist())
        matches = process.extract_iter(
            query, self._plain(words), scorer=OSA.distance, score_cutoff=edits
        )
        return [(words[index], int(distance)) for _, distance, index in matches]

    def _plain(self, words: list[str]) -> list[str]:
        text = "\n".join(words)
        for letter, plain in self._alike.items():
            text = text.replace(letter, plain)
        return text.split("\n") if words else []


def _letter_sets(words: list[str]) -> NDArray[np.uint64]:
    """For words of one length: 32 bits for the letters that occur, 32 for those that recur."""
    codes = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32).reshape(len(words), -1)
    once = np.zeros(len(words), np.uint64)
    twice = once.copy()
    for column in np.uint64(1) << (codes.T % 32).astype(np.uint64):
        twice |= once & column
        once |= column
    return once | twice << np.uint64(32)
