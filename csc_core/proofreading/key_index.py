"""Finding a few known keys among many unknown ones."""

import numpy as np

from csc_core.chinese.text.symbols import Ids

_BITS = 22


def _slots(keys: Ids) -> Ids:
    return keys * 0x2545F4914F6CDD1D >> 64 - _BITS & (1 << _BITS) - 1


class KeyIndex:
    """A table of hashes spares most keys the binary search. A key may have several entries."""

    def __init__(self, keys: Ids) -> None:
        self._entries = np.argsort(keys)
        self._keys = keys[self._entries]
        self._taken = np.zeros(1 << _BITS, bool)
        self._taken[_slots(keys)] = True

    def matches(self, keys: Ids) -> tuple[Ids, Ids]:
        """For each match, its place in `keys` and its entry."""
        at = np.flatnonzero(self._taken[_slots(keys)])
        first = self._keys.searchsorted(keys[at])
        sizes = self._keys.searchsorted(keys[at], "right") - first
        rows = np.repeat(first - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
        return np.repeat(at, sizes), self._entries[rows]
