"""Write `csc:ignore` into a document without changing what the document says or does.

Each way of doing so is tried on the format's own extractor, and the first that is harmless wins.
"""

import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from csc_core.directives import without_ignored
from csc_core.lines import LINE_END, Lines, line_end_of
from csc_core.prose import Prose, comment_syntax, extract
from csc_core.prose.languages import LANGUAGES
from csc_core.prose.passage import OBJECT
from csc_lsp.lsp.document import moved
from csc_lsp.lsp.excerpt import Excerpt
from csc_lsp.messages import Phrase

_LINE = Phrase("Ignore this line", "忽略此行")
_BLOCK = Phrase("Ignore this paragraph", "忽略此段")
_DOCSTRING = Phrase("Ignore this docstring", "忽略此文档字符串")

_PROBE = "探针探针探针"
# What must stay last on its line: a hard break, a table's edge, a heading's hashes or its id.
_TRAILER = re.compile(r"(?:\s?\\|\s?\||\s#+|\s?\{#[^{}]*\})?\s*\Z")
_TRAILER_REACH = 200
_UNINDENTED_BLOCK = re.compile(r"(?:\r\n?+|\n)[ \t]*(?:\r\n?+|\n)(?=\S)")


@dataclass(frozen=True, slots=True)
class Way:
    title: Phrase
    insertions: tuple[tuple[int, str], ...]  # offsets, in order, and what goes there

    def apply(self, source: str) -> str:
        for at, text in reversed(self.insertions):
            source = source[:at] + text + source[at:]
        return source


def ignoring(excerpt: Excerpt) -> Way | None:
    """How to ignore a finding, in the document's offsets; None if there is no harmless way."""
    syntax = comment_syntax(excerpt.language)
    if syntax is None:
        return None
    for way in _Line(excerpt, *syntax).ways():
        if _silences(way, excerpt):
            placed = tuple((excerpt.start + at, text) for at, text in way.insertions)
            return replace(way, insertions=placed)
    return None


def _silences(way: Way, excerpt: Excerpt) -> bool:
    finding = excerpt.finding
    shift = sum(len(text) for at, text in way.insertions if at <= finding.start)
    return not without_ignored(way.apply(excerpt.source), excerpt.language, [moved(finding, shift)])


def _wording(passages: list[Prose]) -> str:
    return "".join("".join(passage.text for passage in passages).replace(OBJECT, "").split())


