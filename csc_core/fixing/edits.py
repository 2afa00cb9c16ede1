"""Changes to a source."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

Span = tuple[int, int]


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


class Draft:
    """A source with edits yet to be made. All offsets are those of the source."""

    def __init__(self, source: str, edits: Iterable[TextEdit]) -> None:
        """An edit that lies within a longer one gives way to it."""
        self.source = source
        self.edits: list[TextEdit] = []
        for edit in sorted(edits, key=lambda e: (e.start, e.end > e.start, -e.end)):
            if not self.edits or self.edits[-1].end <= edit.start:
                self.edits.append(edit)
        self._starts = [edit.start for edit in self.edits]

    def plus(self, edits: Iterable[TextEdit]) -> "Draft":
        return Draft(self.source, [*edits, *self.edits])

    def within(self, start: int, end: int) -> list[TextEdit]:
        """The edits inside a span, with insertions at either end."""
        first, last = bisect_left(self._starts, start), bisect_left(self._starts, end + 1)
        return [edit for edit in self.edits[first:last] if edit.end <= end]

    def fixed(self, start: int, end: int) -> str:
        """What a span will read."""
        moved = (TextEdit(e.start - start, e.end - start, e.text) for e in self.within(start, end))
        return apply_edits(self.source[start:end], moved)
