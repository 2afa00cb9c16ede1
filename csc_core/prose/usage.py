"""What the code round a string says of it: that it is a key, a pattern, or part of a longer one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from csc_core.prose.literals import Literal
from csc_core.prose.quoting import mentions_han

Quoted = tuple[int, int, Literal]
"""A string in code, after its start and end with the quotes."""

_REACH = 80
_ADJACENT_JOIN = frozenset(("c", "cpp", "dart", "objective-c", "python"))
_MATCHED = re.compile(
    r"(?:[=!~]=|\b(?:case|import|from|require|include|use|when|eq|ne|isEqual\w*+:)"
    r"|\b(?:re|regexp?|Regex|Pattern)\.\w++\(|(?<!\.)\bopen\("
    r"|\b(?:RegExp|Regex|Regex::new|preg_\w++|require|import|Path|glob|fopen|readFile\w*+|in_array"
    r"|to(?:Be|Equal|StrictEqual|Match|Contain)|assert_?(?:[Ee]q\w*+|In|NotIn)!?)\("
    r"|\b(?:strings\.(?:Contains|Has|Index|Equal|Split|Trim)\w*+|str(?:n?cmp|str|i?pos|_contains)"
    r"|path\.join)\((?:[^()\n]*,)?"
    r"|\.(?i:get|pop|setdefault|has|containsKey|contains|includes|equals(?:IgnoreCase)?|r?find"
    r"|(?:last)?indexOf|match(?:es|All)?|replace(?:All)?|split|[lr]?strip|(?:starts|ends)_?with"
    r"|[gs]etItem|put|groupby|sort_values|set_index)\()\s*+@?\Z"
)
_SHELL_MATCHED = re.compile(r"(?:\s=~?\s|\b(?:e?grep|sed|awk|cd)(?: ++-\w++)*+ )[ ]*+\Z")
_MATCHED_IN = {
    "bash": _SHELL_MATCHED,
    "powershell": re.compile(r"(?i:\s-(?:eq|ne|(?:not)?(?:like|match|contains)|replace))\s*+\Z"),
    "sql": re.compile(r"(?i:(?<!comment)(?<!comment )=|<>|\b(?:like|when|regexp))\s*+N?\Z"),
    **dict.fromkeys(("css", "less", "scss"), re.compile(r"\A(?!(?s:.*)content\s*+:[^;{}]*+\Z)")),
}
_COMPARED = re.compile(r"[ \t]*+(?:[=!]=|[=-]>|(?:not )?in\b|to\b|\.equals)")
_SHELL_CASE = re.compile(r"(?:\bin|;;|\n)[ \t]*+\Z")
_CHOICES = re.compile(r"(?:\b(?:in|IN)\s*+[\[({]|[\w)\]]\[\[|\b(?:case|when)\s)\s*+\Z")
_TEST_DATA = re.compile(r"(?i:samples|fixtures|typos|test_?(?:data|cases))\s*+[:=]\s*+[\[({]\s*+\Z")
_LOOP = re.compile(r"\bfor\b.*\bin\s*+.\s*+\Z")
_SEARCHED = re.compile(r"[\s,]*+[])]\.(?:includes|indexOf|contains|include\?)\(")
_SEPARATOR = re.compile(r"\s*+([,|])\s*+")
_TRANSLATED = re.compile(
    r"(?<![A-Za-z0-9_])(?:t[cer]?|T|_{1,2}|N_|[dnpu]?gettext(?:_lazy)?|qsTr|trans(?:late)?"
    r"|NSLocalizedString|LocalizedStringKey)\(\s*+@?\Z"
)
_SUBSCRIPT = re.compile(r"(?:[\w)\]]|\?\.)\[@?\Z")
_ENTRY = re.compile(r"(?:[{,]|\A)\s*+\Z")
_COMMENT_LINE = re.compile(r"(?:#|//|\*/).*\n\s*+\Z")
_KEY_END = re.compile(r"\s*+:|\]\s*+[:=](?!=)")
_NAME = re.compile(r"""(?<![\w-])([\w-]++)["']?[ \t]*+(?::|=>?)\s*+\Z""")
_LISTED = re.compile(r"""[,\[({]\s*+\Z""")
_CALL = re.compile(r"\w\(\s*+\Z")
_NEXT_IN_LIST = re.compile(r"""[\s,()\[\]{}\d.]*+(?:["'][ -~]{0,40}?["'][\s,]++)?""")
_CODE = re.compile(r"[A-Z]{2,3}|[a-z]{2}(?:[-_][A-Z]{2})?|[A-Za-z]{0,2}[\d_-]++|[^\0-~]++")
_PLUS_BEFORE, _PLUS_AFTER = re.compile(r"(?:\+|\s\.\.?)\s*+\Z"), re.compile(r"\s*+(?:\+|\.\.?\s)")
_JOINT = re.compile(r"[\s\\]*+(?:(\+|\.\.?)\s*+)?")


