"""AsciiDoc. No Python parser of it keeps positions, so the rules are ours."""

import re

from pygments.lexer import RegexLexer, include

from csc_core.prose.collector import Collector
from csc_core.prose.embedded import add_listing
from csc_core.prose.lines import line_spans
from csc_core.prose.metadata import is_shown, read_attributes
from csc_core.prose.tokens import BEGIN_ASIDE, BREAK, END_ASIDE, MARKUP, OBJECT, TEXT, add_tokens

_FENCE = re.compile(r"([-.+/])\1{3,}+$|```")
_EDGE = re.compile(r"([=*_~^])\1{2,}+$|--$|\+$|'''$|<<<$|[|,:!]={3,}+$")
_STYLE = re.compile(
    r"\[(?:\[[^]]*+\]\]$|(?P<style>[a-z]*+)[^],]*+(?:, *+(?P<language>[\w+#-]*+))?.*\]$)"
)
_VERBATIM = re.compile(
    "source|literal|listing|stem|latexmath|asciimath|pass|comment|plantuml|mermaid|ditaa|graphviz"
)
_ENTRY = re.compile(r":(?P<name>!?\w[\w-]*+!?):(?:\s++|$)")
_MACRO = re.compile(r"(?!image::)[a-z]++::\S[^[]*+\[.*\]$|[a-z]++::\[.*\]$")
_TITLE = re.compile(r"(?:={1,6}|#{1,6})[ \t]++|\.(?=[^\s.])|(?=image::)")
_ITEM = re.compile(
    r"[ \t]*+(?:\*++|\.++|-|\d++\.|[a-zA-Z]\.|<[\d.]++>)[ \t]++(?:\[[ x*]\] )?"
    r"|(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): |(?=.*(?:::|;;)(?:\s|$))"
)
_CELL = r"(?:(?<!\S)[\d.+*<^>]{0,12}+[adehlmsv]?)?\|"
_TARGET = r"[^\s\[\]]{0,500}+"
_NAMED = r"[a-z-]++=[^]]*+"


class _InlineLexer(RegexLexer):
    tokens = {  # noqa: RUF012 (Pygments' interface)
        "root": [
            (r"[^\0-\t\x0b-\x7f]+", TEXT),
            (rf"{_CELL}|(?::{{2,4}}+|;;)(?=\s|\Z)| \+$", BREAK),
            (
                r"(`++)[^`]*+`*+|(?<![A-Za-z0-9+])(\+{1,3}+)[^\s+][^+\n]*+\+++(?![A-Za-z0-9])",
                OBJECT,
            ),
            (r"\[\[++[^][]*+\]*+|\[[.#%a-z][^][\n]*+\](?=[#*_`])|\(\(\([^()]*+\)*+", MARKUP),
            (r"<<[^<>,]*+, *+", MARKUP, "reference"),
            (r"<<[^<>\n]*+>*+|\{[\w:-]++\}(?:/[^\s\[，。]*+)?|&#?\w++;|\\[^\w\s]", OBJECT),
            (r"footnote:[\w-]*+\[", BEGIN_ASIDE, "aside"),
            (rf"image::?[^][\n]{{0,500}}+\[(?!{_NAMED})", BEGIN_ASIDE, "aside"),
            (rf"(?:link|xref|mailto|https?|ftp):{_TARGET}\[(?!{_NAMED}|\])", MARKUP, "link"),
            (rf"[a-z][a-z0-9]*+:{_TARGET}\[(?:[^]\\\n]|\\.)*+\]?", OBJECT),
            (r"[a-z]++://[^\s\[\]，。；）]*+|[A-Za-z0-9]++(?:_[A-Za-z0-9]++)*+|(?<=/)\w++", TEXT),
            (r"(?<!\s)[*_#]++|[*_#]++(?!\s)|\(\(|\)\)", MARKUP),
            (r".", TEXT),
        ],
        "reference": [(r">>", MARKUP, "#pop"), include("root")],
        "link": [(rf"(?:\^|, *+{_NAMED})?\]", MARKUP, "#pop"), include("root")],
        "aside": [(rf"(?:, *+{_NAMED})?\]", END_ASIDE, "#pop"), include("root")],
    }


def read_asciidoc(out: Collector) -> None:
    _Reader(out).read()


class _Reader:
    def __init__(self, out: Collector) -> None:
        self._out = out
        self._lexer = _InlineLexer()
        self._lines = line_spans(out.source, 0, len(out.source))
        self._style = self._language = ""  # of the next block
        self._in_paragraph = self._in_header = self._in_table = False

    def read(self) -> None:
        for start, end in self._lines:
            line = self._out.source[start:end].rstrip()
            if fence := _FENCE.match(line):
                self._verbatim(fence[0], end, line[fence.end() :].strip())
            elif line.startswith("//"):
                self._out.comment(start, end)
            elif not line:
                self._end_paragraph()
                self._in_header = False
            else:
                self._line(line, start, start + len(line))

    def _line(self, line: str, start: int, end: int) -> None:
        out, is_verbatim = self._out, _VERBATIM.fullmatch(self._style)
        if style := _STYLE.match(line):
            self._end_paragraph()
            self._style = style["style"] or self._style
            self._language = style["language"] or self._language
            out.embed(read_attributes, [(start + 1, end)])
        elif not self._in_paragraph and (entry := _ENTRY.match(line)):
            if is_shown((entry["name"],), ""):
                self._passage(start + entry.end(), end)
        elif self._in_header or _MACRO.match(line):  # the header names the authors
            self._end_paragraph()
        elif not self._in_paragraph and (title := _TITLE.match(line)):
            self._passage(start + title.end(), end)
            self._in_header = line.startswith("= ")
        elif is_verbatim:
            self._verbatim(line if line == "--" else "", end)
        elif _EDGE.match(line):
            self._end_paragraph()
            self._style = self._language = ""
            self._in_table ^= line[1:4] == "===" and line[0] != "="
        elif item := _ITEM.match(line):
            self._end_paragraph()
            self._text(start + item.end(), end)
        elif line[0] in " \t" and not (self._in_paragraph or self._in_table):
            self._verbatim("", end)
        else:
            self._text(start, end)

    def _verbatim(self, closer: str, opened: int, language: str = "") -> None:
        """Pass over the lines up to `closer`."""
        source = self._out.source
        closers = (a for a, b in self._lines if source[a:b].rstrip() == closer)
        span = opened, next(closers, len(source))
        self._end_paragraph()
        if closer.startswith("/") or self._style == "comment":
            self._out.comment(*span)
        elif closer:
            add_listing(self._out, language or self._language, [span])
        self._style = self._language = ""

    def _text(self, start: int, end: int) -> None:
        add_tokens(self._out, self._lexer, start, end)
        self._out.wrap()
        self._in_paragraph = True
        self._style = self._language = ""

    def _passage(self, start: int, end: int) -> None:
        add_tokens(self._out, self._lexer, start, end)
        self._end_paragraph()

    def _end_paragraph(self) -> None:
        self._out.end()
        self._in_paragraph = False
