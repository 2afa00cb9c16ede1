"""Text with a line index: the one place where code points become LSP positions, and back."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Self

from lsprotocol import types as lsp

from csc_core.text.lines import LINE_END

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE_FEED = re.compile(r"\n")
# Whatever the specification says, these editors keep a lone CR inside its line.
_LINE_FEED_EDITORS = re.compile("vim|eglot|emacs|helix", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_BLOCK = 1024  # code points between the checkpoints that keep columns cheap in a very long line


@dataclass(frozen=True, slots=True)
class Counting:
    """How a client counts lines and columns."""

    encoding: str = "utf-16"
    cr_ends_line: bool = True

    @classmethod
    def of(cls, client_name: str, encoding: str) -> Self:
        return cls(encoding, cr_ends_line=not _LINE_FEED_EDITORS.search(client_name))

    def units(self, string: str) -> int:
        codec, width = _CODECS[self.encoding]
        return len(string.encode(codec)) // width

    def code_points(self, string: str, units: int) -> int:
        """Count the whole characters within the first `units` of `string`."""
        codec, width = _CODECS[self.encoding]
        return len(string[:units].encode(codec)[: units * width].decode(codec, "ignore"))


@dataclass(frozen=True)
class Text:
    """An unchanging text. Offsets are in code points."""

    counting: Counting
    string: str = ""
    line_starts: tuple[int, ...] = (0,)

    def replaced(self, start: int, end: int, new: str) -> "Text":
        # Half a surrogate pair cannot be encoded; U+FFFD is as wide in every encoding.
        new = _SURROGATE.sub("\ufffd", new)
        string = self.string[:start] + new + self.string[end:]
        growth = len(new) - (end - start)
        # Look again at one character on each side, where a CRLF may have been made or split.
        line_end = LINE_END if self.counting.cr_ends_line else _LINE_FEED
        new_end = end + growth
        found = (match.end() for match in line_end.finditer(string, max(start - 1, 0), new_end + 1))
        line_starts = (
            *self.line_starts[: bisect_left(self.line_starts, start, lo=1)],
            *(offset for offset in found if offset <= new_end),
            *(
                offset + growth
                for offset in self.line_starts[bisect_right(self.line_starts, end) :]
            ),
        )
        return Text(self.counting, string, line_starts)

    def after(self, changes: Iterable[lsp.TextDocumentContentChangeEvent]) -> str:
        """The string that many changes leave. Each costs only as much as the lines round it."""
        lines = self._lines()
        for change in changes:
            if not isinstance(change, lsp.TextDocumentContentChangePartial):
                lines = Text(self.counting).replaced(0, 0, change.text)._lines()
                continue
            ends = change.range.start, change.range.end
            # Take in the line before, whose CR may meet a new LF.
            first = max(min(*(end.line for end in ends), len(lines) - 1) - 1, 0)
            stop = max(end.line for end in ends) + 1
            near = lines[first:stop]
            starts = tuple(accumulate(map(len, near[:-1]), initial=0))
            if has_more := stop < len(lines):
                starts += (starts[-1] + len(near[-1]),)
            text = Text(self.counting, "".join(near), starts)
            span = sorted(text.offset(lsp.Position(e.line - first, e.character)) for e in ends)
            changed = text.replaced(span[0], span[1], change.text)._lines()
            lines[first:stop] = changed[:-1] if has_more else changed
        return "".join(lines)

    def offset(self, position: lsp.Position) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if position.line >= len(self.line_starts):
            return len(self.string)
        start, end = self.line_starts[position.line], self._line_end(position.line)
        return start + self.counting.code_points(self.string[start:end], position.character)

    def span(self, where: lsp.Range) -> tuple[int, int]:
        start, end = sorted((self.offset(where.start), self.offset(where.end)))
        return start, end

    def position(self, offset: int) -> lsp.Position:
        line = bisect_right(self.line_starts, offset) - 1
        start = self.line_starts[line]
        if offset - start <= _BLOCK:
            return lsp.Position(line, self.counting.units(self.string[start:offset]))
        return lsp.Position(line, self._units_before(offset) - self._units_before(start))

    def range(self, start: int, end: int) -> lsp.Range:
        return lsp.Range(self.position(start), self.position(end))

    def is_certain(self, offset: int) -> bool:
        """Whether the client is sure to find `offset` at the position that we give it.

        Neovim sends the same text for one line with CRs in it as for the lines of a buffer whose
        'fileformat' is mac. An edit that guessed wrong would land on other text.
        """
        return (
            self.counting.cr_ends_line
            or len(self.line_starts) > 1
            or self.string.find("\r", 0, offset) < 0
        )

    def _lines(self) -> list[str]:
        """With their line ends. The last has none, and may be empty."""
        return [self.string[a:b] for a, b in pairwise((*self.line_starts, len(self.string)))]

    def _line_end(self, line: int) -> int:
        if line + 1 == len(self.line_starts):
            return len(self.string)
        end = self.line_starts[line + 1]
        crlf = self.counting.cr_ends_line and self.string.endswith("\r\n", 0, end)
        return end - 2 if crlf else end - 1

    def _units_before(self, offset: int) -> int:
        block = offset // _BLOCK
        return self._checkpoints[block] + self.counting.units(self.string[block * _BLOCK : offset])

    @cached_property
    def _checkpoints(self) -> list[int]:
        blocks = (self.string[i : i + _BLOCK] for i in range(0, len(self.string), _BLOCK))
        return list(accumulate(map(self.counting.units, blocks), initial=0))
