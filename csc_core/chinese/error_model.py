"""How often real writers put one character for another."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.symbols import ID_BITS, TABLES, Ids


@dataclass(frozen=True)
class ErrorModel:
    keys: Ids  # written << ID_BITS | meant, sorted; PAD stands for no character
    counts: NDArray[np.float32]

    def count(self, written: Ids, meant: Ids) -> NDArray[np.float32]:
        keys = written << ID_BITS | meant
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        counts: NDArray[np.float32] = self.counts[rows] * (self.keys[rows] == keys)
        return counts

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
