"""Slips that people have made before. `csc-lsp train proofreading` mines the table."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from csc_core.chinese.tables.ngrams import ORDER
from csc_core.chinese.text.edit import Edit
from csc_core.chinese.text.symbols import ID_BITS, Ids, grams
from csc_core.proofreading.counted import Guess, encode
from csc_core.proofreading.key_index import KeyIndex
from csc_core.proofreading.script_tables import CHARACTERS

TABLE = CHARACTERS.with_name("stock_errors.tsv")
"""A row has the wrong word, the right one, the least gain, and the forms that hold the wrong word
and are out of use."""


@cache
def _table() -> tuple[list[list[str]], list[str], Ids, KeyIndex]:
    """The rows, all their forms, and the row and the key of each form."""
    rows = [line.split("\t") for line in TABLE.read_text("utf-8").splitlines()]
    forms = " ".join(row[3] for row in rows).split()
    owners = np.repeat(np.arange(len(rows)), [row[3].count(" ") + 1 for row in rows])
    ids = encode("".join([form.rjust(ORDER) for form in forms])).reshape(-1, ORDER)
    ids[ids == encode(" ")] = 0
    return rows, forms, owners, KeyIndex(grams(ids, ORDER)[:, 0])


def stock_errors(ids: Ids) -> Iterator[Guess]:
    rows, forms, owners, index = _table()
    runs = grams(np.concatenate([ids, np.zeros(ORDER, np.int64)]), ORDER)
    for size in range(2, ORDER + 1):
        for at, entry in zip(*index.matches(runs >> ID_BITS * (ORDER - size)), strict=True):
            wrong, right, least, _forms = rows[owners[entry]]
            start = int(at) + forms[entry].index(wrong)
            yield Guess(Edit(start, start + len(wrong), right), float(least))
