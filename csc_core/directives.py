"""`csc:ignore`, `csc:ignore-next-line`, `csc:off` and `csc:on`."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from csc_core.finding import Finding
from csc_core.lines import Lines

# A code span is matched so as to pass over it: it quotes a directive and does not give one.
_DIRECTIVE = re.compile(
    r"(?<!`)`++[^`\r\n]++`++"
    r"|(?<![A-Za-z0-9])csc[:：](ignore-next-line|ignore|off|on)(?!-?[A-Za-z0-9])"
)


def without_ignored(source: str, findings: list[Finding]) -> list[Finding]:
    """Drop the findings that touch text which a directive covers."""
    if not findings or "csc" not in source:
        return findings
    starts, ends = [-1], [-1]  # of disjoint spans, after a sentinel
    for start, end in sorted(_ignored_spans(source)):
        if start <= ends[-1]:
            ends[-1] = max(ends[-1], end)
        else:
            starts.append(start)
            ends.append(end)
    return [f for f in findings if ends[bisect_right(starts, f.end - 1) - 1] <= f.start]


def _ignored_spans(source: str) -> Iterator[tuple[int, int]]:
    lines = Lines(source)
    off = None
    for match in _DIRECTIVE.finditer(source):
        directive = match[1]
        if directive is None:
            continue
        yield match.span()
        if directive == "off":
            off = match.start() if off is None else off
        elif directive == "on":
            if off is not None:
                yield off, match.end()
            off = None
        else:
            line = lines.line_at(match.start()) + (directive == "ignore-next-line")
            yield lines.start(line), lines.start(line + 1)
    if off is not None:
        yield off, len(source)
