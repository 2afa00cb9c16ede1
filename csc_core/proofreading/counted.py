"""A document as the shipped counts and lexicon can read it, one symbol for each character."""

from collections.abc import Sequence
from functools import cache
from string import ascii_letters, digits
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.tables.lexicon import lexicon
from csc_core.chinese.tables.ngrams import ORDER, Floats, NGrams, shipped_counts
from csc_core.chinese.text.edit import Edit
from csc_core.chinese.text.symbols import LATIN, NUMBER, Ids, alphabet
from csc_core.proofreading.script_tables import characters
from csc_core.proofreading.whole import BREAK

MARGIN = 9  # symbols before and after a document, so that every window is inside

_REACH = 4  # symbols of context on each side of an edit
_WORDS_WEIGHT = 0.5
_SELDOM_SIMPLIFIED = "後於麽"
_READ_AS = {
    "，": f"。？！；：…,.?!;:\n{BREAK}",  # the counts have nothing that spans two sentences
    '"': "“”‘’「」『』",
    LATIN: f"{ascii_letters} \ufffc",
    NUMBER: digits,
}


class Guess(NamedTuple):
    """An edit, in Simplified script, that holds if its gain reaches `least`."""

    edit: Edit
    least: float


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


def log_probabilities(rows: Ids) -> Floats:
    return ngrams().log_probabilities(ngrams().counts_in(rows))


def counts(rows: Ids) -> Floats:
    """How often the corpus has each row, of up to ORDER symbols."""
    padded = np.zeros((len(rows), ORDER), np.int64)
    padded[:, : rows.shape[1]] = rows
    return ngrams().counts_in(padded)[rows.shape[1] - 1][:, 0]


def count(form: str) -> float:
    """How often the corpus has a form, in either script; at most, if it is longer than ORDER."""
    by_order = ngrams().counts_in(encode(form.ljust(ORDER))[None])
    return float(by_order[min(len(form), ORDER) - 1][0, : max(len(form) - ORDER, 0) + 1].min())


def gains(document: str, edits: Sequence[Edit]) -> Floats:
    """By how many nats each edit makes the text likelier, to the n-grams and as words."""
    padded = BREAK * _REACH + document + BREAK * _REACH
    texts = [
        padded[start : start + _REACH] + middle + padded[end + _REACH : end + 2 * _REACH]
        for start, end, new in edits
        for middle in (LATIN if document[start].isascii() else document[start:end], new)
    ]
    sizes = np.array(list(map(len, texts)), np.int64)
    width = sizes.max(initial=ORDER)
    rows = encode("".join(text.ljust(width) for text in texts)).reshape(-1, width)
    by_symbol = log_probabilities(rows).cumsum(-1)
    by_word = lexicon().segmentation_scores(lexicon().words_in(rows))[:, 1:]
    scores = (by_symbol + _WORDS_WEIGHT * by_word)[np.arange(len(rows)), sizes - 1]
    return scores[1::2] - scores[::2]
