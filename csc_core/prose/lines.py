"""Text with no markup, where only the look of a line tells a wrap from the end of a passage."""

import re
from collections.abc import Iterable, Iterator

from csc_core.prose.collector import CODE_SPAN, Collector

Span = tuple[int, int]

_NUMERAL = "[0-9０-９一二三四五六七八九十百千零〇两]{1,8}"
_BULLET = re.compile(r"(?:[-*+•·]|\d{1,3}[.)]|#{1,6})[ \t]+")
_CHAPTER = re.compile(rf"第{_NUMERAL}[章节節回卷篇](?:\s|$)")
_ITEM = re.compile(
    rf"{_BULLET.pattern}|{_CHAPTER.pattern}|[•●○■□◆◇▪★☆※①-⒛【]|[(（]{_NUMERAL}[)）]"
    rf"|{_NUMERAL}[、．)）]|\d{{1,3}}\.(?!\d)|第{_NUMERAL}[步条條][\s:：]"
)
_LABEL = re.compile(r"[\s>*_]*\w[\w ]{0,15}[*_]*[:：]")
_HAS_CONTENT = re.compile(r"[^\W_]|[。！？，”」）]")
_FINISHED = re.compile(r"(?:[。｡！？!?…:：]|[^\0-\u2e7f]\.)[”’」』）)\"']*$")
_STOP = re.compile(r"[。｡！？!?…]|\.(?![A-Za-z0-9])|[:：；]$")
_COMMA = re.compile("[，,、；]")
_OPEN_END = tuple("，,、（(“「《")
_REST_OF_CLAUSE = re.compile(r"\w?[，,。、；！？”」）》]")
_LATIN_WRAP = re.compile(r"\S [ -~]*[A-Za-z]\n[a-z]")

# Widths are in columns, and a Han character takes two.
_LONGEST_TITLE = 15
_NARROWEST_MARGIN = 60
_USUAL_MARGIN = 100
_WIDEST_MARGIN = 240


def read_plain_text(out: Collector) -> None:
    out.mask(CODE_SPAN)
    add_lines(out, line_spans(out.source, 0, len(out.source)))


def line_spans(source: str, start: int, end: int) -> Iterator[Span]:
    """The lines of a range, without their line ends."""
    while (line_end := source.find("\n", start, end)) >= 0:
        yield start, line_end
        start = line_end + 1
    yield start, end


def are_fields(line: str, following: str) -> bool:
    """Whether both lines read like `姓名：张三`, and so are not one sentence."""
    return bool(_LABEL.match(following) and _LABEL.match(line))


def goes_on(line: str, following: str) -> bool:
    """Whether a line is wrapped, as far as the next one alone can tell."""
    return bool(line.strip() and following.strip()) and _wraps([line, following])[0]


def add_lines(out: Collector, spans: Iterable[Span]) -> None:
    """Add consecutive lines as passages, joining those that a wrap has parted."""
    block: list[Span] = []
    for span in spans:
        if _HAS_CONTENT.search(out.source, *span):
            block.append(span)
        elif block:
            _add_block(out, block)
            block = []
    _add_block(out, block)


def _add_block(out: Collector, block: list[Span]) -> None:
    lines = [out.source[start:end] for start, end in block]
    for (start, end), line, wrapped in zip(block, lines, _wraps(lines), strict=True):
        bullet = _BULLET.match(line, len(line) - len(line.lstrip()))
        out.text(start + (bullet.end() if bullet else 0), end)
        if wrapped:
            out.wrap()
        else:
            out.end()


def _wraps(lines: list[str]) -> list[bool]:
    """For each line, whether the next one goes on with it."""
    wraps = [False] * len(lines)
    stop_ahead = False  # titles, lists and verse never come to a full stop; sentences do
    for i in reversed(range(len(lines) - 1)):
        following = lines[i + 1].strip()
        stop_ahead = (stop_ahead and wraps[i + 1]) or bool(_STOP.search(following))
        indented = lines[i + 1].startswith("\u3000")
        wraps[i] = not indented and _is_wrap(lines[i].strip(), following, stop_ahead)
    return wraps


def _is_wrap(line: str, following: str, stop_ahead: bool) -> bool:
    if _FINISHED.search(line[-8:]) or _ITEM.match(following) or are_fields(line, following):
        return False
    if line.endswith(_OPEN_END) or _LATIN_WRAP.search(f"{line[-40:]}\n{following[0]}"):
        return True
    width, next_width = _width(line), _width(following)
    if width > _WIDEST_MARGIN or _CHAPTER.match(line):
        return False
    full = width >= 0.6 * next_width
    if not stop_ahead:
        return full and width >= _NARROWEST_MARGIN
    under_way = width > _LONGEST_TITLE or _COMMA.search(line) or _REST_OF_CLAUSE.match(following)
    return full or (bool(under_way) and next_width <= _USUAL_MARGIN)


def _width(line: str) -> int:
    return (len(line) + len(line.encode())) // 2  # Han takes three bytes and ASCII one
