"""Accepted variants, such as 无须 and 无需: neither is ever corrected to the other."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.propose.candidates import MARGIN, Candidates
from csc_core.chinese.text.symbols import ID_BITS, TABLES, Ids, alphabet, grams

VARIANTS_FILE = TABLES / "variants.txt"  # two words of two characters on each line


@cache
def _pairs() -> Ids:
    words = alphabet().encode("".join(VARIANTS_FILE.read_text(encoding="utf-8").split()))
    pairs = grams(words.reshape(-1, 2, 2), 2)[..., 0]
    return (pairs << 2 * ID_BITS | pairs[:, ::-1]).ravel()


def swaps_variants(candidates: Candidates, before: Ids, after: Ids) -> NDArray[np.bool_]:
    """Which put one variant for the other, given their windows."""
    old, new = (grams(side[:, MARGIN - 1 : MARGIN + 2], 2) for side in (before, after))
    return candidates.replaces_one & np.isin(old << 2 * ID_BITS | new, _pairs()).any(1)
