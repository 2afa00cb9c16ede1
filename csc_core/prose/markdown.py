"""Markdown and MDX, on pulldown-cmark."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import pyromark

from csc_core.prose.collector import CODE_SPAN, TEMPLATE_COMMENT, TEMPLATE_TAG, TEX_MATH, Collector
from csc_core.prose.dollars import without_plain_dollars
from csc_core.prose.embedded import add_listing, read_front_matter
from csc_core.prose.html import HtmlReader
from csc_core.prose.lines import add_lines, are_fields, line_spans, read_plain_text
from csc_core.prose.metadata import read_attributes
from csc_core.prose.passage import OBJECT, Prose

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_DEFINITION_LIST
    | pyromark.Options.ENABLE_WIKILINKS
)

_FRONT_MATTER = re.compile(
    r"\A(?:(---|\+\+\+)[ \t]*\n(?:(?=\n*+[\w\"'.-]+ *[:=]|\S)(?s:.*?)^(?:\1|\.\.\.)[ \t]*$"
    r"|(?:[\w-]+ *[:=].*\n?)+))",
    re.MULTILINE,
)
_HIGHLIGHTED = r"\{[%{][-<% ]*(?:highlight|codeblock)\b(?:[^{`]|\{(?![%{]))*+"
# No pattern here crosses a backtick, so none can reach into or out of code.
_FOREIGN = (
    r"\$\$(?:[^$`~\n]|~(?!~~)|\n(?!\n[^\n\\]*(?:[。：，]|[a-z]{3} [a-z]{3})))++\$\$"
    r"|\\\[(?=\s|[^]\n]{0,200}[=^_])(?:[^\\`~]|\\[^][])*+\\\]"
    r"|\\begin\{(?P<math>[a-z]+\*?)\}(?:[^\\`]|\\(?!(?:begin|end)\{(?P=math)))*+\\end\{(?P=math)\}"
    rf"|{_HIGHLIGHTED}|{TEMPLATE_TAG}|{TEX_MATH}"
    r"|(?m:^)[ \t]*+(?:<<<|-+8<-+) [^`\n]*+"  # a file that VitePress or MkDocs includes
)
_BRACES = r"\{(?:[^{}`]|\{(?:[^{}`]|\{[^{}`]*+\})*+\})*+\}"
_JSX = rf"\{{`[^`]*+`\}}|{_BRACES}"
_ESM = re.compile(r"(?:import|export)\s")
_CALLOUT = re.compile(
    r"^(?P<indent>[ \t]*+)(?:"
    r'(?P<tabbed>(?:!!!|\?\?\?\+?) +\w[\w -]*+(?:"|$)|===[+!]? +")'
    r"|:{3,}+ *+(?:\{[^}\n]*\}|[A-Za-z][A-Za-z-]*+)?\[?)"
    r'(?P<title>[^\n"\]]*+)(?P<rest>.*)',
    re.MULTILINE,
)
_MYST_PROSE = re.compile(r"\{(?:note|tip|hint|warning|caution|important|danger|admonition)\}")
_LEFTOVERS = (
    # Emphasis that is unfinished or that CommonMark rejects (**注意：**请), labels and attributes
    r"(?P<drop>\*{2,}|~~|==(?=[^\s=])|(?<=[^\s=])==|\[\^[^][\s]++\]:?|^\[![\w-]+\][+-]? ?"
    r"| ?\{ ?(?::|[#.][\w-]|[a-z-]+=)[^{}]*+\}|:end_tab:)"
    rf"|(?::[a-z_:]{{1,30}}:|\{{[a-z:]{{1,30}}\}})(?:{OBJECT}|`[^`]*+`)|{CODE_SPAN}"
    r"|\]\([^()\s]*+\)?|\]\[[^][]*+\]|</?[A-Za-z][\w.-]*+ [\w:-]++=[^<>]*+>?"
    r"|!\[[^][]*+\]\([^()]*+\)|\$ (?=[^$]*[\\=^_])[^$]*+\$"
    r"|(?<![^\s，。；：、（])#(?!\d++(?![/_-]))[\w/-]{1,40}+(?![\w#])"  # a tag of Obsidian
    # Citations and cross-references, in Quarto and R Markdown
    r"|\[-?@[^][]*+\]|@(?:fig|tbl|sec|eq|lst|thm)-[\w-]++|@ref\([^()]*+\)|\(ref:[^()]*+\)"
    r"|(?<![^\s，。；：、（])@(?![A-Za-z])[\w:-]{1,20}+(?!\w)"
)
_SHORTCODE = re.compile(r"\{(?:\{[<%]|%|[#.]|[a-z-]++=)[^{}]*+\}")
_LINK_TITLE = re.compile(r"""\s(?:"([^"]*+)"|'([^']*+)')\s*+\)\Z""")
_STYLES = frozenset(("Emphasis", "Strong", "Strikethrough"))
_SILENT = frozenset(("FootnoteReference", "TaskListMarker"))
# Correcting the text of these would change where they lead.
_NAMED_BY_TEXT = (
    "Autolink",
    "Email",
    "Shortcut",
    "Collapsed",
    {"WikiLink": {"has_pothole": False}},
)

