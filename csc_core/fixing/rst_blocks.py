"""Finds the blocks of reStructuredText that depend on the width or the wording of their text."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from unicodedata import combining, east_asian_width

from csc_core.fixing.edits import Span

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_BULLETS = r"\s*+(?:(?:[-*+•]|\(?(?:\d+|#|[A-Za-z])[.)]|:[^:`]++:)\s++)*+"
_MARGIN = re.compile(_BULLETS)
_GRID_TOP = re.compile(r"\+-[-+]+-\+")
_SIMPLE_TOP = re.compile(r"=++(?: ++=++)++")
_RULE = re.compile(r"=[ =]*+|-[ -]*+")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1*+")
_LITERAL = re.compile(
    r"\.\. +(?:code|code-block|sourcecode|math|raw|doctest|testcode|testoutput|graphviz) ?::.*"
    r"|\.\. +(?![_\[|]|\S+ ?::).*"  # a comment
    r"|(?!\.\. ).*::",
    re.IGNORECASE,
)
_SURE_UNDERLINE = 4  # one this long makes a title even if it is too short


def width(text: str) -> int:
    """In columns as Docutils counts them, which is not always as a terminal does."""
    return sum(1 + (east_asian_width(c) in "WF") - bool(combining(c)) for c in text)


class Row:
    """A line, or a cell's part of one, with the column of each character."""

    def __init__(self, source: str, span: Span) -> None:
        self.start, self.text = span[0], source[span[0] : span[1]]
        self.columns = [0]
        count = 0  # tab stops are counted in characters
        for character in self.text:
            step = 8 - count % 8 if character == "\t" else 1
            count += step
            self.columns.append(self.columns[-1] + step - 1 + width(character))

    def offset(self, column: int) -> int:
        index = bisect_left(self.columns, column + 1) - 1  # past any combining marks
        return self.start + index

    def column(self, offset: int) -> int:
        return self.columns[offset - self.start]

    def at(self, column: int) -> str:
        index = self.offset(column) - self.start
        return self.text[index : index + 1] if self.columns[index] == column else ""


@dataclass(frozen=True, slots=True)
class Slot:
    """One line of a cell, or of the border above it, between two columns."""

    row: Row
    left: int
    right: int | None  # None for the last column of a simple table, which has no end
    margin: int = 0  # the columns at its right that must stay blank
    rule: str = ""  # the character that a border is drawn with

    @property
    def span(self) -> Span:
        right = self.row.columns[-1] if self.right is None else self.right
        return self.row.offset(self.left), self.row.offset(right)


Table = list[Slot]


@dataclass(frozen=True, slots=True)
class Title:
    text: Span  # with its inset
    adornments: list[Span]
    indent: int


@dataclass(slots=True)
class Blocks:
    titles: list[Title] = field(default_factory=list)
    tables: list[tuple[Span, list[Span]]] = field(default_factory=list)  # each with its lines
    lines: list[Span] = field(default_factory=list)  # outside tables, code and comments


@lru_cache(maxsize=1)  # an editor asks about each suggestion in turn
def document_blocks(source: str) -> Blocks:
    return blocks(source, [line.span(1) for line in _LINE.finditer(source)])


def blocks(source: str, lines: list[Span]) -> Blocks:
    found, texts = Blocks(), [source[start:end].rstrip() for start, end in lines]
    literal_beyond: int | None = None
    following = 0
    for n, text in enumerate(texts):
        indent = len(text) - len(text.lstrip())
        if n < following or (text and literal_beyond is not None and indent > literal_beyond):
            continue
        margin = _MARGIN.match(text).end()  # type: ignore[union-attr]
        if (following := _table_end(texts, n, margin)) > n:
            found.tables.append(((lines[n][0], lines[following - 1][1]), lines[n:following]))
            continue
        if text:
            is_literal = _LITERAL.fullmatch(text, margin) and not text.endswith(":::")
            literal_beyond = margin if is_literal else None
            if is_literal and text.startswith(".. ", margin):
                continue
            if title := _title(texts, lines, n):
                found.titles.append(title)
        found.lines.append(lines[n])
    return found


