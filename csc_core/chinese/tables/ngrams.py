"""Counts of runs of up to four symbols, at two bytes each, and their language model."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from csc_core.chinese.text.symbols import TABLES, Ids, grams

Floats = NDArray[np.float32]

ORDER = 4
SLOTS = 4  # of 16 bits, so that a bucket is one 64-bit read
LEVEL_BITS = 5  # the rest of a slot is the key's fingerprint
COUNT_OF_LEVEL: Floats = np.array([0, 1, 2, 3, *(4 * 1.55 ** np.arange(28))], np.float32)

_ONES = np.uint64(0x0001_0001_0001_0001)


def address(keys: Ids, buckets: int) -> tuple[Ids, NDArray[np.uint64]]:
    """Each key's bucket, and its fingerprint in a slot's upper bits."""
    mixed = keys.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(32)
    mixed *= np.uint64(0xD6E8FEB86659FD93)
    bucket = (mixed >> np.uint64(32)) * np.uint64(buckets) >> np.uint64(32)
    return bucket.view(np.int64), mixed >> np.uint64(16) & np.uint64(0xFFFF & -1 << LEVEL_BITS)


class CountTable:
    """A hash table of rounded counts. About 1 absent key in 600 is taken for a present one."""

    def __init__(self, path: Path) -> None:
        tables = load_file(path)
        self.unigrams: Floats = tables["unigrams"]
        self._buckets: NDArray[np.uint64] = tables["slots"].view(np.uint64).ravel()

    def counts(self, keys: Ids) -> Floats:
        bucket, fingerprint = address(keys.ravel(), len(self._buckets))
        # A slot with the right fingerprint is left holding its level alone.
        slots = (self._buckets[bucket] ^ fingerprint * _ONES).view(np.uint16)
        slots *= slots < 1 << LEVEL_BITS
        levels = np.maximum(
            np.maximum(slots[0::4], slots[1::4]), np.maximum(slots[2::4], slots[3::4])
        )
        return COUNT_OF_LEVEL[levels].reshape(keys.shape)


class NGrams:
    """The sum of some count tables: the shipped one, and that of a team's own text."""

    def __init__(self, tables: Sequence[CountTable]) -> None:
        self._tables = tables
        self.unigrams: Floats = np.sum([table.unigrams for table in tables], 0) + np.float32(0.5)
        self._total = self.unigrams.sum()

    def counts(self, keys: Ids) -> Floats:
        """The counts of packed runs of two symbols or more."""
        counts = self._tables[0].counts(keys)
        for table in self._tables[1:]:
            counts += table.counts(keys)
        return counts

    def counts_in(self, windows: Ids) -> list[Floats]:
        """For each order from 1, the count of the run that starts at each column."""
        counts = [self.unigrams[windows]]
        for order in range(2, ORDER + 1):
            # No run is commoner than its parts, which also undoes most false matches.
            ceiling = np.minimum(counts[-1][..., :-1], counts[-1][..., 1:])
            possible = ceiling > 0
            found = self.counts(grams(windows, order)[possible])
            ceiling[possible] = np.minimum(found, ceiling[possible])
            counts.append(ceiling)
        return counts

    def log_probabilities(self, counts: list[Floats], order: int = ORDER) -> Floats:
        """Each symbol's log probability after those before it, from `counts_in`."""
        probability = counts[0] / self._total
        for n in range(2, order + 1):
            history = counts[n - 2][..., :-1]
            # The weight of the shorter history stands for the unseen and the pruned.
            unseen = _UNSEEN[n] * history**0.65 + 1
            seen = np.maximum(counts[n - 1] - 0.6, 0)
            probability[..., n - 1 :] = (seen + unseen * probability[..., n - 1 :]) / (
                history + unseen
            )
        return np.log(probability)


_UNSEEN = {2: 1.0, 3: 2.0, 4: 3.0}


@cache
def shipped_counts() -> CountTable:
    return CountTable(TABLES / "ngrams.safetensors")
