"""Typst. Pygments' own lexer loses its way in code and content blocks, so the rules are ours."""

from pygments.lexer import RegexLexer, default, include

from csc_core.prose.collector import Collector
from csc_core.prose.tokens import (
    BEGIN_ASIDE,
    BREAK,
    COMMENT,
    END_ASIDE,
    ESCAPE,
    MARKUP,
    OBJECT,
    SPACE,
    TEXT,
    WRAP,
    add_tokens,
)

_NAME = r"[^\W\d][\w-]*+"
_STYLES = "strong|emph|text|underline|overline|strike|highlight|link|smallcaps|box"
_KEYWORDS = "let|set|show|import|include|return"
# Code or maths that was never closed ends where a paragraph begins in the first column.
_NEW_PARAGRAPH = r"\n[ \t]*+\n[^\s)}$]"
_RAW = r"(`{3,}+)(?s:.*?)(?:\1|\Z)|`(?:[^`\n]|\n(?![ \t]*\n))*+`?"
_MATHS = rf"\$(?:[^$\\\n]++|\\.?|(?!{_NEW_PARAGRAPH})\n)*+\$?"


class _TypstLexer(RegexLexer):
    tokens = {  # noqa: RUF012 (Pygments' interface)
        "root": [
            (r"^[ \t]*+=++[ \t]", BREAK, "heading"),
            (r"^[ \t]*+(?:[-+/]|\d++\.)[ \t]", BREAK),
            (r"[^][\n\\/`$<@#*_~]+", TEXT),
            (r"\n(?:[ \t]*+\n)+|\\(?=\s|\Z)", BREAK),
            (r"\n", WRAP),
            (r"(?<=http:|ttps:)//[^][\s<>，。；）]*|(?<=[A-Za-z0-9])[_*@](?=[A-Za-z0-9])", TEXT),
            include("comments"),
            (r"[*_]|<[\w.:-]++>", MARKUP),
            (r"~", SPACE),
            (rf"{_RAW}|{_MATHS}|@[\w.:-]*\w|\\u\{{\w*\}}?", OBJECT),
            (r"\\.", ESCAPE),
            (rf"#(?:{_KEYWORDS})(?![\w-])", BREAK, "statement"),
            (r"#(?:context[^\S\n]+)?(?:if|for|while)(?![\w-])", OBJECT, "condition"),
            (rf"#(?:{_STYLES})(?=[(\[])", MARKUP, "styled"),
            (rf'#(?:context\b[^\S\n]*)?(?:{_NAME}|(?=[({{\[])|"[^"\n]*"?)', OBJECT, "call"),
            (r"\[", ESCAPE, "brackets"),
            (r".", ESCAPE),
        ],
        "comments": [(r"//.*", COMMENT), (r"/\*", MARKUP, "comment")],
        "comment": [
            (r"/\*", MARKUP, "#push"),
            (r"\*/", MARKUP, "#pop"),
            (r"[^/*]+|[/*]", COMMENT),
        ],
        "heading": [(r"$|(?=\])", BREAK, "#pop"), include("root")],
        "brackets": [(r"\]", ESCAPE, "#pop"), include("root")],
        "inline": [(r"\]", MARKUP, "#pop"), include("root")],
        "aside": [(r"\]", END_ASIDE, "#pop"), include("root")],
        "styled": [(r"\[", MARKUP, "inline"), (r"\(", MARKUP, "code"), default("#pop")],
        "call": [(rf"\.{_NAME}", MARKUP), include("openers"), (r";?", MARKUP, "#pop")],
        "openers": [(r"\[", BEGIN_ASIDE, "aside"), (r"[({]", MARKUP, "code")],
        "expression": [
            (r'[^][(){}"`$/;\n]+|"(?:[^"\\\n]|\\.)*+"?', MARKUP),
            include("openers"),
            include("comments"),
            (rf"{_RAW}|{_MATHS}|[/;]", MARKUP),
        ],
        "statement": [(r";", MARKUP, "#pop"), include("expression"), default("#pop")],
        "condition": [
            (r"\[", BEGIN_ASIDE, ("#pop", "branches", "aside")),
            (r"\{", MARKUP, ("#pop", "branches", "code")),
            include("statement"),
        ],
        "branches": [(r"[^\S\n]*+else\b", MARKUP, ("#pop", "condition")), (r";?", MARKUP, "#pop")],
        "code": [
            include("expression"),
            (r"[)}]", MARKUP, "#pop"),
            (rf"(?!{_NEW_PARAGRAPH})\n", MARKUP),
            default("#pop"),
        ],
    }


def read_typst(out: Collector) -> None:
    add_tokens(out, _TypstLexer(), 0, len(out.source))
