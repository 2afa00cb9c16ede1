"""Keeps the tables and titles of reStructuredText in shape as their text changes width."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from csc_core.fixing.edits import Draft, TextEdit
from csc_core.fixing.rst_blocks import (
    Blocks,
    Slot,
    Table,
    blocks,
    cells,
    document_blocks,
    slots,
    width,
)
from csc_core.text.lines import LINE_END


def mend_layout(draft: Draft) -> Draft:
    found = document_blocks(draft.source)
    return draft.plus([*_lengthen_adornments(draft, found), *_align_tables(draft, found)])


def _lengthen_adornments(draft: Draft, found: Blocks) -> Iterator[TextEdit]:
    for title in found.titles:
        if draft.within(*title.text):
            text = LINE_END.split(draft.fixed(*title.text))[-1]  # a new label may stand above
            needed = width(text.expandtabs())
            for start, end in title.adornments:
                if needed > end - start:
                    yield TextEdit(end, end, draft.source[start] * (needed - (end - start)))


def _align_tables(draft: Draft, found: Blocks) -> Iterator[TextEdit]:
    source = draft.source
    for span, lines in found.tables:
        if edits := draft.within(*span):
            table, local = slots(source, lines), Draft(source, edits)
            inner = [e for cell in cells(table) for e in _align_tables(local, blocks(source, cell))]
            yield from inner
            yield from _align(local.plus(inner), table)


def _align(draft: Draft, table: Table) -> Iterator[TextEdit]:
    """Pad each cell, and widen a column only for text that has no room left."""
    ends = [_text_end(draft, slot) for slot in table]
    growth: Counter[int] = Counter()  # by the column before which it is inserted
    for slot, (_, was, now) in zip(table, ends, strict=True):
        if slot.right is not None and now > was:
            margin = slot.margin or min(slot.right - was, 1)
            growth[slot.right] = max(growth[slot.right], now + margin - slot.right)
    last = max((slot.right or 0 for slot in table), default=0)
    shift = list(accumulate(growth[column] for column in range(last + 1)))
    changed = {slot.row for slot in table if growth.total() or draft.within(*slot.span)}
    for slot, (text_end, was, now) in zip(table, ends, strict=True):
        if slot.row not in changed:
            continue
        row, (start, end) = slot.row, slot.span
        for at in range(start, text_end):  # a tab's width depends on all that is before it
            if draft.source[at] == "\t":
                yield TextEdit(at, at + 1, " " * (row.column(at + 1) - row.column(at)))
        if slot.right is None:
            continue
        wider = shift[slot.right] - shift[slot.left]
        if slot.rule:
            if wider:
                yield TextEdit(text_end, text_end, slot.rule * wider)
        elif draft.source[end : row.start + len(row.text)].strip():
            padding = " " * (row.column(end) - was + wider - (now - was))
            if padding != draft.source[text_end:end]:
                yield TextEdit(text_end, end, padding)


def _text_end(draft: Draft, slot: Slot) -> tuple[int, int, int]:
    """The offset at which a slot's padding begins, and its column before and after the edits."""
    start, end = slot.span
    edits = draft.within(start, end)
    text_end = max([start + len(draft.source[start:end].rstrip(" \t")), *(e.end for e in edits)])
    was = slot.row.column(text_end)
    change = sum(width(e.text) - (slot.row.column(e.end) - slot.row.column(e.start)) for e in edits)
    return text_end, was, was + change
