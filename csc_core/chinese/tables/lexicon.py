"""Words of up to four characters, with their frequencies."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.text.symbols import ID_BITS, TABLES, Ids, grams
from csc_core.sorted_keys import look_up

Floats = NDArray[np.float32]

LONGEST_WORD = 4
LEVELS_PER_NAT = 12  # a stored level is the log of a count in these steps
_LOG_TOTAL = 18.0  # the log of all counts together
PERSON, PLACE, OTHER_NAME = 1, 2, 3
CLASSES = {"verb": "v", "adjective": "azi", "noun": "n", "adverb": "d", "function": "cpru"}


class Lexicon:
    """Keys are packed ids (see `grams`), so a longer word has a larger key."""

    def __init__(self) -> None:
        with np.load(TABLES / "lexicon.npz") as tables:
            self.keys: Ids = np.cumsum(tables["key_steps"])
            self.log_counts: Floats = tables["levels"].astype(np.float32) / LEVELS_PER_NAT
            self.name_kinds: NDArray[np.uint8] = tables["name_kinds"]
            self.classes: NDArray[np.uint8] = tables["classes"]  # from 1, in the order of CLASSES

    def find(self, keys: Ids) -> Ids:
        """The row of each key; row 0 is no word, with a log count of 0."""
        rows, found = look_up(self.keys, keys)
        return rows * found

    def words_in(self, windows: Ids) -> list[Ids]:
        """For each length from 1, the row of the word that starts at each column."""
        return [self.find(grams(windows, size)) for size in range(1, LONGEST_WORD + 1)]

    def segmentation_scores(self, words: list[Ids]) -> Floats:
        """The log probability of the best cut into words of each prefix: (windows, width + 1)."""
        count, width = words[0].shape
        scores = [self.log_counts[rows] - _LOG_TOTAL for rows in words]
        for longer, rows in zip(scores[1:], words[1:], strict=True):
            longer[rows == 0] = -np.inf
        best = np.zeros((count, width + 1), np.float32)
        for end in range(1, width + 1):
            sizes = range(1, min(end, LONGEST_WORD) + 1)
            best[:, end] = np.max([best[:, end - n] + scores[n - 1][:, end - n] for n in sizes], 0)
        return best

    def cut(self, ids: Ids) -> list[int]:
        """The offsets at which the likeliest words of `ids` start, and its length."""
        words = self.words_in(np.pad(ids, (0, LONGEST_WORD))[None])
        rows = [found[0].tolist() for found in words]
        log_counts = [self.log_counts[found[0]].tolist() for found in words]
        best = [(0.0, 0)]
        for end in range(1, len(ids) + 1):
            best.append(
                max(
                    (best[end - n][0] + log_counts[n - 1][end - n] - _LOG_TOTAL, end - n)
                    for n in range(1, min(end, LONGEST_WORD) + 1)
                    if n == 1 or rows[n - 1][end - n]
                )
            )
        cuts = [len(ids)]
        while cuts[-1]:
            cuts.append(best[cuts[-1]][1])
        return cuts[::-1]

    def rows_of_length(self, size: int) -> slice:
        return slice(*np.searchsorted(self.keys, [1 << ID_BITS * (size - 1), 1 << ID_BITS * size]))

    def of_length(self, size: int) -> tuple[Ids, Floats]:
        """All words of one length as (words, size) ids, and their log counts."""
        rows = self.rows_of_length(size)
        shifts = ID_BITS * np.arange(size - 1, -1, -1)
        ids = self.keys[rows, None] >> shifts & (1 << ID_BITS) - 1
        return ids, self.log_counts[rows]


@cache
def lexicon() -> Lexicon:
    return Lexicon()