def _title(texts: list[str], lines: list[Span], n: int) -> Title | None:
    below = texts[n + 1] if n + 1 < len(texts) else ""
    above, text, mark = texts[n - 1] if n else "", texts[n], below.lstrip()
    if not _ADORNMENT.fullmatch(mark) or _ADORNMENT.fullmatch(text.lstrip()):
        return None
    indent = len(below) - len(mark)
    is_underline = n > 1 and texts[n - 2] and not texts[n - 2].startswith((" ", ".."))
    overlined = above == below and not (is_underline and not _ADORNMENT.fullmatch(texts[n - 2]))
    if not overlined and len(text) - len(text.lstrip()) != indent:
        return None
    if len(mark) < min(width(text[indent:]), _SURE_UNDERLINE):
        return None
    spans = [(lines[i][0] + indent, lines[i][0] + len(texts[i])) for i in (n, n - 1, n + 1)]
    return Title(spans[0], spans[1:] if overlined else spans[2:], indent)


def _table_end(texts: list[str], top: int, margin: int) -> int:
    """The number of the line after the table that begins here; `top` if none does."""
    end = top + 1
    if _GRID_TOP.fullmatch(texts[top], margin):
        while end < len(texts) and texts[end].lstrip().startswith(("+", "|")):
            end += 1
        return end
    if not _SIMPLE_TOP.fullmatch(texts[top], margin):
        return top
    borders = 0
    while end < len(texts) and borders < 2:
        is_border = re.fullmatch("=[ =]*", texts[end].lstrip())
        end += 1
        borders += bool(is_border)
        if is_border and end < len(texts) and not texts[end]:
            break
    return end if borders else top


def slots(source: str, lines: list[Span]) -> Table:
    rows = [Row(source, line) for line in lines]
    margin = _MARGIN.match(rows[0].text).end()  # type: ignore[union-attr]
    read = _grid_slots if rows[0].text[margin] == "+" else _simple_slots
    return sorted(read(rows, rows[0].columns[margin]), key=lambda slot: slot.span)


def cells(table: Table) -> list[list[Span]]:
    """The lines of the cells that begin at each column, with an empty one for each border."""
    columns: dict[int, list[Span]] = {}
    for slot in table:
        start, end = slot.span
        columns.setdefault(slot.left, []).append((start, start if slot.rule else end))
    return list(columns.values())


def _grid_slots(rows: list[Row], indent: int) -> Iterator[Slot]:
    walls: list[int] = []
    for n, row in enumerate(rows):
        below = rows[min(n + 1, len(rows) - 1)]
        above = set(walls)
        walls = [
            column
            for column, mark in zip(row.columns, row.text, strict=False)
            if mark in "+|" and column >= indent
            if (column in above and below.at(column) in ("+", "|"))
            or (mark == "+" and {row.at(column - 1), row.at(column + 1)} & {"-", "="})
        ]
        for left, right in pairwise(walls):
            inside = row.text[row.offset(left + 1) - row.start : row.offset(right) - row.start]
            is_rule = row.at(left) == "+" and inside and not inside.strip("-=")
            yield Slot(row, left + 1, right, rule=inside[0] if is_rule else "")


def _simple_slots(rows: list[Row], indent: int) -> Iterator[Slot]:
    def columns_of(rule: Row) -> list[Span]:
        runs = re.compile("=+|-+").finditer(rule.text, rule.offset(indent) - rule.start)
        return [(rule.columns[run.start()], rule.columns[run.end()]) for run in runs]

    columns = regular = columns_of(rows[0])
    for row in reversed(rows):  # the rule below a row says which columns it joins
        is_rule = row is rows[0] or _RULE.fullmatch(row.text.strip())
        if is_rule:
            columns = columns_of(row) or regular
        for (left, end), (right, _) in pairwise(columns):
            yield Slot(row, left, right, right - end, row.at(left) if is_rule else "")
        if not is_rule:
            yield Slot(row, columns[-1][0], None)
            if row.text[: row.offset(regular[0][1]) - row.start].strip():
                columns = regular
