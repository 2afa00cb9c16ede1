"""The `spacing` rule: the space between Han and Latin, against the document's own habit."""

import re
from collections.abc import Iterator

from csc_core.finding import Finding, Rule
from csc_core.proofreading.whole import WholeChecker, is_slip
from csc_core.text.characters import HAN

# Letters and digits have a habit each: many write 使用 Python, and yet 3个.
_JOINTS = [
    re.compile(f"(?=([{HAN}] ?[{latin}]|[{latin}] ?[{HAN}]))") for latin in ("A-Za-z", "0-9")
]
# These keep their own spacing in any document: a date, and the number or title of a section.
_DATE = re.compile(r"\d+ ?[年月日时時点點分秒号號](?: ?\d+ ?[年月日时時点點分秒号號])+")
_LABEL = re.compile(r"\0(?:[\d.]+|[A-Z]|第 ?\w{1,4} ?[章节節步部篇条條]|[图圖表例] ?[\d.-]+) ")
_SURE = 0.9


class SpacingChecker(WholeChecker):
    def find(self, document: str) -> Iterator[Finding]:
        exempt = bytearray(len(document))
        for match in (*_DATE.finditer(document), *_LABEL.finditer(document)):
            exempt[match.start() : match.end()] = b"\1" * len(match[0])
        for pattern in _JOINTS:
            spans = (joint.span(1) for joint in pattern.finditer(document))
            joints = [(start, end) for start, end in spans if not exempt[start + 1]]
            spaced = [(start, end) for start, end in joints if end - start == 3]
            close = [(start, end) for start, end in joints if end - start == 2]
            if is_slip(len(spaced), len(close)):
                yield from _findings(document, spaced, "")
            elif is_slip(len(close), len(spaced)):
                yield from _findings(document, close, " ")


def _findings(document: str, joints: list[tuple[int, int]], space: str) -> Iterator[Finding]:
    """Joints that share a character, as in 用C写, make one finding."""
    runs: list[tuple[int, int, str]] = []
    for start, end in joints:
        first, fix = start, document[start]
        if runs and start < runs[-1][1]:
            first, _, fix = runs.pop()
        runs.append((first, end, fix + space + document[end - 1]))
    return (Finding(start, end, Rule.SPACING, _SURE, (fix,)) for start, end, fix in runs)