# Besides HTML's and the templates': a link definition that leads nowhere, and Obsidian's.
_COMMENT = (
    rf"(?<!\\)<!--(?:(?!<!--)[\s\S])*?-->|{TEMPLATE_COMMENT}"
    r"|^ {0,3}\[[^][\n]*\]: *(?:#|<>) +(?P<title>.+)|%%[^%\n]*%%"
)
_JSX_COMMENT = r"\{\s*/\*(?:[^*]|\*(?!/))*+\*/\s*\}"

# A document is read in sections: the parser hands over all its events at once, at a kilobyte
# each, and after an edit only one section is new.
_SECTION = 1000  # the least number of characters
_LONGEST_REMEMBERED = 8000
# Only code and HTML can go on past such a place. A heading after the section shows whether they do.
_CUT = re.compile(r"\n(?:[ \t]*+\n(?=[^ \t\n:\ufeff])|(?=#{1,6} |[-*+] \w))")
_PROBE = "#\n"
_LABEL = re.compile(r"\[([^][]++)\]")
_DEFINITION = re.compile(rf"^[ \t>*+-]*+{_LABEL.pattern}:", re.MULTILINE)


def read_markdown(out: Collector, mdx: bool = False) -> None:
    source = _to_commonmark(out.source, mdx)
    if front := _FRONT_MATTER.match(out.source):
        out.embed(partial(read_front_matter, toml=front[1] == "+++"), [(front.end(1), front.end())])
    defined = {_folded(label) for label in _DEFINITION.findall(source)}
    start, size = 0, _SECTION
    while start < len(source):
        cut = _CUT.search(source, start + size)
        end = cut.end() if cut else len(source)
        section = source[start:end]
        labels = defined.intersection(map(_folded, _LABEL.findall(section))) if defined else ()
        read = _recent_section if len(section) <= _LONGEST_REMEMBERED else _read_section
        passages = read(out.original(start, end), section, frozenset(labels), mdx, not cut)
        if passages is None:
            size = 2 * len(section)
        else:
            out.include(passages, start)
            start, size = end, _SECTION


def read_mdx(out: Collector) -> None:
    read_markdown(out, mdx=True)


def read_comments(out: Collector, mdx: bool = False) -> None:
    """Report the comments that stand outside code."""
    source = _to_commonmark(out.source, mdx)
    code = [match.span() for match in re.finditer(_HIGHLIGHTED, out.source)]
    code += _Reader(Collector(source), mdx).code()
    text = list(out.source)
    for start, end in code:
        text[start:end] = OBJECT * (end - start)
    if front := _FRONT_MATTER.match(out.source):
        for comment in re.finditer(r"(?m)^#.*", front[0]):
            out.comment(*comment.span())
    pattern = re.compile(f"{_COMMENT}|{_JSX_COMMENT}" if mdx else _COMMENT, re.MULTILINE)
    for comment in pattern.finditer("".join(text), front.end() if front else 0):
        out.comment(*comment.span("title" if comment["title"] else 0))


