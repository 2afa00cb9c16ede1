"""The paragraphs of a part, as they read once its tracked changes are accepted."""

from collections.abc import Iterator

from csc_core.containers.docx.package import Element
from csc_core.prose.passage import OBJECT

LINE_BREAK = "\v"  # within a paragraph, as Word itself spells it
_MARKS = {"tab": "\t", "ptab": "\t", "br": LINE_BREAK, "cr": LINE_BREAK, "noBreakHyphen": "-"}
_OBJECTS = {"oMath", "object", "sym", "inline"}  # the last is a picture in the line
_UNSEEN = {"del", "moveFrom", "rt", "pPr", "rPr", "Fallback"}
_LINE_ENDS = str.maketrans(f"\r\n{OBJECT}", "  \ufffd")


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def namespace_of(element: Element) -> str:
    """With its braces. Strict files have another than the usual ones."""
    return element.tag[: element.tag.find("}") + 1]


def paragraphs_in(top: Element) -> Iterator[Element]:
    """A text box's paragraphs follow the one that anchors it."""
    for child in top:
        name = name_of(child)
        if name == "p":
            yield child
        if len(child) and name not in _UNSEEN:
            yield from paragraphs_in(child)


def pieces_of(top: Element) -> Iterator[tuple[Element, str]]:
    """Each element that adds to a paragraph's text, with what it adds."""
    for child in top:
        name = name_of(child)
        if name == "t" and name_of(top) == "r":
            yield child, (child.text or "").translate(_LINE_ENDS)
        elif name in _MARKS:
            yield child, _MARKS[name]
        elif name in _OBJECTS:
            yield child, OBJECT
        elif name != "p" and name not in _UNSEEN:
            yield from pieces_of(child)


def text_of(paragraph: Element) -> str:
    return "".join(text for _, text in pieces_of(paragraph))


def twins_of(paragraph: Element) -> list[Element]:
    """Its copies for older programs: Word saves each text box twice."""
    twins = []
    for choice in paragraph.iterancestors("{*}Choice"):
        for fallback in choice.itersiblings("{*}Fallback"):
            pairs = zip(paragraphs_in(choice), paragraphs_in(fallback), strict=False)
            twins += [twin for own, twin in pairs if own is paragraph]
    return [twin for twin in twins if text_of(twin) == text_of(paragraph)]
