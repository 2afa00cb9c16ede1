"""How often real writers put one character for another."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.symbols import ID_BITS, TABLES, Ids, look_up


@dataclass(frozen=True)
class ErrorModel:
    keys: Ids  # written << ID_BITS | meant, sorted; PAD stands for no character
    counts: NDArray[np.float32]

    def count(self, written: Ids, meant: Ids) -> NDArray[np.float32]:
        rows, found = look_up(self.keys, written << ID_BITS | meant)
        return self.counts[rows] * found

    @property
    def written(self) -> Ids:
        return self.keys >> ID_BITS

    @property
    def meant(self) -> Ids:
        return self.keys & (1 << ID_BITS) - 1


@cache
def error_model() -> ErrorModel:
    with np.load(TABLES / "errors.npz") as tables:
        return ErrorModel(tables["keys"], tables["counts"])
