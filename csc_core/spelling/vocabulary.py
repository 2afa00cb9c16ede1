"""A language's word frequencies, and the words near a given one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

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


class _Shelf(NamedTuple):
    """The words of one length."""

    words: NDArray[np.object_]
    plain: NDArray[np.object_]  # with like letters made equal
    letters: NDArray[np.uint64]


class Vocabulary:
    """The case-folded words of the frequency list and of a dictionary, searchable by distance."""

    def __init__(self, language: Language, stems: Iterable[str]) -> None:
        self._alike = language.alike
        listed = frequencies(language.code)
        unlisted = sorted({word for word in map(str.casefold, stems) if word not in listed})
        by_length: dict[int, list[str]] = defaultdict(list)
        for word in (*listed, *unlisted):
            by_length[len(word)].append(word)
        self._shelves = {length: self._shelf(words) for length, words in by_length.items()}

    def near(self, word: str, edits: int) -> list[tuple[str, int]]:
        """The words within so many edits, with their distances. Like letters count as equal."""
        (query,) = self._plain([word])
        wanted = _letter_sets([query])[0]
        found: list[tuple[str, int]] = []
        for length in range(len(word) - edits, len(word) + edits + 1):
            if shelf := self._shelves.get(length):
                # An edit that keeps the length changes two letters of a set, any other one.
                limit = 2 * edits - abs(length - len(word))
                close = np.flatnonzero(np.bitwise_count(shelf.letters ^ wanted) <= limit)
                matches = process.extract_iter(
                    query, shelf.plain[close].tolist(), scorer=OSA.distance, score_cutoff=edits
                )
                found.extend((shelf.words[close[at]], int(far)) for _, far, at in matches)
        return found

    def _shelf(self, words: list[str]) -> _Shelf:
        # A word without like letters is held once.
        plain = [a if a == b else b for a, b in zip(words, self._plain(words), strict=True)]
        return _Shelf(np.array(words, object), np.array(plain, object), _letter_sets(plain))

    def _plain(self, words: list[str]) -> list[str]:
        text = "\n".join(words)
        for letter, plain in self._alike.items():
            text = text.replace(letter, plain)
        return text.split("\n")


def _letter_sets(words: list[str]) -> NDArray[np.uint64]:
    """For words of one length: 32 bits for the letters that occur, 32 for those that recur."""
    codes = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32).reshape(len(words), -1)
    once = np.zeros(len(words), np.uint64)
    twice = once.copy()
    for column in np.uint64(1) << (codes.T % 32).astype(np.uint64):
        twice |= once & column
        once |= column
    return once | twice << np.uint64(32)
