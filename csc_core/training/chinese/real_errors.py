"""Statistics of the errors in written/correct pairs."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from csc_core.chinese.tables.error_model import ErrorModel
from csc_core.chinese.text.edit import edits_between
from csc_core.chinese.text.symbols import FIRST_HAN, ID_BITS, PAD, alphabet
from csc_core.corpora.chinese import Pair, simplified_symbols


def slips(pair: Pair) -> Iterator[tuple[int, int]]:
    """Each (written, meant) id of a short error in `pair`; PAD stands for no character."""
    written = simplified_symbols(pair.written)
    for start, end, new in edits_between(written, simplified_symbols(pair.correct)):
        old = written[start:end]
        if len(old) + len(new) == 1:
            old, new = old or "\0", new or "\0"
        if len(old) == len(new) <= 2 and sorted(old) != sorted(new):
            for ids in zip(
                alphabet().encode(old).tolist(), alphabet().encode(new).tolist(), strict=True
            ):
                if all(i == PAD or i >= FIRST_HAN for i in ids):
                    yield ids


def learn_error_model(pairs: Iterable[Pair]) -> ErrorModel:
    counts = Counter(
        written << ID_BITS | meant for pair in set(pairs) for written, meant in slips(pair)
    )
    keys = sorted(counts)
    return ErrorModel(np.array(keys), np.array([counts[key] for key in keys], np.float32))
