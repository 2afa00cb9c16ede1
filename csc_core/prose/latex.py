"""LaTeX. Pygments' own lexer knows neither arguments nor verbatim text, so the rules are ours."""

import re

from pygments.lexer import RegexLexer, bygroups, default, include

from csc_core.prose import passage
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
from csc_core.text.characters import HAN

_END = r"(?![A-Za-z@])\*?"
_OPTION = r"\[[^][]*+\]"
_OPTIONS = f"(?:{_OPTION})*+"
_ARGUMENT = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_BLANK_LINE = r"\n[ \t]*+\n"

_VERBATIM = (
    "[BL]?[Vv]erbatim|lstlisting|minted|alltt|comment|filecontents|tikzpicture|pspicture|asy"
    "|thebibliography|tcblisting|[a-z]*code"
)
_MATHS = (
    "equation|align|alignat|aligned|flalign|gather|multline|eqnarray|displaymath|math|split"
    "|cases|array|[pbvBV]?matrix"
)
_STYLES = (
    "text(?:bf|it|sl|sc|sf|rm|up|md|normal)?|emph|underline|uline|uwave|sout|hl|alert|mbox|fbox"
    "|enquote|CJKunder[a-z]+|centerline"
)
_STYLES_AFTER_ARGUMENT = (
    "href|textcolor|colorbox|foreignlanguage|hyperlink|hypertarget|(?:raise|scale|rotate|adjust)box"
)
_HEADINGS = (
    "part|chapter|(?:sub){0,2}section|(?:sub)?paragraph|[a-zA-Z]*(?<!make)title|[a-z]*keywords?"
    "|(?:sub|bi|bisub)?caption|subfloat|subfigure|Comment|COMMENT"
)
_BOXES = (  # with the arguments that come before their text
    rf"(?:captionof\*?|parbox){_OPTIONS}{_ARGUMENT}"
    rf"|(?:multicolumn|multirow|resizebox\*?|fcolorbox|addcontentsline)(?:{_OPTIONS}{_ARGUMENT}){{2}}"
    "|makecell|shortstack|makebox|framebox"
)
_BARE_ENVIRONMENTS = (
    "document|center|flush(?:left|right)|quote|quotation|verse|[ce]?abstract|titlepage|figure|table"
)
_TABLES = "(?:long|x)?tab(?:ular[xy]?|le|u)|(?:long)?tblr"
_THEOREMS = "theorem|lemma|corollary|proposition|definition|proof|remark|example"
_ALGORITHM_LINES = "Statex?|STATE|Require|REQUIRE|Ensure|ENSURE|Return|RETURN"
_NOTES = "footnote|footnotetext|marginpar|thanks"
_DECLARATIONS = (
    "(?:bf|md)series|(?:it|sl|sc|up)shape|(?:rm|sf)family|bf|it|em|rm|sf|tiny|small|[Ll]arge|LARGE"
    "|[Hh]uge|(?:script|footnote|normal)size|centering|(?:no)?indent|songti|heiti|kaishu|fangsong"
    "|selectfont|protect|relax"
)
_INVISIBLE = "label|index|color|zihao|[hv]space|linespread|CJKfamily|(?:this)?pagestyle"
_NAMING = "[a-zA-Z]*(?:ref|cite[a-z]*)|texttt|code|include[a-z]*|input|[gG]ls[a-z]*|ensuremath"
_NEVER_PROSE = (
    "(?:re)?new[a-zA-Z]+|providecommand|set[a-zA-Z]+|usepackage|documentclass|[a-zA-Z]*refrange"
    "|[a-zA-Z]*(?:author|supervisor|advisor|font(?:spec|family)?|path)|bibliography|addbibresource"
    "|(?:sub)?(?:import|file)|(?:lst)?input[a-z]+|Declare[A-Za-z]+"
)
_PROSE_KEY = r"[A-Za-z-]*?(?:title|keywords?|abstract|caption|subject|description)\*?"
# An unknown command's argument is prose if it has Chinese punctuation or four Han characters,
# and does not look like a label, a file's name or a setting.
_IS_PROSE = (
    r"(?![A-Za-z]++[:_-][^\s{}，。；]*+\}|[^\s{}.]*+\.[a-z]{2,4}\})"
    rf"(?=(?:[^{{}}=]|\{{[^{{}}]*+\}}){{0,300}}?\{{?(?:[，。；？！]|(?:[{HAN}][^{{}}{HAN}]{{0,20}}+){{4}}))"
)
_IS_SETTINGS = r"(?=(?:\s|%.*+)*+[A-Za-z][A-Za-z/* -]*+=)"
_LABEL = re.compile(r"\\(?:label|hypertarget|bibitem)\{([^{}]++)\}")
_UNKNOWN_CALL = re.compile(
    rf"\\(?!(?:{_STYLES}|{_HEADINGS}|{_NOTES}|{_DECLARATIONS}|begin|end){_END})"
    r"[A-Za-z]++\{([^{}\n]++)\}"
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
            (rf"\\begin\{{(?:{_THEOREMS})\*?\}}", BREAK, "headings"),
            (rf"\\begin\{{(?:{_BARE_ENVIRONMENTS})\*?\}}{_OPTIONS}", BREAK),
            (rf"\\begin\{{(?:{_TABLES})\*?\}}", BREAK, "unread arguments"),
            (r"\\begin\{[^{}\n]*+\}?", BREAK, "arguments"),
            (rf"\\end{_ARGUMENT}", BREAK),
        ],
        "commands": [
            (rf"\\(?:{_STYLES})\{{|\\hyperref{_OPTION}\{{", MARKUP, "group"),
            (rf"\\(?:{_STYLES_AFTER_ARGUMENT}){_OPTIONS}{_ARGUMENT}\{{", MARKUP, "group"),
            (rf"\\(?:{_HEADINGS}){_END} *", BREAK, "headings"),
            (rf"\\(?:{_BOXES}){_OPTIONS}\s*+(?=[\[{{])", BREAK, "headings"),
            (r"\\item *\[", BREAK, "optional heading"),
            (rf"\\(?:{_NOTES}){_OPTIONS}\{{", BEGIN_ASIDE, "aside"),
            (
                rf"\\(?:item|par|{_ALGORITHM_LINES}|newline|maketitle|hline|[a-z]+rule){_END}{_OPTIONS}",
                BREAK,
            ),
            (rf"\\(?:{_DECLARATIONS}){_END} *", MARKUP),
            (rf"\\(?:{_INVISIBLE}){_END}{_OPTIONS} *\{{", MARKUP, "unread"),
            (rf"\\(?:fontsize|setlength)(?:{_ARGUMENT}){{2}}", MARKUP),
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
            (rf"\\(?:{_NAMING}){_END}{_OPTIONS}\{{", OBJECT, "unread"),
            (rf"\\[a-zA-Z]*set(?:up)?{_OPTIONS} *\{{", BREAK, "settings"),
            (rf"\\(?:{_NEVER_PROSE}){_END}", OBJECT, "unread arguments"),
            (r"\\(?:[A-Za-z@]+|[^\W\d_]+)\*?", OBJECT, "arguments"),
        ],
        "group": [(r"\}", MARKUP, "#pop"), include("root")],
        "heading": [(r"\}", BREAK, "#pop"), include("root")],
        "aside": [(r"\}", END_ASIDE, "#pop"), include("root")],
        "headings": [
            (r"\[", BREAK, "optional heading"),
            (r"\{", BREAK, "heading"),
            default("#pop"),
        ],
        "optional heading": [(r"\]", BREAK, "#pop"), (r"[^]\\{}$%&~]+", TEXT), include("root")],
        "settings": [
            (rf"{_PROSE_KEY}\s*+=\s*+\{{", BEGIN_ASIDE, "aside"),
            (rf"{_PROSE_KEY}\s*+=", BEGIN_ASIDE, "bare value"),
            (r"\{", MARKUP, "#push"),
            (r"[^{}\\%\n,/ \t]++|[,/ \t]", MARKUP),
            include("unread"),
        ],
        "bare value": [(r"(?=[,}])", END_ASIDE, "#pop"), (r"[^,\\{}$%&~]+", TEXT), include("root")],
        "arguments": [
            (rf"\{{{_IS_SETTINGS}", MARKUP, "settings"),
            (rf"\{{{_IS_PROSE}", BEGIN_ASIDE, "aside"),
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
    if labels := set(_LABEL.findall(out.source)):  # a document's own commands may refer to them
        out.source = _UNKNOWN_CALL.sub(lambda call: _without_label(call, labels), out.source)
    add_tokens(out, _LatexLexer(), 0, len(out.source))


def _without_label(call: re.Match[str], labels: set[str]) -> str:
    if call[1] not in labels:
        return call[0]
    return call[0][: call.start(1) - call.start()] + passage.OBJECT * len(call[1]) + "}"
