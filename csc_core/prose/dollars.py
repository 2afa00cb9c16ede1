"""Tells the dollar signs of prices and variables from those round maths."""

import re

from csc_core.prose.collector import CODE_SPAN
from csc_core.prose.passage import OBJECT
from csc_core.text.characters import HAN_CHARACTER

_SIGN = re.compile(rf"{CODE_SPAN}|\\.|\$\$++|(?P<sign>\$)")
_PAIR = re.compile(r"\$((?:[^$`\\\n]|\\.|`[^`\n]*+`|\n(?![ \t]*\n))++)\$")
_GROUP = re.compile(r"\{[^{}]*+\}|`[^`]*+`")
_TEX = re.compile(r"[\\^=]")
_OPENS_ANOTHER = re.compile(r"[A-Za-z0-9{(]")
_PRICE_OR_SENTENCE = re.compile(r"\A(?:\d|[A-Z]{2})|\d\Z|[，。；：？！、]")


def without_plain_dollars(source: str) -> str:
    """Make an object of each `$` that would open maths which is really Chinese prose."""
    pieces, done, at = [], 0, 0
    end = source.rfind("$") + 1
    while sign := _SIGN.search(source, at, end):
        at = sign.end()
        if sign["sign"] and (pair := _PAIR.match(source, sign.start())):
            if _is_prose(pair):
                pieces += [source[done : sign.start()], OBJECT]
                done = at
            elif pair[1][0].isspace() == pair[1][-1].isspace():
                at = pair.end()
    return "".join(pieces) + source[done:]


def _is_prose(pair: re.Match[str]) -> bool:
    between = _GROUP.sub("", pair[1])
    if not HAN_CHARACTER.search(between):
        return False
    return bool(
        _OPENS_ANOTHER.match(pair.string, pair.end())
        or "。" in between
        or (_PRICE_OR_SENTENCE.search(between) and not _TEX.search(between))
    )
