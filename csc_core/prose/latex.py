"""LaTeX. Pygments' own lexer knows neither arguments nor verbatim text, so the rules are ours."""

from pygments.lexer import RegexLexer, bygroups, default, include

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
    add_tokens,
)

_END = r"(?![A-Za-z@])\*?"
_OPTION = r"\[[^][]*+\]"
_OPTIONS = f"(?:{_OPTION})*+"
_ARGUMENT = r"\{[^{}]*+\}"
_BLANK_LINE = r"\n[ \t]*+\n"

_VERBATIM = (
    "[BL]?[Vv]erbatim|lstlisting|minted|alltt|comment|filecontents|tikzpicture|pspicture|asy"
    "|algorithmic|thebibliography|tcblisting|[a-z]*code"
)
_MATHS = (
    "equation|align|alignat|aligned|flalign|gather|multline|eqnarray|displaymath|math|split"
    "|cases|array|[pbvBV]?matrix"
)
_STYLES = (
    "text(?:bf|it|sl|sc|sf|rm|up|md|normal)?|emph|underline|uline|uwave|sout|hl|alert|mbox|fbox"
    "|enquote|CJKunder[a-z]+|centerline"
)
_STYLES_AFTER_ARGUMENT = "href|textcolor|colorbox|foreignlanguage|hyperlink|raisebox|scalebox"
_HEADINGS = (
    "part|chapter|(?:sub){0,2}section|(?:sub)?paragraph|(?:sub|frame|framesub)?title"
    "|(?:sub)?caption"
)
_NOTES = "footnote|footnotetext|marginpar|thanks"
_DECLARATIONS = (
    "(?:bf|md)series|(?:it|sl|sc|up)shape|(?:rm|sf)family|bf|it|em|rm|sf|tiny|small|[Ll]arge|LARGE"
    "|[Hh]uge|(?:script|footnote|normal)size|centering|(?:no)?indent|songti|heiti|kaishu|fangsong"
    "|selectfont|protect|relax"
)
_INVISIBLE = "label|index|color|zihao|[hv]space"
_NEVER_PROSE = (
    "[a-zA-Z]*(?:ref|cite[a-z]*)|texttt|code|include[a-z]*|input|(?:re)?new[a-z]+|providecommand"
    "|[a-zA-Z]*set(?:up)?|set[a-zA-Z]+|usepackage|ensuremath|author"
)


def _until(closer: str, stop: str) -> str:
    """Maths up to its closer, or if that is not written yet, to the end of the paragraph."""
    return rf"(?:[^\\\n%{stop}]++|%.*+|(?!{closer}|{_BLANK_LINE})(?:\\[\s\S]|[\n$]))*+(?:{closer})?"


class _LatexLexer(RegexLexer):
    tokens = {  # noqa: RUF012 (Pygments' interface)
        "root": [
            (r"[^\\{}$%&~]+", TEXT),
            (r"\{\\(?:tt|ttfamily)(?![A-Za-z])", OBJECT, "unread"),
            (r"\{", MARKUP, "group"),
            (r"(%.*)(\n)(?=[ \t]*\n)", bygroups(COMMENT, BREAK)),  # type: ignore[no-untyped-call]
            (r"(%.*)(\n?[ \t]*)", bygroups(COMMENT, MARKUP)),  # type: ignore[no-untyped-call]
            (r"&", BREAK),
            (r"\}|\\[-/@!]", MARKUP),
            (r"~|\\[ ,;:\n]", SPACE),
            (r"\$\$" + _until(r"\$\$", "$"), OBJECT),
            (r"\$" + _until(r"\$", "$"), OBJECT),
            (r"\\\(" + _until(r"\\\)", ""), OBJECT),
            (r"\\\[" + _until(r"\\\]", ""), OBJECT),
            (r"\\[%$&#_{}]", ESCAPE),
            (r"\\['\"`^~=.](?:\{?[A-Za-z]\}?)?", OBJECT),
            (rf"\\\\\*?{_OPTIONS}", BREAK),
            include("environments"),
            include("commands"),
            (r"\\.?", MARKUP),
        ],
        "environments": [
            (rf"\\begin\{{((?:{_VERBATIM})\*?)\}}(?s:.*?)(?:\\end\{{\1\}}|\Z)", BREAK),
            (rf"\\begin\{{((?:{_MATHS})\*?)\}}" + _until(r"\\end\{\1\}", ""), OBJECT),
            (rf"\\begin\{{(?:frame|[a-z]*block)\}}{_OPTIONS}\{{", BREAK, "heading"),
            (r"\\begin(?=\{)", BREAK, "unread arguments"),
            (rf"\\end{_ARGUMENT}", BREAK),
        ],
        "commands": [
            (rf"\\(?:{_STYLES})\{{|\\hyperref{_OPTION}\{{", MARKUP, "group"),
            (rf"\\(?:{_STYLES_AFTER_ARGUMENT}){_OPTIONS}{_ARGUMENT}\{{", MARKUP, "group"),
            (rf"\\(?:{_HEADINGS}){_END}{_OPTIONS} *\{{", BREAK, "heading"),
            (rf"\\multi(?:column|row)(?:{_ARGUMENT}){{2}}\{{", BREAK, "heading"),
            (rf"\\(?:{_NOTES}){_OPTIONS}\{{", BEGIN_ASIDE, "aside"),
            (rf"\\(?:item|par|newline|maketitle|hline|[a-z]+rule){_END}{_OPTIONS}", BREAK),
            (rf"\\(?:{_DECLARATIONS}){_END} *", MARKUP),
            (rf"\\(?:{_INVISIBLE}){_END}", MARKUP, "unread arguments"),
            (
                rf"\\(?:verb|lstinline|url|path|mintinline{_OPTIONS}{_ARGUMENT}){_END}{_OPTIONS}"
                r"(?:\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}?|(\S).*?(?:\1|$))",
                OBJECT,
            ),
            (
                r"\\(?:[gex]?def|(?:re)?newcommand\*?) *\\[\w@]+[#\d ]*",
                BREAK,
                "unread arguments",
            ),
            (rf"\\(?:{_NEVER_PROSE}){_END}", OBJECT, "unread arguments"),
            (r"\\(?:[A-Za-z@]+|[^\W\d_]+)\*?", OBJECT, "arguments"),
        ],
        "group": [(r"\}", MARKUP, "#pop"), include("root")],
        "heading": [(r"\}", BREAK, "#pop"), include("root")],
        "aside": [(r"\}", END_ASIDE, "#pop"), include("root")],
        # An unknown command's argument is prose only if it is punctuated as prose.
        "arguments": [
            (r"\{(?=(?:[^{}=，。；？！]|\{[^{}]*+\})*+[，。；？！])", BEGIN_ASIDE, "aside"),
            include("unread arguments"),
        ],
        "unread arguments": [(_OPTION, MARKUP), (r"\{", MARKUP, "unread"), default("#pop")],
        "unread": [
            (r"[^{}\\%\n]+|\\.?", MARKUP),
            (r"%.*", COMMENT),
            (r"\{", MARKUP, "#push"),
            (r"\}", MARKUP, "#pop"),
            (r"\n(?![ \t]*\n[^\s\\}%])", MARKUP),
            default("#pop"),  # a new paragraph: the brace was never closed
        ],
    }


def read_latex(out: Collector) -> None:
    out.mask("(?<![A-Za-z])[A-Za-z]*+\ufffc[A-Za-z]++")  # a word with an accent command in it
    add_tokens(out, _LatexLexer(), 0, len(out.source))
