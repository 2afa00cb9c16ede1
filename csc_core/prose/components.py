"""Pages with scripts, and Vue, Svelte, Astro and WXML, which have expressions among their HTML."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from csc_core.prose.collector import TEMPLATE_TAG, TEX_MATH, Collector
from csc_core.prose.comments import add_comments
from csc_core.prose.html import HtmlReader
from csc_core.prose.lines import Span
from csc_core.prose.literals import Literal
from csc_core.prose.metadata import ATTRIBUTE, is_shown_attribute, is_shown_key, read_attributes
from csc_core.prose.passage import OBJECT
from csc_core.prose.quoting import mentions_han
from csc_core.prose.script import MARKUP_TEXT, Script
from csc_core.prose.shown import add_shown

_BLOCK = (
    r"<!--(?s:.*?)(?:-->|\Z)|<(?P<tag>script|wxs|style|i18n)(?=[\s>])"
    r"""(?P<attributes>(?:"[^"]*+"|[^<>"])*+)(?<!/)>(?P<body>(?s:.*?))(?=</(?P=tag)|\Z)"""
)
_BLOCKS = re.compile(_BLOCK)
_IN_PAGE = rf"{TEMPLATE_TAG}|{TEX_MATH}|\\\[(?:[^\\]|\\[^][])*+\\\]"
_BLADE = r"@[A-Za-z]++ ?\((?:[^()]|\([^()]*+\))*+\)|\{!![^{}]*+\}"
_BUTTON = re.compile(r"""\stype=["']?(?:submit|button|reset)\b""")
_MOUSTACHES = re.compile(rf"{_BLOCK}|\{{\{{(?P<code>(?:(?!\{{\{{|\}}\}})(?s:.))*+)\}}\}}")
_BRACES = re.compile(rf"{_BLOCK}|\{{")
_IN_BRACES = re.compile(r"""[{}]|"[^"\n]*+"|(?<!\w)'[^'\n]*+'""")
_KEYWORD = re.compile(r"(?:[#:@/]\w++(?: if\b)?)?")  # Svelte's
_FRONT_MATTER = re.compile(r"\s*+---\n((?s:.*?))(?:^---|\Z)", re.MULTILINE)
_OUTSIDE_CODE = re.compile(f"([^{OBJECT}]+)|{OBJECT}+")
_BOUND = re.compile(r"(?:v-bind)?:(?P<name>[\w-]*+)|[@#]|v-")


def read_html(out: Collector, markup: str = _IN_PAGE) -> None:
    out.mask(markup)
    page = _Component(out)
    page.read(_BLOCKS, 0, page.add_plain_tag)


def read_page_around_code(out: Collector, spans: list[Span]) -> None:
    """Read the HTML of a PHP file, which lies in `spans`."""
    source, pieces, done = out.source, [], 0
    for start, end in spans:
        pieces += [OBJECT * (start - done), source[start:end]]
        done = end
    page = "".join(pieces).ljust(len(source), OBJECT)
    if mentions_han(page):
        out.source = page
        read_html(out, f"{_IN_PAGE}|{_BLADE}")
        out.source = source


def read_vue(out: Collector) -> None:
    """WXML has the same braces."""
    _Component(out).read(_MOUSTACHES, 0)


def read_svelte(out: Collector) -> None:
    _Component(out).read(_BRACES, 0)


def read_astro(out: Collector) -> None:
    component = _Component(out)
    if front := _FRONT_MATTER.match(out.source):
        component.add_script(*front.span(1))
    component.read(_BRACES, front.end() if front else 0)