def read_mdx_comments(out: Collector) -> None:
    read_comments(out, mdx=True)


def to_html(source: str) -> str:
    """The page, with the syntax that the reader knows."""
    return pyromark.html(_FRONT_MATTER.sub("", source.lstrip("\ufeff")), options=_OPTIONS)


def _read_section(
    original: str, section: str, labels: frozenset[str], mdx: bool, is_last: bool
) -> list[Prose] | None:
    """The passages of a section that uses these link labels; None if its last block goes on."""
    head = "".join(f"[{label}]: -\n{_PROBE}" for label in labels)
    body = head + section.removesuffix("\n") + "\n"
    out = Collector(" " * len(head) + original)
    out.source = body + _PROBE
    if not (_Reader(out, mdx).read(len(body.encode())) or is_last):
        return None
    return [prose.shifted(-len(head)) for prose in out.finish()]


_recent_section = lru_cache(maxsize=128)(_read_section)


def _folded(label: str) -> str:
    return " ".join(label.split()).casefold()


def _to_commonmark(source: str, mdx: bool) -> str:
    """Rewrite what site generators add to Markdown, leaving all prose at its offset."""
    source = _FRONT_MATTER.sub(lambda match: " " * len(match[0]), source)
    foreign = f"{_FOREIGN}|{_JSX}" if mdx else _FOREIGN
    source = re.sub(foreign, lambda match: OBJECT * len(match[0]), source)
    return _CALLOUT.sub(_callout_as_heading, without_plain_dollars(source))


def _callout_as_heading(match: re.Match[str]) -> str:
    """MkDocs indents a callout's body, which is not code once it lies in a list item."""
    opener = match["indent"] + ("-  #" if match["tabbed"] else "#")
    width = match.start("title") - match.start()
    return opener.ljust(width) + match["title"] + " " * len(match["rest"])


def _split(tagged: Any) -> tuple[str, Any]:
    return (tagged, None) if isinstance(tagged, str) else tagged.popitem()


