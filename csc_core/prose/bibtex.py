"""BibTeX: the fields that are printed. Pygments' own lexer rejects a key in Chinese."""

import re

from csc_core.prose.collector import Collector
from csc_core.prose.latex import read_latex

_TOKEN = re.compile(
    r"(?P<comment>%.*+)|@(?i:comment)\s*+(?P<block>\{)|@(?i:preamble)\s*+(?P<code>\{)"
    r"|@\w++\s*+[{(][^,=@\n]*+(?=,)|(?<![\w-])(?P<field>[\w-]++)\s*+=\s*+(?P<first>[{\"])?"
    r"|#\s*+(?P<further>[{\"])"
)
_DELIMITER = re.compile(r'\\.|[{}"]|\n(?=@\w++\s*+[{(])')
_NAMES = re.compile(
    r"\w*(?:author|editor[abc]?|translator|key|url|file|name)|crossref|xref|xdata|ids|related"
    r"|entryset|doi|eprint|pdf|groups|label|shorthand|holder|bdsk-.*",
    re.IGNORECASE,
)


def read_bibtex(out: Collector) -> None:
    source = out.source
    field, at = "", 0
    while token := _TOKEN.search(source, at):
        at, field = token.end(), token["field"] or field
        kind = token.lastgroup
        if kind == "comment":
            out.comment(*token.span())
        elif kind in ("block", "code", "first", "further"):
            end = _value_end(source, at, "}" if token[kind] == "{" else '"')
            if kind == "block":
                out.comment(at, end)
            elif kind != "code" and not _NAMES.fullmatch(field):
                out.embed(read_latex, [(at, end)])
            at = end


def _value_end(source: str, start: int, closer: str) -> int:
    """Where a value is closed or, if that is not written yet, where the next entry begins."""
    depth = 0
    for delimiter in _DELIMITER.finditer(source, start):
        if delimiter[0] == "\n" or (delimiter[0] == closer and depth <= 0):
            return delimiter.start()
        depth += (delimiter[0] == "{") - (delimiter[0] == "}")
    return len(source)