class _Component:
    def __init__(self, out: Collector) -> None:
        self._out, self._source = out, out.source
        self._comments: list[Span] = []
        self._literals: list[Literal] = []

    def read(
        self,
        pattern: re.Pattern[str],
        start: int,
        add_tag: Callable[[int, int], None] | None = None,
    ) -> None:
        """Read from `start` on. `pattern` finds the blocks and the expressions."""
        out, source = self._out, self._source
        pieces, done = [source[:start]], start
        for first, last in self._code(pattern, start):
            pieces += [source[done:first], OBJECT * (last - first)]
            done = last
        out.source = "".join(pieces) + source[done:]
        HtmlReader(out, (add_tag or self._add_tag) if out.strings else None).read(
            out.source[start:], start
        )
        out.end()
        out.source = source
        add_comments(out, sorted(self._comments))
        out.comments.sort()
        if out.strings:
            add_shown(out, self._literals)

    def add_script(self, start: int, end: int) -> None:
        script = Script(self._source, start, end)
        self._comments += script.comments
        self._literals += script.literals()

    def _code(self, pattern: re.Pattern[str], at: int) -> Iterator[Span]:
        """Read each block and expression, and yield its span."""
        closers = None
        while match := pattern.search(self._source, at):
            start, at = match.span()
            if match["tag"]:
                self._add_block(match)
                yield match.span("body")
            elif match[0] == "{":
                closers = _closers(self._source, start) if closers is None else closers
                if start in closers:
                    keyword = _KEYWORD.match(self._source, at)
                    assert keyword  # it can match nothing
                    at = closers[start] + 1
                    self.add_script(keyword.end(), at - 1)
                    yield start, at
            elif match.lastgroup == "code":
                self.add_script(*match.span("code"))
                yield start, at

    def _add_block(self, block: re.Match[str]) -> None:
        start, end = block.span("body")
        if block["tag"] == "i18n" or "json" in block["attributes"]:
            from csc_core.prose.values import json_values, yaml_values

            values = yaml_values if "yaml" in block["attributes"] else json_values
            self._literals += (literal.shifted(start) for _, literal in values(block["body"]))
        elif block["tag"] != "style":
            self.add_script(start, end)

    def add_plain_tag(self, start: int, end: int) -> None:
        """HTML's own attributes, the handlers of events and the labels of buttons."""
        source = self._out.source
        if not mentions_han(source, start, end):
            return
        self._out.embed(read_attributes, [(start, end)])
        is_button = _BUTTON.search(source, start, end)
        for attribute in ATTRIBUTE.finditer(source, start, end):
            span = attribute.start(2) + 1, attribute.end(2) - 1
            if attribute["name"].startswith("on") and not is_shown_key(attribute["name"]):
                self._add_bound(*span)
            elif is_button and attribute["name"] == "value":  # a form sends it too
                self._literals.append(Literal((span,), MARKUP_TEXT).frozen())

    def _add_tag(self, start: int, end: int) -> None:
        for attribute in ATTRIBUTE.finditer(self._out.source, start, end):
            name, first, last = attribute["name"], attribute.start(2) + 1, attribute.end(2) - 1
            if not mentions_han(attribute[2]):
                continue
            if bound := _BOUND.match(name):
                if OBJECT not in attribute[2] and is_shown_attribute(bound["name"] or "", ""):
                    self._add_bound(first, last)
            elif is_shown_attribute(name, attribute[2]):
                runs = _OUTSIDE_CODE.finditer(self._out.source, first, last)
                parts = tuple(run.span() if run[1] else None for run in runs)
                self._literals.append(Literal(parts, MARKUP_TEXT))

    def _add_bound(self, start: int, end: int) -> None:
        """A string inside an attribute's quotes can take neither kind."""
        self._literals += (
            replace(literal, quoting=replace(literal.quoting, spellings={}))
            for literal in Script(self._source, start, end).literals()
        )


def _closers(source: str, start: int) -> dict[int, int]:
    """Where each brace is closed."""
    closers, opened = {}, list[int]()
    while mark := (_IN_BRACES if opened else _BRACES).search(source, start):
        start = mark.end()
        if mark[0] == "{":
            opened.append(mark.start())
        elif mark[0] == "}":
            closers[opened.pop()] = mark.start()
    return closers
