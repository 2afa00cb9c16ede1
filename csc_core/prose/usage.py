"""What the code round a string says of it: that it is a key, a pattern, or part of a longer one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from csc_core.prose.literals import Literal
from csc_core.prose.quoting import mentions_han

Quoted = tuple[int, int, Literal]
"""A string in code, after its start and end with the quotes."""

_REACH = 80
_MATCHED = re.compile(
    r"(?:[=!]=|\b(?:case|import|from|require|include|use|when)|\b(?:re|regexp?|Regex|Pattern)\.\w++\("
    r"|\b(?:RegExp|Regex|Regex::new|preg_\w++|require|import|open|Path|glob|fopen|readFile\w*+"
    r"|to(?:Be|Equal|StrictEqual|Match|Contain)|assert_?(?:[Ee]q\w*+|In|NotIn)!?)\("
    r"|\.(?i:get|pop|setdefault|has|containsKey|contains|includes|equals|(?:last)?indexOf|r?find"
    r"|match(?:es|All)?|replace(?:All)?|split|[lr]?strip|(?:starts|ends)_?with|[gs]etItem)\()\s*+\Z"
)
_COMPARED = re.compile(r"[ \t]*+(?:[=!]=|=>|(?:not )?in\b|\.equals\b)")
_SUBSCRIPT = re.compile(r"(?:[\w)\]]|\?\.)\[\Z")
_ENTRY = re.compile(r"(?:[{,]|\A)\s*+\Z")
_COMMENT_LINE = re.compile(r"(?:#|//|\*/).*\n\s*+\Z")
_KEY_END = re.compile(r"\s*+:|\]\s*+[:=](?!=)")
_NAME = re.compile(r"""(?<![\w-])([\w-]++)["']?[ \t]*+(?::|=>?)\s*+\Z""")
_LISTED = re.compile(r"""[,\[({]\s*+\Z""")
_CALL = re.compile(r"\w\(\s*+\Z")
_NEXT_IN_LIST = re.compile(r"""[\s,()\[\]{}\d.]*+(?:["'][ -~]{0,40}?["'][\s,]++)?""")
_CODE = re.compile(r"[A-Z]{2,3}|[a-z]{2}(?:[-_][A-Z]{2})?|[A-Za-z]{0,2}[\d_-]++|[^\0-~]++")
_PLUS_BEFORE, _PLUS_AFTER = re.compile(r"(?:\+|\s\.\.?)\s*+\Z"), re.compile(r"\s*+(?:\+|\.\.?\s)")
_JOINT = re.compile(r"[\s\\]*+(?:\+\s*+)?")


def column_of(key: str) -> str:
    """The keys of a table are numbers, codes of places and languages, or its own entries."""
    return "#" if _CODE.fullmatch(key) else key


def in_use(
    source: str, strings: Iterable[Quoted], adjacent_join: bool = False
) -> Iterator[Literal]:
    """The strings that may be shown, in order. Those that the code joins become one."""
    chain: list[Literal] = []
    first = last = list_start = 0
    for start, end, literal in strings:
        if not mentions_han(source, start, end):
            continue
        gap = source[last:start] if last <= start <= last + _REACH else "?"
        joins = _JOINT.fullmatch(gap) and (adjacent_join or "+" in gap)
        if not (chain and joins and literal.quoting is chain[0].quoting):
            yield from _used(source, first, last, chain, list_start)
            chain, first = [], start
            if not _NEXT_IN_LIST.fullmatch(gap) or "," not in gap:
                list_start = start
        chain.append(literal)
        last = end
    yield from _used(source, first, last, chain, list_start)


def _used(
    source: str, start: int, end: int, chain: list[Literal], list_start: int
) -> Iterator[Literal]:
    before = source[max(start - _REACH, 0) : start]
    if not chain or _MATCHED.search(before) or _COMPARED.match(source, end):
        return
    if _SUBSCRIPT.search(before) and source.startswith("]", end):
        return
    opens_entry = _ENTRY.search(before.removesuffix("[")) or _COMMENT_LINE.search(before)
    if opens_entry and _KEY_END.match(source, end):
        return
    parts = tuple(part for literal in chain for part in literal.parts)
    parts = (None,) * bool(_PLUS_BEFORE.search(before)) + parts
    parts += (None,) * bool(_PLUS_AFTER.match(source, end))
    literal = replace(chain[0], parts=parts)
    if name := _NAME.search(before):
        is_field = _ENTRY.search(before[: name.start()].rstrip("\"'"))
        literal = replace(literal, key=name[1], slot=column_of(name[1]) if is_field else None)
    elif _LISTED.search(before) and not _CALL.search(before):
        literal = replace(literal, slot=str(list_start))
    yield literal
