"""XML: Android's resources and layouts, XLIFF, Qt's .ts, .resx, property lists, and any other.

No XML library tells where a text's characters stand, or reads on after an error.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from csc_core.prose.collector import Collector
from csc_core.prose.comments import add_comments
from csc_core.prose.lines import Span
from csc_core.prose.literals import Literal
from csc_core.prose.metadata import ATTRIBUTE, is_shown_key
from csc_core.prose.quoting import BACKSLASHES, ENTITIES, Quoting, mentions_han
from csc_core.prose.shown import add_shown

_TOKEN = re.compile(
    r"(?P<comment><!--(?s:.*?)(?:-->|\Z))|<!\[CDATA\[(?P<data>(?s:.*?))(?:\]\]>|\Z)|<[?!][^<>]*+>?"
    r"""|<(?P<closes>/?)(?P<name>[\w:.-]*+)(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+>?|(?P<text>[^<]++)"""
)
_SPELLINGS = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_TEXT = Quoting(ENTITIES, _SPELLINGS | {"'": "'", '"': '"'})
_ANDROID = Quoting(
    f"{ENTITIES}|{BACKSLASHES}", _SPELLINGS | {"'": "\\'", '"': '\\"'}, "?", True, folds=True
)
_ATTRIBUTE = Quoting(ENTITIES, _SPELLINGS, folds=True)

_READ = {  # by the root; of any other, every element
    "resources": {"string", "item"},
    "xliff": {"target"},
    "TS": {"translation", "numerusform", "lengthvariant"},
    "plist": {"string"},
    "mapper": set(),  # MyBatis's SQL
}
_INLINE = frozenset(("a", "annotation", "b", "em", "font", "g", "i", "mrk", "pc", "strong", "u"))
_PLACEHOLDERS = frozenset(("xliff:g", "x", "ph", "bx", "ex", "bpt", "ept", "it", "sc", "ec"))
_UNREAD = frozenset(("alt-trans", "code", "resheader", "script", "style", *_PLACEHOLDERS))
_UNUSED = re.compile(
    r"""\s(?:type=["'](?:obsolete|vanished|System\.(?!String))|mimetype=|xml:lang=["']ja)"""
)
_SHOWN = frozenset(("hint", "label", "header", "tooltip", "summaryon", "summaryoff", "prompt"))
_LEFT_OPEN = 8  # elements that an end tag may close besides its own
_ANDROID_ENTRY = re.compile(r"<(?:string|item)\b")
_RESX = re.compile(r"<(?:resheader|data)\s++name=")


@dataclass(frozen=True, slots=True)
class _Element:
    name: str
    is_hidden: bool
    is_read: bool
    start: int


def read_xml(out: Collector) -> None:
    tokens = list(_TOKEN.finditer(out.source))
    add_comments(out, (token.span() for token in tokens if token["comment"]))
    if out.strings and mentions_han(out.source):
        add_shown(out, _literals(out.source, tokens))


def _literals(source: str, tokens: list[re.Match[str]]) -> Iterator[Literal]:
    root = next((token["name"] for token in tokens if token["name"]), "")
    read = _READ.get(root)
    if root == "xliff" and "<target" not in source:
        read = {"source"}
    elif root == "root" and _RESX.search(source):
        read = {"value"}
    elif root == "resources" and not _ANDROID_ENTRY.search(source):
        root, read = "", None
    quoting = _ANDROID if root == "resources" else _TEXT
    in_cdata = replace(quoting, escape=BACKSLASHES * (root == "resources"), spellings={})
    stack = [_Element("", False, False, 0)]
    parts: list[Span | None] = []
    for token in tokens:
        name, top = token["name"], stack[-1]
        if token["text"] and top.is_read:
            parts.append(token.span())
        elif token["data"] and top.is_read:
            parts.append(None)
            yield Literal((token.span("data"),), in_cdata)
        if not name:
            continue
        if name in _PLACEHOLDERS:
            parts.append(None)
        elif name not in _INLINE and parts:
            yield _literal(parts, quoting, stack, is_known=read is not None)
            parts = []
        if token["closes"]:
            nearest = range(len(stack) - 1, 0, -1)[:_LEFT_OPEN]
            del stack[next((n for n in nearest if stack[n].name == name), len(stack)) :]
            continue
        is_hidden = top.is_hidden or name in _UNREAD or bool(_UNUSED.search(token[0]))
        if read is None and not is_hidden:
            yield from _attributes(source, token)
        if not token[0].endswith("/>"):
            is_read = read is None or name in read or top.is_read
            stack.append(_Element(name, is_hidden, is_read and not is_hidden, token.start()))
    yield _literal(parts, quoting, stack, is_known=read is not None)


def _literal(
    parts: list[Span | None], quoting: Quoting, stack: list[_Element], is_known: bool
) -> Literal:
    name = stack[-1].name
    if not is_known:
        return Literal(tuple(parts), quoting, name, name)
    return Literal(tuple(parts), quoting, str(stack[-2].start) if name == "item" else None)


def _attributes(source: str, tag: re.Match[str]) -> Iterator[Literal]:
    for attribute in ATTRIBUTE.finditer(source, *tag.span()):
        space, _, name = attribute["name"].rpartition(":")
        if space != "tools" and (is_shown_key(name) or name.lower() in _SHOWN):
            yield Literal(((attribute.start(2) + 1, attribute.end(2) - 1),), _ATTRIBUTE)
