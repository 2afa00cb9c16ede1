"""JavaScript and TypeScript with JSX, by tree-sitter: no lexer can tell JSX text from code."""

import re
import time
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.prose.collector import Collector
from csc_core.prose.comments import add_comments, stalled
from csc_core.prose.html import INLINE, UNREAD
from csc_core.prose.lines import Span
from csc_core.prose.literals import Literal
from csc_core.prose.metadata import is_shown_attribute
from csc_core.prose.quoting import ENTITIES, Quoting, backslashed
from csc_core.prose.shown import add_shown
from csc_core.prose.usage import Quoted, in_use
from csc_core.text.characters import HAN

MARKUP_TEXT = Quoting(ENTITIES, {"&": "&amp;", "<": "&lt;", ">": "&gt;"}, folds=True)

_QUOTINGS = {quote: backslashed(quote, surrogates=True) for quote in "\"'`"}
_OF_INTEREST = re.compile(rf"[{HAN}]++|\\u|//|/\*")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_CODE_TEMPLATE = re.compile(r"(?:\b(?:css|gql|graphql|sql|keyframes|raw)|styled[.(][\w)]++)\Z")
_QT = re.compile(r"\s*+<(?:\?xml|!DOCTYPE TS|TS[ >])")
_CHUNK = 4096


def read_script(out: Collector) -> None:
    if is_qt_linguist(out.source):
        from csc_core.prose.xml import read_xml

        read_xml(out)
        return
    script = Script(out.source, 0, len(out.source))
    add_comments(out, script.comments)
    if out.strings:
        add_shown(out, script.literals())


def is_qt_linguist(source: str) -> bool:
    """Qt's translations share TypeScript's extension."""
    return bool(_QT.match(source))


class Script:
    """The comments and strings of a range of a source."""

    def __init__(self, source: str, start: int, end: int) -> None:
        self.comments: list[Span] = []  # in the whole source, as all that is handed out
        self._source, self._start = source[start:end], start
        self._strings: list[Quoted] = []
        self._texts: list[Literal] = []
        self._in_text: set[int] = set()  # the elements that are part of their parent's sentence
        places = [match.start() for match in _OF_INTEREST.finditer(self._source)]
        pending = [_parse(self._source)] if places else []
        while pending:
            node = pending.pop()
            following = bisect_left(places, node.start_byte)
            if following < len(places) and places[following] < node.end_byte:
                pending += reversed(self._visit(node))
        self.comments.sort()

    def literals(self) -> Iterator[Literal]:
        for literal in (*in_use(self._source, self._strings), *self._texts):
            yield literal.shifted(self._start)

    def _visit(self, node: Node) -> list[Node]:
        """Take what a node has to give, and return the children to go on with."""
        start, end = node.byte_range
        children = node.children
        match node.type:
            case "comment":
                end = start + len(self._source[start:end].rstrip())
                self.comments.append((self._start + start, self._start + end))
            case "string" | "template_string":
                holes = [child for child in children if child.type == "template_substitution"]
                if not _CODE_TEMPLATE.search(self._source, max(start - 30, 0), start):
                    closed = not children[-1].is_missing
                    parts = tuple(_around(start + 1, end - closed, holes))
                    quoting = _QUOTINGS[self._source[start]]
                    self._strings.append((start, end, Literal(parts, quoting)))
                return holes
            case "property_identifier" | "literal_type":
                quotes = node.type == "literal_type"
                name = Literal(((start + quotes, end - quotes),), _QUOTINGS["'"], is_key=True)
                self._strings.append((start, end, name))
                return []
            case "jsx_attribute" if children[-1].type == "string":
                first, last = children[-1].byte_range
                if is_shown_attribute(self._text(children[0]), self._source[first:last]):
                    self._texts.append(Literal(((first + 1, last - 1),), MARKUP_TEXT))
                return []
            case "jsx_element" if self._tag(node) in UNREAD:
                return children[:1]
            case "jsx_element" if node.id not in self._in_text:
                self._add_text(children[1:-1])
            case "ERROR":  # a string that is being typed
                for quote, following in pairwise(children):
                    if quote.type in "\"'" and following.type == "string_fragment":
                        literal = Literal((following.byte_range,), _QUOTINGS[quote.type])
                        self._strings.append((quote.start_byte, following.end_byte, literal))
        return children

    def _add_text(self, children: list[Node]) -> None:
        parts: list[Span | None] = []
        pending = children[::-1]
        while pending:
            node = pending.pop()
            tag = self._tag(node)
            if node.type in ("jsx_text", "html_character_reference"):
                start, end = node.byte_range
                last = parts[-1] if parts else None
                if last and not self._source[last[1] : start].strip():  # the grammar drops spaces
                    parts[-1] = last[0], end
                else:
                    parts.append((start, end))
            elif tag in INLINE and node.type == "jsx_element" and self._joins(node):
                self._in_text.add(node.id)
                pending += node.children[-2:0:-1]
            elif node.type == "jsx_expression" or tag in UNREAD or (tag[:1].isupper() and parts):
                parts.append(None)
            else:
                self._texts.append(Literal(tuple(parts), MARKUP_TEXT))
                parts = []
        self._texts.append(Literal(tuple(parts), MARKUP_TEXT))

    def _joins(self, element: Node) -> bool:
        """Whether text touches an element. Links and spans side by side are separate labels."""
        start, end = element.byte_range
        return bool((self._source[start - 1] + self._source[end : end + 1]).strip(" \t\n<>"))

    def _tag(self, node: Node) -> str:
        opening = node.child(0) if node.type == "jsx_element" else node
        name = opening and opening.child_by_field_name("name")
        return self._text(name) if name else ""

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte]


def _around(start: int, end: int, holes: list[Node]) -> Iterator[Span | None]:
    for hole in holes:
        yield from ((start, hole.start_byte), None)
        start = hole.end_byte
    yield start, end


@cache
def _grammar(jsx: bool) -> Language:
    grammars = tree_sitter_typescript
    return Language(grammars.language_tsx() if jsx else grammars.language_typescript())


def _parse(source: str) -> Node:
    data = _NOT_ASCII.sub("x", source).encode()  # so that bytes count code points
    began = time.thread_time()
    gave_up = False

    def read(offset: int, _point: object) -> bytes:
        nonlocal gave_up
        gave_up = gave_up or stalled(began, len(data))
        return b"" if gave_up else data[offset : offset + _CHUNK]

    root = Parser(_grammar(jsx=True)).parse(read).root_node
    if root.has_error:  # `<T>x` is a cast only where there is no JSX
        other = Parser(_grammar(jsx=False)).parse(read).root_node
        root = root if other.has_error and (b"</" in data or b"/>" in data) else other
    if gave_up:
        raise CscError(_("too unlike source code to find its comments in reasonable time"))
    return root