class _Reader:
    def __init__(self, out: Collector, mdx: bool) -> None:
        self._out = out
        self._mdx = mdx
        self._html = HtmlReader(out)
        self._source = out.source
        self._bytes = self._source.encode()
        self._byte = self._offset = 0
        self._events = (  # kind, content, start and end in bytes
            (*_split(event), at["start"], at["end"])
            for event, at in pyromark.events_with_range(self._source, options=_OPTIONS)
        )
        out.mask(_LEFTOVERS)

    def read(self, stop: int) -> bool:
        """Read up to the byte `stop`. Return whether a block begins there with nothing open."""
        out = self._out
        for kind, content, start, end in self._events:
            if kind == "Text":
                if not self._html.hidden_by:
                    self._text(content, self._at(start), self._at(end))
            elif kind == "Start":
                if start == stop:
                    return not self._html.hidden_by
                self._open(*_split(content), start, end)
            elif kind == "End":
                self._close(_split(content)[0])
            elif kind == "SoftBreak":
                self._soft_break(self._at(start))
            elif kind == "InlineHtml":
                self._html.read(self._source[(at := self._at(start)) : self._at(end)], at)
            elif kind in ("HardBreak", "Rule"):
                out.end()
            elif kind not in _SILENT:
                out.stand_in()
        return False

    def code(self) -> Iterator[tuple[int, int]]:
        """The spans of code, in blocks and within lines."""
        for kind, content, start, end in self._events:
            tag, details = _split(content) if kind == "Start" else (kind, None)
            if tag == "Code" or (tag == "CodeBlock" and not self._holds_prose(details)):
                yield self._at(start), self._at(end)

    def _holds_prose(self, block: Any) -> bool:
        return self._mdx if block == "Indented" else bool(_MYST_PROSE.match(block["Fenced"]))

    def _at(self, byte: int) -> int:
        """Convert an offset in bytes, counting from the last one converted."""
        if byte >= self._byte:
            self._offset += len(self._bytes[self._byte : byte].decode())
        else:
            self._offset -= len(self._bytes[byte : self._byte].decode())
        self._byte = byte
        return self._offset

    def _captions(self, start: int, end: int) -> None:
        for shortcode in _SHORTCODE.finditer(self._out.written(start, end)):
            self._out.embed(read_attributes, [(start + shortcode.start(), start + shortcode.end())])

    def _link_title(self, start: int, end: int) -> None:
        if title := _LINK_TITLE.search(self._source, start, end):
            self._out.embed(read_plain_text, [title.span(title.lastindex or 0)])

    def _text(self, text: str, start: int, end: int) -> None:
        if OBJECT in text or "{" in text:
            self._captions(start, end)
        if self._source[start:end] != text:
            self._out.stand_in(text)
            return
        if (
            self._source[start - 1 : start] == "\\"
            and text[:1].isascii()
            and not text[:1].isalnum()
        ):
            self._out.stand_in(text[:1])  # the parser leaves an escape's backslash out
            start += 1
        self._out.text(start, end)

    def _soft_break(self, at: int) -> None:
        line = self._source[self._source.rfind("\n", 0, at) + 1 : at]
        if are_fields(line, self._source[at + 1 : at + 40]):
            self._out.end()
        else:
            self._out.wrap()

    def _open(self, tag: str, details: Any, start: int, end: int) -> None:
        if tag in ("Link", "Image"):
            if details["title"] and details["link_type"] == "Inline":
                self._link_title(self._at(start), self._at(end))
            if tag == "Image" or details["link_type"] in _NAMED_BY_TEXT:
                self._out.stand_in()
            if details["link_type"] in _NAMED_BY_TEXT:
                self._skip_element()
            elif tag == "Image":
                self._out.begin_aside()
        elif tag not in _STYLES:
            self._out.end()
            if tag == "HtmlBlock":
                self._html_block()
            elif tag == "CodeBlock":
                self._code_block(details, self._at(start))
            elif tag == "Heading" and self._out.written(at := self._at(start), at + 3) == ":::":
                self._captions(at, self._at(end))
            elif self._mdx and tag == "Paragraph" and _ESM.match(self._source, self._at(start)):
                self._skip_element()

    def _close(self, tag: str) -> None:
        if tag == "Image":
            self._out.end_aside()
        elif tag != "Link" and tag not in _STYLES:
            self._out.end()
            self._html.hidden_by = None

    def _skip_element(self) -> list[tuple[int, int]]:
        """Pass over the rest of the open element, and return the byte ranges of its leaves."""
        leaves = []
        depth = 1
        for kind, _, start, end in self._events:
            if kind in ("Start", "End"):
                depth += 1 if kind == "Start" else -1
                if not depth:
                    break
            else:
                leaves.append((start, end))
        return leaves

    def _html_block(self) -> None:
        lines = [(self._at(start), self._at(end)) for start, end in self._skip_element()]
        if lines:
            self._html.read(self._source[lines[0][0] : lines[-1][1]], lines[0][0])
        self._out.end()

    def _code_block(self, kind: Any, opened: int) -> None:
        leaves = self._skip_element()
        if self._holds_prose(kind) and leaves:
            start, end = self._at(leaves[0][0]), self._at(leaves[-1][1])
            add_lines(self._out, line_spans(self._source, start, end))
        elif leaves and kind != "Indented":
            spans = [(self._at(start), self._at(end)) for start, end in leaves]
            if kind["Fenced"].startswith("{"):  # a cell of R Markdown, with its figure's caption
                self._out.embed(read_attributes, [(opened, spans[0][0])])
            add_listing(self._out, kind["Fenced"], spans)
