"""What programmers write in comments and commit messages: plain lines with code among them."""

import re
from collections.abc import Iterable, Iterator

from csc_core.prose.collector import CODE_SPAN, TEX_MATH, Collector
from csc_core.prose.lines import Span, add_lines

_INLINE = (
    r"(?P<drop>\*\*|</?(?:b|i|em|strong|p|li|summary|remarks|returns|param|para)\b[^<>]*+>)"
    rf"|<(?P<tag>code|c|tt)>[^<]*+</(?P=tag)>|</?[A-Za-z][^<>]*+>|\{{@[^{{}}]*+\}}"
    rf"|(?::[a-z:]{{1,20}}:)?{CODE_SPAN}|{TEX_MATH}|\$[^$\s，。；]++\$(?![A-Za-z0-9{{(])"
    r"|\]\([^()\s]*+\)"
)
_FENCE = re.compile(r"\s*+(?:```[^`]*$|~~~|</?pre>|[@\\](?:end)?code\b)")
_EXAMPLE = re.compile(r"\s*+(?:>>>|@example\b)")
_TYPE = r"(?:\{[^{}]*+\}\s*+)?"
_TAG = re.compile(
    rf"\s*+(?:[@\\](?:t?param(?:\[[a-z,]+\])?|arg|property|throws|exception)\s+{_TYPE}\S++"
    r"|[@\\](?:author|see|since|version|file|date|type|typedef)\b.*"
    rf"|[@\\][A-Za-z]++:?\s*+{_TYPE}|:[a-z]++(?: [^:]{{1,60}})?:(?!`))"
)
_CODE = re.compile(
    r"\s*+(?:[\w.\[\]]++\s*+[-+*/|:]?=\s*+(?:[\"'\[{(]|[\w.]++\(|[!-~]++$)"  # an assignment
    r"|(?:[a-z]++ )*+[A-Za-z_$][A-Za-z0-9_.:!$]*+\(.*[)(,][;:]?\s*$"  # a call or a signature
    r"|[a-z}].*(?:[){\]\"'];|\{)\s*$|\$ |-\*-|\"[^\"]*+\": )"
)


def add_notes(out: Collector, lines: Iterable[Span]) -> None:
    """Add consecutive lines of a comment or message, but not the code in them."""
    out.mask(_INLINE)
    add_lines(out, _prose_lines(out.source, lines))


def _prose_lines(source: str, lines: Iterable[Span]) -> Iterator[Span]:
    fenced = in_example = False
    for start, end in lines:
        line = source[start:end]
        tag = _TAG.match(line)
        fence = _FENCE.match(line)
        fenced ^= bool(fence)
        in_example = bool(_EXAMPLE.match(line) or (in_example and line.strip() and not tag))
        is_code = fence or fenced or in_example or _CODE.match(line)
        if is_code or tag:
            yield start, start  # an empty line, which parts passages
        if not is_code:
            yield start + (tag.end() if tag else 0), end