class _Line:
    """The line of a finding."""

    def __init__(self, excerpt: Excerpt, opener: str, closer: str) -> None:
        self._excerpt, self._opener, self._closer = excerpt, opener, closer
        self._source, self._newline = excerpt.source, line_end_of(excerpt.source)
        self._lines = Lines(self._source)
        self._start, self._end = self._bounds(excerpt.finding.start)
        self._text = self._source[self._start : self._end]

    def ways(self) -> Iterator[Way]:
        language = self._excerpt.language
        if language == "restructuredtext":  # its comments are blocks
            return filter(self._reads_the_same, [self._around_block()])
        if LANGUAGES[language].lexer:
            return self._in_code()
        return filter(self._reads_the_same, self._in_markup())

    def _in_markup(self) -> Iterator[Way]:
        comment = self._comment("csc:ignore")
        if self._closer:  # no space before it, which would show between two Chinese lines
            earliest = max(self._end - _TRAILER_REACH, self._excerpt.finding.end)
            trailer = _TRAILER.search(self._source, earliest, self._end)
            last = trailer.start() if trailer else self._end
            spots = dict.fromkeys((last, self._prose_end(), self._excerpt.finding.end))
            yield from (Way(_LINE, ((at, comment),)) for at in spots if self._is_prose(at))
            return
        if self._is_prose(self._end):
            yield Way(_LINE, ((self._end, f" {comment}"),))
        if self._is_prose(self._start):
            yield self._above()

    def _in_code(self) -> Iterator[Way]:
        goes_on = self._is_prose(self._end)  # the comment or docstring is open at the line's end
        if goes_on and self._excerpt.language == "python":
            with suppress(tokenize.TokenError, SyntaxError):
                yield from self._in_python()
            return
        if self._text.lstrip().startswith(("///", "//!")):  # these are published as documentation
            yield self._above()
        elif self._text.rstrip().endswith("\\") or (goes_on and self._closer):
            pass  # a comment here would end a macro, or the comment that it stands in
        elif self._is_prose(self._end, self._comment(_PROBE)):
            yield self._at_end()
        yield Way(_LINE, ((self._prose_end(), " csc:ignore"),))

    def _in_python(self) -> Iterator[Way]:
        """A docstring is a value that programs print, so the directives go around it."""
        lines = (f"{line}\n" for line in LINE_END.split(self._source))
        row = self._lines.line_at(self._start) + 1
        for token in tokenize.generate_tokens(lines.__next__):
            if token.type == tokenize.COMMENT and token.start[0] == row:
                yield self._at_end()
            if token.type == tokenize.STRING and token.start[0] <= row < token.end[0]:
                start, _ = self._bounds(self._lines.start(token.start[0] - 1))
                _, end = self._bounds(self._lines.start(token.end[0] - 1))
                indent = self._source[start : start + token.start[1]]
                if not indent.strip() and self._is_prose(end, self._comment(_PROBE)):
                    off = f"{indent}# csc:off{self._newline}"
                    yield Way(_DOCSTRING, ((start, off), (end, "  # csc:on")))
            if token.end[0] > row:
                return

    def _around_block(self) -> Way:
        """Put a comment before and after the unindented block, where it can swallow nothing."""
        gap = self._newline * 2
        starts = [match.end() for match in _UNINDENTED_BLOCK.finditer(self._source)]
        start = max((at for at in starts if at <= self._start), default=self._bounds(0)[0])
        following = min((at for at in starts if at > self._start), default=None)
        on = (following, f".. csc:on{gap}") if following else None
        last = len(self._source.rstrip()), f"{gap}.. csc:on"
        return Way(_BLOCK, ((start, f".. csc:off{gap}"), on or last))

    def _at_end(self) -> Way:
        return Way(_LINE, ((self._end, f"  {self._comment('csc:ignore')}"),))

    def _above(self) -> Way:
        is_commit = self._excerpt.language == "git-commit"  # git strips only unindented comments
        indent = "" if is_commit else self._text[: len(self._text) - len(self._text.lstrip(" \t"))]
        line = indent + self._comment("csc:ignore-next-line") + self._newline
        return Way(_LINE, ((self._start, line),))

    def _comment(self, text: str) -> str:
        return f"{self._opener} {text} {self._closer}".rstrip()

    def _bounds(self, offset: int) -> tuple[int, int]:
        """The start and end of the line at `offset`, without a BOM or a line end."""
        start = self._lines.start(self._lines.line_at(offset))
        line_end = LINE_END.search(self._source, offset)
        end = line_end.start() if line_end else len(self._source)
        return start + self._source.startswith("\ufeff", start), end

    def _prose_end(self) -> int:
        offsets = (offset for passage in self._excerpt.passages for offset in passage.offsets)
        inside = (offset + 1 for offset in offsets if self._start <= offset < self._end)
        return max(inside, default=self._excerpt.finding.end)

    def _is_prose(self, at: int, probe: str = _PROBE) -> bool:
        """Whether words put at `at` would be read as prose, rather than as code or markup."""
        probed = f"{self._source[:at]} {probe} {self._source[at:]}"
        return _PROBE in _wording(extract(probed, self._excerpt.language))

    def _reads_the_same(self, way: Way) -> bool:
        language = self._excerpt.language
        before = _wording(self._excerpt.passages)
        after = _wording(extract(way.apply(self._source), language))
        for _, text in way.insertions:  # where comments are checked too, ours is prose
            comment = _wording(extract(text.strip(), language))
            before, after = before.replace(comment, ""), after.replace(comment, "")
        return before == after
