"""Changes to a source."""

from collections.abc import Iterable
from typing import NamedTuple


class TextEdit(NamedTuple):
    """`text` takes the place of [start, end), in code points."""

    start: int
    end: int
    text: str


def apply_edits(source: str, edits: Iterable[TextEdit]) -> str:
    """`source` after edits that are sorted and do not overlap."""
    pieces, done = [], 0
    for start, end, text in edits:
        pieces += [source[done:start], text]
        done = end
    return "".join(pieces) + source[done:]
