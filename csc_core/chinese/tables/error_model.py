"""How often real writers put one character for another."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.text.symbols import ID_BITS, TABLES, Ids, alphabet
from csc_core.sorted_keys import look_up

ERRORS_FILE = "errors.npz"


@dataclass(frozen=True, eq=False)
class ErrorModel:
    keys: Ids  # written << ID_BITS | meant, sorted; PAD stands for no character
    counts: NDArray[np.float32]

    @staticmethod
    def load(path: Path) -> "ErrorModel":
        with np.load(path) as tables:
            return ErrorModel(tables["keys"], tables["counts"])

    def save(self, path: Path) -> None:
        np.savez_compressed(path, keys=self.keys, counts=self.counts)

    def __len__(self) -> int:
        return len(self.keys)

    def count(self, written: Ids, meant: Ids) -> NDArray[np.float32]:
        rows, found = look_up(self.keys, written << ID_BITS | meant)
        return self.counts[rows] * found

    @property
    def written(self) -> Ids:
        return self.keys >> ID_BITS

    @property
    def meant(self) -> Ids:
        return self.keys & (1 << ID_BITS) - 1

    def often_wrong(self, ids: Ids, unigrams: NDArray[np.float32]) -> NDArray[np.float32]:
        """The log of how often each character is the wrong one, for how common it is."""
        return _log_rate(self._times_written[ids], unigrams[ids])

    def often_missed(self, ids: Ids, unigrams: NDArray[np.float32]) -> NDArray[np.float32]:
        """The same for its being the one that was meant."""
        return _log_rate(self._times_meant[ids], unigrams[ids])

    @cached_property
    def _times_written(self) -> NDArray[np.float32]:
        return np.bincount(self.written, self.counts, len(alphabet())).astype(np.float32)

    @cached_property
    def _times_meant(self) -> NDArray[np.float32]:
        return np.bincount(self.meant, self.counts, len(alphabet())).astype(np.float32)


def _log_rate(errors: NDArray[np.float32], uses: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.log((errors + 0.3) / (uses + 3000))


@cache
def error_model() -> ErrorModel:
    """That of a model without one of its own."""
    return ErrorModel.load(TABLES / ERRORS_FILE)