def column_of(key: str) -> str:
    """The keys of a table are numbers, codes of places and languages, or its own entries."""
    return "#" if _CODE.fullmatch(key) else key


def in_use(source: str, strings: Iterable[Quoted], lexer: str = "") -> Iterator[Literal]:
    """The strings with Han, in order and with their use. Those that the code joins become one."""
    strings = sorted(strings, key=lambda string: string[0])
    choices = set(_choices(source, strings))
    chain: list[Literal] = []
    first = last = list_start = 0
    for start, end, literal in strings:
        if not mentions_han(source, start, end):
            continue
        if start in choices or literal.is_key:
            yield replace(literal, is_key=True)
            continue
        gap = source[last:start] if last <= start <= last + _REACH else "?"
        joins = (joint := _JOINT.fullmatch(gap)) and (joint[1] or lexer in _ADJACENT_JOIN)
        if not (chain and joins and literal.quoting is chain[0].quoting):
            if chain:
                yield _used(source, first, last, chain, list_start, lexer)
            chain, first = [], start
            if not _NEXT_IN_LIST.fullmatch(gap) or "," not in gap:
                list_start = start
        chain.append(literal)
        last = end
    if chain:
        yield _used(source, first, last, chain, list_start, lexer)


def _choices(source: str, strings: list[Quoted]) -> Iterator[int]:
    """The starts of strings in rows that nobody sees: `in ("a", "b")`, `"a" | "b"`, test data."""
    run: list[int] = []
    for number, (start, end, _) in enumerate(strings):
        run.append(start)
        following = strings[number + 1][0] if number + 1 < len(strings) else end
        if separator := _SEPARATOR.fullmatch(source, end, following):
            yield from (start, following) * (separator[1] == "|")
            continue
        if mentions_han(source, run[0], end):
            before = _before(source, run[0])
            is_tested = _CHOICES.search(before) and not _LOOP.search(before)
            if is_tested or _TEST_DATA.search(before) or _SEARCHED.match(source, end):
                yield from run
        run = []


def _before(source: str, start: int) -> str:
    return source[max(start - _REACH, 0) : start]


def _is_key(source: str, before: str, end: int, lexer: str) -> bool:
    if _COMPARED.match(source, end) or _MATCHED.search(before):
        return True
    if lexer in _MATCHED_IN and _MATCHED_IN[lexer].search(before):
        return True
    if lexer == "bash" and source.startswith(")", end) and _SHELL_CASE.search(before):
        return True
    if source.startswith("]", end) and _SUBSCRIPT.search(before):
        return True
    if not _KEY_END.match(source, end):
        return False
    if before.rstrip().endswith("[") and not source.startswith("]", end):  # Swift's dictionary
        return True
    return bool(_ENTRY.search(before.rstrip("[@")) or _COMMENT_LINE.search(before))


def _used(
    source: str, start: int, end: int, chain: list[Literal], list_start: int, lexer: str
) -> Literal:
    before = _before(source, start)
    parts = tuple(part for literal in chain for part in literal.parts)
    if _is_key(source, before, end, lexer):
        return replace(chain[0], parts=parts, is_key=True)
    parts = (None,) * bool(_PLUS_BEFORE.search(before)) + parts
    parts += (None,) * bool(_PLUS_AFTER.match(source, end))
    literal = replace(chain[0], parts=parts)
    if _TRANSLATED.search(before) or source.startswith(".split(", end):
        return literal.frozen()
    if name := _NAME.search(before):
        is_field = _ENTRY.search(before[: name.start()].rstrip("\"'"))
        return replace(literal, key=name[1], slot=column_of(name[1]) if is_field else None)
    if _LISTED.search(before) and not _CALL.search(before):
        return replace(literal, slot=str(list_start))
    return literal
