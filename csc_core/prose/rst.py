"""reStructuredText. Docutils keeps no offsets, so blocks are found here by their indentation."""

import re

from pygments.lexer import RegexLexer, bygroups

from csc_core.prose.collector import Collector
from csc_core.prose.lines import line_spans
from csc_core.prose.tokens import ESCAPE, MARKUP, OBJECT, TEXT, add_tokens

_DIRECTIVE = re.compile(r"\.\. +([\w:+.-]+?) ?::(?:\s+|$)")
_COMMENT = re.compile(r"\.\.(?: +[^_|\s]|$)")
_PROSE_FROM_ARGUMENT = re.compile(
    "note|tip|hint|warning|caution|attention|important|danger|error|admonition|seealso|todo"
    "|topic|sidebar|rubric|centered|(?:list-)?table|tab|tab-item|dropdown|card",
    re.IGNORECASE,
)
_PROSE_FROM_BODY = re.compile(
    r"figure|only|container|compound|epigraph|highlights|pull-quote|glossary|hlist|tabs|tab-set"
    r"|version\w+|deprecated|option|envvar|describe|(?:\w+:)?(?:auto)?"
    r"(?:function|class|method|attribute|module|data|exception|property|macro|type|member)",
    re.IGNORECASE,
)
_FIELD = r":[^:`\s][^:`]*+:(?:\s+|$)"
_OPTION = re.compile(_FIELD)
_MARKERS = re.compile(
    rf"(?:(?:[-*+•|]|\(?(?:\d+|#|[A-Za-z])[.)]|\.\. \[[^]\s]+\])(?:\s+|$)|{_FIELD})++"
)
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1++$|[=~^#]$|\+[-=+]++$")
_TABLE_BORDER = re.compile(r"[=-]{2,}+(?: +[=-]{2,}+)++$")
_GRID_CELL = re.compile(r"[^|]+")
_SIMPLE_CELL = re.compile(r"\S++(?: \S++)*+")
_REFERENCE = r"(?<![\w.-])[^\W_]++(?:[-_.][^\W_]++)*+__?(?!\w)"


class _InlineLexer(RegexLexer):
    tokens = {  # noqa: RUF012 (Pygments' interface)
        "root": [
            (r"[^\\`*:|\[]+", TEXT),
            (r"\\\s|(?<=:):\s*\Z", MARKUP),
            (r"\\.", ESCAPE),
            (r"``(?s:.*?)(?:``|\Z)", OBJECT),
            (
                r"((?::(?:ref|doc|term):)?`)([^`<]*[^`<\s])(\s*+<[^`<>]*+>`_{0,2})",
                bygroups(MARKUP, TEXT, MARKUP),  # type: ignore[no-untyped-call]
            ),
            (r"(?::[\w:.+-]{1,40}:)?`[^`]*+`?(?:__?|:[a-z]+:)?", OBJECT),
            (r"\|[^|\s][^|]*+\|_{0,2}", OBJECT),
            (r" ?\[[^][\s]++\]_|(?<!\s)\*++|\*++(?!\s)", MARKUP),
            (r".", TEXT),
        ]
    }


def read_rst(out: Collector) -> None:
    out.mask(_REFERENCE)
    _Reader(out).read()


class _Reader:
    def __init__(self, out: Collector) -> None:
        self._out = out
        self._lexer = _InlineLexer()
        self._paragraph: tuple[int, int] | None = None
        self._indent = 0  # of the paragraph's text
        self._unread_beyond: int | None = None  # lines indented further are not prose
        self._in_options = self._in_doctest = self._in_table = self._in_comment = False

    def read(self) -> None:
        source = self._out.source
        after_border = False
        for start, end in line_spans(source, 0, len(source)):
            line = source[start:end].rstrip()
            content = line.lstrip()
            margin = line[: len(line) - len(content)]
            indent = len(margin.expandtabs())
            if not content:
                self._end_paragraph()
                self._in_options = self._in_doctest = False
                self._in_table &= not after_border
            elif self._unread_beyond is None or indent <= self._unread_beyond:
                self._unread_beyond, self._in_comment = None, False
                after_border = bool(_TABLE_BORDER.match(content))
                self._in_table |= after_border
                self._line(content, start + len(margin), indent)
            elif self._in_comment:
                self._out.comment(start + len(margin), end)
        self._end_paragraph()

    def _line(self, line: str, start: int, indent: int) -> None:
        end = start + len(line)
        self._in_doctest |= line.startswith(">>> ")
        if self._in_doctest or (self._in_options and _OPTION.match(line)):
            return
        if line == "::":
            self._end_paragraph()
            self._unread_beyond = indent
        elif line == ".." and self._out.source.startswith("\n ", end):
            self._end_paragraph()
            self._explicit_markup(line, end, indent)
        elif _ADORNMENT.match(line):
            self._end_paragraph()
        elif self._in_table or (line[0] == line[-1] == "|" and line[1:2] == " "):
            self._end_paragraph()
            cells = _SIMPLE_CELL if self._in_table else _GRID_CELL
            for cell in cells.finditer(self._out.source, start, end):
                self._passage(*cell.span())
        elif markers := _MARKERS.match(line):
            self._end_paragraph()
            if line.startswith(".. ", markers.end()):
                self._explicit_markup(line[markers.end() :], end, indent + markers.end())
            else:
                self._begin_paragraph(start + markers.end(), end, indent + markers.end())
        elif line.startswith((".. ", "__ ")):
            self._end_paragraph()
            self._explicit_markup(line, end, indent)
        elif self._paragraph and (indent == self._indent or min(indent, self._indent) > 0):
            self._paragraph = (self._paragraph[0], end)
        else:
            self._end_paragraph()
            self._begin_paragraph(start, end, indent)

    def _explicit_markup(self, line: str, end: int, indent: int) -> None:
        directive = _DIRECTIVE.match(line)
        self._in_options = True
        if not directive and _COMMENT.match(line):
            self._in_comment = True
            self._out.comment(end - len(line), end)
        if directive and _PROSE_FROM_ARGUMENT.fullmatch(directive[1]):
            self._begin_paragraph(end - len(line) + directive.end(), end, indent + 3)
        elif not (directive and _PROSE_FROM_BODY.fullmatch(directive[1])):
            self._unread_beyond = indent

    def _begin_paragraph(self, start: int, end: int, indent: int) -> None:
        if start < end:
            self._paragraph, self._indent = (start, end), indent

    def _end_paragraph(self) -> None:
        if self._paragraph:
            self._passage(*self._paragraph)
            if self._out.source.endswith("::", *self._paragraph):
                self._unread_beyond = self._indent
            self._paragraph = None

    def _passage(self, start: int, end: int) -> None:
        add_tokens(self._out, self._lexer, start, end)
        self._out.end()
