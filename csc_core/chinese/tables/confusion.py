"""Graded confusion sets: how alike two characters sound, and how alike they look."""

from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.text.symbols import FIRST_HAN, TABLES, Ids

Grades = NDArray[np.uint8]


class Sound(IntEnum):
    UNLIKE = 0
    NEAR = 1  # one letter apart
    FUZZY = 2  # zh/z, n/l, -ng/-n and the like, or the same in a rare reading
    SAME = 3  # tones aside


class Shape(IntEnum):
    UNLIKE = 0
    SIMILAR = 1
    CLOSE = 2


class ConfusionSets:
    """Tables over the ids of the alphabet, as `training.chinese.characters` derives them."""

    def __init__(self) -> None:
        with np.load(TABLES / "characters.npz") as tables:
            self.syllables: list[str] = tables["syllables"].tolist()  # 0 is the empty one
            self.readings: Ids = tables["readings"].astype(np.int64)  # (symbols, 3), main first
            self.tones: Grades = tables["tones"]  # of the main reading
            self.syllable_grades: Grades = tables["syllable_grades"]  # (syllables, syllables)
            self._sound: Grades = tables["sound"]  # (syllables, symbols)
            self.look_alikes: Ids = tables["look_alikes"].astype(np.int64)  # (symbols, nearest)
            self.likeness: NDArray[np.float32] = tables["likeness"].astype(np.float32)  # 0 to 1
            self.variants: Ids = tables["variants"]  # keys of pairs that are forms of one character
        self._shape: Grades = (self.likeness > 0).astype(np.uint8) + (self.likeness >= CLOSE_SHAPE)

    def sound(self, written: Ids, meant: Ids) -> Grades:
        """The Sound of each pair."""
        grades: Grades = self._sound[self.readings[written], meant[..., None]].max(-1)
        return grades

    def shape(self, written: Ids, meant: Ids) -> NDArray[np.float32]:
        """The likeness of each pair, 0 outside the confusion set."""
        found = self.look_alikes[written] == meant[..., None]
        likeness: NDArray[np.float32] = (self.likeness[written] * found).max(-1)
        return likeness

    def rows(self, written: Ids) -> Grades:
        """Every symbol's `Sound * len(Shape) + Shape` to each written one; 0 outside its set."""
        rows = np.arange(len(written))
        grades: Grades = self._sound[self.readings[written]].max(1) * np.uint8(len(Shape))
        grades[rows[:, None], self.look_alikes[written]] += self._shape[written]
        grades[rows, written] = 0
        grades[:, :FIRST_HAN] = 0
        return grades


CLOSE_SHAPE = 0.62
GRADES = len(Sound) * len(Shape)


@cache
def confusion_sets() -> ConfusionSets:
    return ConfusionSets()
