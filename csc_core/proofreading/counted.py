"""A document as the shipped counts and lexicon can read it, one symbol for each character."""

from functools import cache
from string import ascii_letters, digits

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.tables.ngrams import ORDER, Floats, NGrams, shipped_counts
from csc_core.chinese.text.symbols import LATIN, NUMBER, Ids, alphabet
from csc_core.proofreading.script_tables import characters
from csc_core.proofreading.whole import BREAK

MARGIN = 9  # symbols before and after a document, so that every window is inside

_SELDOM_SIMPLIFIED = "後於麽"
_READ_AS = {
    "，": f"。？！；：…,.?!;:\n{BREAK}",  # the counts have nothing that spans two sentences
    '"': "“”‘’「」『』",
    LATIN: f"{ascii_letters} \ufffc",
    NUMBER: digits,
}


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@cache
def _ids_by_code_point() -> NDArray[np.int16]:
    symbols = alphabet()
    ids = np.full(0x110000, symbols.ids["?"], np.int16)
    ids[code_points(symbols.symbols)] = np.arange(len(symbols))
    traditional = "".join(characters().traditional) + _SELDOM_SIMPLIFIED
    ids[code_points(traditional)] = symbols.encode(characters().fold(traditional))
    for symbol, forms in _READ_AS.items():
        ids[code_points(forms)] = symbols.ids[symbol]
    return ids


def encode(text: str) -> Ids:
    return _ids_by_code_point()[code_points(text)].astype(np.int64)


def windows(document: str, at: Ids, before: int, after: int) -> Ids:
    """The symbols in [at - before, at + after) for each offset."""
    codes = code_points(BREAK * MARGIN + document + BREAK * MARGIN)
    columns = np.arange(MARGIN - before, MARGIN + after)
    return _ids_by_code_point()[codes[at[:, None] + columns]].astype(np.int64)


@cache
def ngrams() -> NGrams:
    return NGrams([shipped_counts()])


def log_probability(rows: Ids) -> Floats:
    return ngrams().log_probabilities(ngrams().counts_in(rows)).sum(-1)


def count(form: str) -> float:
    """How often the corpus has a form, in either script; at most, if it is longer than ORDER."""
    counts = ngrams().counts_in(encode(form.ljust(ORDER))[None])
    return float(counts[min(len(form), ORDER) - 1][0, : max(len(form) - ORDER, 0) + 1].min())
