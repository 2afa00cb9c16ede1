"""Org. No Python parser of it keeps positions, so the rules are ours."""

import re

from pygments.lexer import RegexLexer, include

from csc_core.prose.collector import TEX_MATH, Collector
from csc_core.prose.dollars import without_plain_dollars
from csc_core.prose.embedded import add_listing
from csc_core.prose.lines import line_spans
from csc_core.prose.tokens import BEGIN_ASIDE, BREAK, END_ASIDE, MARKUP, OBJECT, TEXT, add_tokens

HEADLINE = re.compile(
    r"^\*++ ++(?:(?:TODO|DONE|NEXT|WAITING|CANCELL?ED|COMMENT) ++)?(?:\[#\w\] *+)?"
    r"(?P<title>(?:\S++|[ \t]++(?!:[\w@#%:]++(?<=:)[ \t]*+$|$))*+)",
    re.MULTILINE,
)
_UNREAD_BLOCK = re.compile(
    r"#\+begin_(?P<block>src|example|export|comment)\b\s*+(?P<language>\S*+)"
    r"|\\begin(?P<environment>\{[^{}]*+\})|:(?:properties|logbook):$",
    re.IGNORECASE,
)
_SHOWN_KEYWORD = re.compile(r"#\+(?:(?:sub)?title|caption|description):", re.IGNORECASE)
_UNREAD_LINE = re.compile(
    r"#\+|:(?:\s|$)|:[\w-]++:$|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):|\|-|-{5}|%%\(|$"
)
_COMMENT = re.compile(r"#(?:\s|$)")
_ITEM = re.compile(r"(?:[-+*]|\d++[.)])\s++(?:\[@\d++\]\s*+)?(?:\[[ X-]\]\s*+)?|\[fn:[\w-]++\]")
_OPENS, _CLOSES = r"(?<![A-Za-z0-9])", r"(?![A-Za-z0-9])"


class _InlineLexer(RegexLexer):
    tokens = {  # noqa: RUF012 (Pygments' interface)
        "root": [
            (r"[^\0-\x7f]+", TEXT),
            (r"\||\\\\$| ::(?!\S)", BREAK),
            (rf"{_OPENS}([=~])(?!\s).{{1,300}}?(?<!\s)\1{_CLOSES}", OBJECT),
            (r"\[\[[^][]*+\]\[", MARKUP, "link"),
            (r"\[fn:[\w-]*+:", BEGIN_ASIDE, "aside"),
            (r"\[fn:[\w-]++\]|<<[^<>]++>>(?!>)|\[\d*+(?:%|/\d*+)\]", MARKUP),
            (
                r"\[\[[^][]*+\]*+|<<<[^<>]*+>*+|\[cite[/:][^]]*+\]?|[<\[]\d{4}-\d\d-\d\d[^]>]*+[]>]?"
                r"|\{\{\{[^{}]*+\}*+|@@[a-z]++:[^@]*+@*+|(?:src|call)_[^\s{(]++(?:[{(][^})]*+.?)?"
                rf"|{TEX_MATH}|\\\[[^]]*+\]?|\$[^$\s][^$]*+(?<!\s)\${_CLOSES}"
                r"|\\[A-Za-z]++(?:\{[^{}]*+\})*+|(?:file|id|attachment):[^\s，。]++",
                OBJECT,
            ),
            # A slash or an underscore within a word is no emphasis.
            (r"[A-Za-z0-9]++(?::/++)?|(?<=\w)[/_+](?=\w)|(?<=\.)/", TEXT),
            (r"(?<![^\s(])([*/_+])(?=[^\s*/_+](?:.{0,300}?\S)?\1(?!\w))", MARKUP, "emphasis"),
            (r"\*(?=\S)|(?<=\S)\*", MARKUP),
            (r".", TEXT),
        ],
        "emphasis": [(r"(?<=\S)[*/_+](?!\w)", MARKUP, "#pop"), include("root")],
        "link": [(r"\]\]", MARKUP, "#pop"), include("root")],
        "aside": [(r"\]", END_ASIDE, "#pop"), include("root")],
    }


def read_org(out: Collector) -> None:
    source = out.source = without_plain_dollars(out.source)
    lexer = _InlineLexer()
    lines = line_spans(source, 0, len(source))
    for margin, end in lines:
        line = source[margin:end].lstrip()
        start, line = end - len(line), line.rstrip()
        if headline := HEADLINE.match(source, margin, end):
            _add_passage(out, lexer, *headline.span("title"))
        elif keyword := _SHOWN_KEYWORD.match(line):
            _add_passage(out, lexer, start + keyword.end(), end)
        elif block := _UNREAD_BLOCK.match(line):
            out.end()
            closer = _closer(block)
            closers = (a for a, b in lines if closer in source[a:b].lower())
            span = end, end if closer in line.lower() else next(closers, len(source))
            if closer == "#+end_src":
                add_listing(out, block["language"], [span])
            elif closer == "#+end_comment":
                out.comment(*span)
        elif _COMMENT.match(line):
            out.end()
            out.comment(start, end)
        elif _UNREAD_LINE.match(line):
            out.end()
        else:
            if item := _ITEM.match(line):
                out.end()
            add_tokens(out, lexer, start + (item.end() if item else 0), end)
            out.wrap()


def _closer(block: re.Match[str]) -> str:
    if block["block"]:
        return f"#+end_{block['block']}".lower()
    return f"\\end{block['environment']}".lower() if block["environment"] else ":end:"


def _add_passage(out: Collector, lexer: _InlineLexer, start: int, end: int) -> None:
    out.end()
    add_tokens(out, lexer, start, end)
    out.end()
