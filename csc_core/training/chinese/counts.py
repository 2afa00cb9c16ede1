"""Count n-grams into the table that `csc_core.chinese.tables.ngrams` reads."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from csc_core.chinese.tables.ngrams import COUNT_OF_LEVEL, ORDER, SLOTS, address
from csc_core.chinese.text.symbols import END, alphabet, grams

KEYS_PER_SLOT = 1.15  # above 1, the least useful keys of each full bucket are dropped
# What one sighting of an n-gram is worth, by order: an unseen bigram is the surest sign of a typo.
_WORTH = {2: 4.0, 3: 1.6, 4: 1.0}


def write_counts(sentences: Sequence[str], path: Path, max_bytes: int, weight: int = 1) -> int:
    """Count each distinct sentence `weight` times. Return the number of n-grams kept."""
    ids = alphabet().encode_sentences(list(dict.fromkeys(sentences)))
    inside = np.ones(len(ids), bool)
    found = []
    for order in range(2, ORDER + 1):
        inside = inside[:-1] & (ids[order - 2 : -1] != END)
        keys, counts = np.unique(grams(ids, order)[inside], return_counts=True)
        found.append((keys, counts, counts * _WORTH[order]))
    keys, counts, worth = (np.concatenate(column) for column in zip(*found, strict=True))
    buckets = min(max_bytes // (2 * SLOTS), len(keys) + 1)
    # Keys of equal worth are taken in an order that does not favour common characters.
    ranked = np.lexsort((address(keys, 1)[1], -worth))[: int(buckets * SLOTS * KEYS_PER_SLOT)]
    bucket, fingerprint = address(keys[ranked], buckets)
    level = np.searchsorted(
        np.sqrt(COUNT_OF_LEVEL[1:] * COUNT_OF_LEVEL[:-1]), counts[ranked] * weight
    )
    by_bucket = np.argsort(bucket, kind="stable")
    bucket, entry = bucket[by_bucket], (fingerprint | level.astype(np.uint64))[by_bucket]
    slot = np.arange(len(bucket)) - np.searchsorted(bucket, bucket)
    kept = slot < SLOTS
    slots = np.zeros((buckets, SLOTS), np.uint16)
    slots[bucket[kept], slot[kept]] = entry[kept]
    unigrams = np.bincount(ids, minlength=len(alphabet())).astype(np.float32) * weight
    save_file({"slots": slots, "unigrams": unigrams}, path)
    return int(kept.sum())
