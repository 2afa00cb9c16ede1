"""Keeps the links within a Markdown file leading where they led."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePath
from typing import Any
from urllib.parse import quote, unquote

import pyromark

from csc_core.fixing.anchors import moved_anchors
from csc_core.fixing.edits import Draft, Span, TextEdit, apply_edits
from csc_core.fixing.emphasis import empty_emphasis

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | pyromark.Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
)
# Whatever may be a heading or a link's label. A fix anywhere else needs no parsing.
_MAY_BE_NAME = re.compile(r"#[ \t].*|\[[^][]*+\](?!\()|<[hH][1-6](?s:.*?)(?:</[hH]|\Z)")
_LONGEST_HEADING = 1000  # of those that are underlined
_UNDERLINE = re.compile(r"^[ \t>]*+(?:=++|-++) *+$", re.MULTILINE)

_HTML_HEADING = re.compile(r"<h[1-6]\b[^<>]*+>(.*?)(?:</h[1-6]|\Z)", re.IGNORECASE | re.DOTALL)
_HTML_TEXT = re.compile(r"<[^<>]*+>|([^<]+)")
_CALLOUT = re.compile(r"!!!|\?\?\?|===|:::")  # whose indented body is no code
_MYST_DIRECTIVE = re.compile(r"\{(?!code|literal|math|raw|eval)[a-z-]{3,}\}")
_OWN_ID = re.compile(r"""(?:\s(?:id|name)\s*=\s*["']?|\{:? *#)([^\s"'<>{}]+)""")
_ATTRIBUTES = re.compile(r"\s*+\{:? *+[#.][^{}]*+\}\s*+$")
_FILE = r"(?P<file>[^\s#<>()\[\]\"']*+)#"
_LINKS = [
    re.compile(pattern)
    for pattern in (
        rf"\][(:][\s>]*+{_FILE}(?P<anchor>(?:[^\s()]|\([^\s()]*+\))++)",
        r"\][(:]\s*+<(?P<file>[^\n#<>]*+)#(?P<anchor>[^\n<>]++)>",
        rf"\b(?i:href)\s*+=\s*+(?P<mark>[\"']){_FILE}(?P<anchor>[^\n<>]+?)(?P=mark)",
        rf"\b(?i:href)\s*+=\s*+{_FILE}(?P<anchor>[^\s<>]++)",
    )
]
_WIKI_LINK = re.compile(r"\[\[(?P<file>[^][#|\n]*+)(?P<path>#[^][|\\\n]++)")


@dataclass(slots=True)
class _Outline:
    text: str = ""  # the source, with code blanked out
    headings: list[list[Span]] = field(default_factory=list)  # the pieces of the text of each
    labels: list[Span] = field(default_factory=list)  # the texts of links that are their own label


def mend_mdx(draft: Draft, file_name: str) -> Draft:
    return mend_markdown(draft, file_name, mdx=True)


def mend_markdown(draft: Draft, file_name: str, *, mdx: bool = False) -> Draft:
    draft = draft.plus(empty_emphasis(draft))
    source = draft.source.replace("\r\n", " \n").replace("\r", "\n")
    if not any(draft.within(*span) for span in _possible_names(source)):
        return draft
    outline = _outline(source, mdx)
    return draft.plus([*_keep_labels(draft, outline), *_follow_headings(draft, outline, file_name)])


def _possible_names(source: str) -> Iterator[Span]:
    yield from (match.span() for match in _MAY_BE_NAME.finditer(source))
    for underline in _UNDERLINE.finditer(source):
        above = max(underline.start() - _LONGEST_HEADING, 0)
        yield max(source.rfind("\n\n", above, underline.start()), above), underline.start()


def _keep_labels(draft: Draft, outline: _Outline) -> Iterator[TextEdit]:
    """`[old]` and `[old][]` become `[new][old]`."""
    for start, end in outline.labels:
        if draft.within(start, end):
            after = end + (3 if draft.source.startswith("][]", end) else 1)
            yield TextEdit(end, after, f"][{' '.join(draft.source[start:end].split())}]")


def _follow_headings(draft: Draft, outline: _Outline, file_name: str) -> Iterator[TextEdit]:
    old, new = _headings(Draft(draft.source, ()), outline), _headings(draft, outline)
    if old == new:
        return
    file = PurePath(file_name)
    itself = {"", file.name, file.stem}
    moved = moved_anchors(old, new)
    for own in _OWN_ID.findall(outline.text):
        moved.pop(own.lower(), None)
    for link in (link for pattern in _LINKS for link in pattern.finditer(outline.text)):
        anchor = unquote(html.unescape(link["anchor"])).lower()
        is_here = unquote(link["file"]).removeprefix("./") in itself
        if is_here and moved.get(anchor, anchor) != anchor:
            yield TextEdit(*link.span("anchor"), _written_like(link["anchor"], moved[anchor]))
    titles = {was.lower(): now for was, now in zip(old[::-1], new[::-1], strict=True) if was != now}
    for link in _WIKI_LINK.finditer(outline.text):
        steps = link["path"].split("#")
        path = "#".join(titles.get(step.strip().lower(), step) for step in steps)
        if link["file"] in itself and path != link["path"]:
            yield TextEdit(*link.span("path"), path)


def _headings(draft: Draft, outline: _Outline) -> list[str]:
    texts = ("".join(draft.fixed(*piece) for piece in pieces) for pieces in outline.headings)
    return [_ATTRIBUTES.sub("", html.unescape(text)).strip() for text in texts]


def _written_like(model: str, anchor: str) -> str:
    if model.isascii() and "%" in model:
        return quote(anchor)
    return anchor if " " in model else anchor.replace(" ", "%20")


def _is_myst(fence: Any) -> bool:
    return bool(_MYST_DIRECTIVE.match(fence["Fenced"]))


@lru_cache(maxsize=1)  # an editor asks about each suggestion in turn
def _outline(source: str, mdx: bool) -> _Outline:
    outline, code = _Outline(), []
    # The parser counts bytes of UTF-8.
    data = source.encode(errors="replace")
    byte = offset = 0
    heading: list[Span] | None = None
    in_callout, images = False, 0
    for event, at in pyromark.events_with_range(data.decode(), options=_OPTIONS):
        kind, content = (event, "") if isinstance(event, str) else next(iter(event.items()))
        tag, details = next(iter(content.items())) if isinstance(content, dict) else (content, {})
        if kind == "End":
            heading = None if tag == "Heading" else heading
            images -= tag == "Image"
            continue
        between = len(data[min(byte, at["start"]) : max(byte, at["start"])].decode())
        offset += between if at["start"] >= byte else -between
        byte = at["start"]
        start, end = offset, offset + len(data[byte : at["end"]].decode())
        if kind == "Code":
            code.append(TextEdit(start, end, " " * (end - start)))
            start = max(source.find(str(content), start, end), start)
            end = start + len(str(content))
        if kind in ("Text", "Code") and heading is not None and not images:
            heading.append((start, end))
        elif kind != "Start":
            continue
        elif tag == "Heading":
            outline.headings.append(heading := [])
        elif tag == "Paragraph":
            in_callout = bool(_CALLOUT.match(source, start))
        elif tag == "HtmlBlock":
            for element in _HTML_HEADING.finditer(source, start, end):
                pieces = _HTML_TEXT.finditer(source, *element.span(1))
                outline.headings.append([piece.span() for piece in pieces if piece[1]])
        elif tag == "CodeBlock":
            is_prose = mdx or in_callout if details == "Indented" else _is_myst(details)
            if not is_prose:
                code.append(TextEdit(start, end, " " * (end - start)))
        elif tag in ("Link", "Image"):
            images += tag == "Image"
            if details["link_type"] in ("Shortcut", "Collapsed"):
                outline.labels.append((source.index("[", start) + 1, end - 1))
    outline.text = apply_edits(source, code)
    return outline
