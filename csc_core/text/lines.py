"""Lines, which end at LF, CRLF and CR, and nowhere else."""

import re
from bisect import bisect_right

LINE_END = re.compile(r"\r\n?|\n")


def line_end_of(text: str) -> str:
    """The line end that `text` uses, for a line that is added to it."""
    first = LINE_END.search(text)
    return first[0] if first else "\n"


class Lines:
    """An index of a text's lines, which count from 0."""

    def __init__(self, text: str) -> None:
        self._length = len(text)
        self._starts = [0, *(end.end() for end in LINE_END.finditer(text))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def start(self, line: int) -> int:
        """The offset at which `line` starts; the text's length for a line past the last."""
        return self._starts[line] if line < len(self._starts) else self._length
