"""Tables kept as sorted arrays, which load at once and take many keys at a time."""

import numpy as np
from numpy.typing import NDArray


def look_up(
    keys: NDArray[np.integer], wanted: NDArray[np.integer]
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """A row of the sorted `keys` for each wanted one, and whether that row holds it."""
    rows = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return rows, keys[rows] == wanted
