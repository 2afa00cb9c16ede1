"""`csc:ignore`, `csc:ignore-next-line`, `csc:off` and `csc:on`."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from csc_core.finding import Finding
from csc_core.text.lines import Lines

# Code is matched so as to pass over it: it quotes a directive and does not give one.
_DIRECTIVE = re.compile(
    r"(?<!`)`++[^`\r\n]++`++"
    r"|(?<![^\r\n])[ \t]*+(?P<fence>`{3,}+|~{3,}+(?=[a-z]))[^`\r\n]*+[\r\n](?s:.*?)(?P=fence)"
    r"|(?<![A-Za-z0-9])csc[:：](?P<name>ignore-next-line|ignore|off|on)(?!-?[A-Za-z0-9])"
)
_MENTION = re.compile("csc[:：]")
# `csc:off` can silence a whole file, so it must stand apart from any sentence. These match the
# text round it, with NUL in its place: in a comment, and on a line of a format that has none.
_APART_IN_COMMENT = re.compile(
    r"\A(?:\{+-? /\*|[^\w\s\0“「]*+)\s*+\0"  # it is the first word,
    r"|[\r\n][ \t*]*+\0[^\w\r\n]*+(?:[\r\n]|\Z)"  # or has a line to itself,
    r"|\A[^\r\n]*\w[^\r\n]* (?:#|//) ?\0\Z"  # or is a remark of its own after another
)
_APART_ON_LINE = re.compile(
    r"\A(?:NOTE|REM)?[^\w\0]*+\0\W*+\Z|\A\W*?(?:#|//|%|;|--|\.\.)\s*+\0|(?:<!--|/\*)\s*+\0"
)
_REACH = 500


def without_ignored(source: str, language: str, findings: list[Finding]) -> list[Finding]:
    """Drop the findings that touch text which a directive covers."""
    if not findings or not _MENTION.search(source):
        return findings
    starts, ends = [-1], [-1]  # of disjoint spans, after a sentinel
    for start, end in sorted(_ignored_spans(source, language)):
        if start <= ends[-1]:
            ends[-1] = max(ends[-1], end)
        else:
            starts.append(start)
            ends.append(end)
    return [f for f in findings if ends[bisect_right(starts, f.end - 1) - 1] <= f.start]


def _ignored_spans(source: str, language: str) -> Iterator[tuple[int, int]]:
    lines = Lines(source)
    off = None
    for match in _directives(source, language, lines):
        directive = match["name"]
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


def _directives(source: str, language: str, lines: Lines) -> Iterator[re.Match[str]]:
    """Those that are given, rather than quoted or spoken of."""
    from csc_core.prose import comment_syntax, comments_in, resolve_language

    # Whether a commit message has comments depends on how it is committed.
    has_comments = comment_syntax(language) and resolve_language(language) != "git-commit"
    for start, end in comments_in(source, language) if has_comments else [(0, len(source))]:
        for match in _DIRECTIVE.finditer(source, start, end):
            if match["name"] == "off":
                line = lines.line_at(match.start())
                if has_comments:
                    apart = _APART_IN_COMMENT.search(_around(match, start, end))
                else:
                    whole_line = _around(match, lines.start(line), lines.start(line + 1))
                    apart = _APART_ON_LINE.search(whole_line)
                if apart:
                    yield match
            elif match["name"]:
                yield match


def _around(match: re.Match[str], start: int, end: int) -> str:
    before = match.string[max(start, match.start() - _REACH) : match.start()]
    return f"{before}\0{match.string[match.end() : min(end, match.end() + _REACH)]}"
