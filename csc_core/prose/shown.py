"""Which strings are Chinese that a person will read, rather than patterns, names or data."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from csc_core.prose.collector import Collector
from csc_core.prose.literals import Literal, add_literals
from csc_core.text.characters import HAN, HAN_CHARACTER

_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_CLAUSE = re.compile(f"[{HAN}](?:[，。；：？！…]|[?!]|[,.:](?![{HAN}](?![{HAN}])))")
_PATTERN = re.compile(
    rf"\(\?[:=!<Pi]|[{HAN}]-[{HAN}]\]|\.[*+]\??[^\s*]|^\^(?![_o-]?\^)|\][*+]"
    r"|\\[dsw](?![A-Za-z])|\((?:\w++\|)++\w++\)"
)
_ENUMERATION = re.compile(  # of characters or words, with no sentence round them
    rf"[{HAN}]{{40}}|^(?:\W?[{HAN}]{{1,4}}+\W?[ ,_|/;、]++){{6}}|^(?:[{HAN}]++\|){{2}}"
    r"|^[子甲鼠零〇日一][丑乙牛一壹二][寅丙虎二贰貳三]\w*+$"
)
_DATA_KEY = re.compile(
    r"(?i:(?:.*[_.-])?(?:regexp?|pinyin|authors?|contributors|maintainers|font|font-?family)"
    r"|pattern|keywords)"
)
# In a catalogue of messages, `invalid_url` and `enterKey` are messages like any other.
_NAMING_KEY = re.compile(
    r"(?i:(?:.*[_.-])?(?:id|key|slug|path|url|href|src|icon|class|pattern|keywords|tags))"
    r"|.*[a-z](?:Id|Key|Path|Url|Pattern)"
)
_MESSAGE_KEY = re.compile(r"(?i:.*(?:title|message|msg|placeholder|tips?|desc|description))")
_TAG = re.compile(r"<[A-Za-z](?:[^<>\n\\]|\\[\"'])*+>")
_SHOWN_ATTRIBUTE = re.compile(r"""\s(?:title|alt|placeholder|aria-label)=\\?["']([^"'\\]++)""")
_LONGEST_ID = 4  # Han characters
_FEWEST_HAN = 2
_LONGEST_NAME = 12  # Han characters
_TABLE_ROWS = {False: 12, True: 40}  # of a bare list, and of records that repeat a key
_JAPANESE_SHARE = 0.2  # of strings with kana; the labels of such a file often have none


def add_shown(out: Collector, literals: Iterable[Literal]) -> None:
    """Add those of a document's strings that are prose."""
    read = [(literal, literal.text(out.source)) for literal in literals]
    keys = {text for literal, text in read if literal.is_key}
    chinese = [
        (literal, text)
        for literal, text in read
        if HAN_CHARACTER.search(text) and not literal.is_key
    ]
    with_kana = sum(1 for _, text in read if _KANA.search(text))
    if with_kana > _JAPANESE_SHARE * len(chinese):
        chinese = [(literal, text) for literal, text in chinese if not _may_be_japanese(text)]
    names = Counter(literal.slot for literal, text in chinese if _is_name(text))
    shown: list[Literal] = []
    for literal, text in chinese:
        shown += _attributes(out.source, literal)
        in_table = (
            literal.slot is not None and names[literal.slot] >= _TABLE_ROWS[bool(literal.key)]
        )
        if in_table and _is_name(text) and not _MESSAGE_KEY.fullmatch(literal.key):
            continue
        if not _is_prose(text) or (_DATA_KEY.fullmatch(literal.key) and "。" not in text):
            continue
        may_name = _NAMING_KEY.fullmatch(literal.key) and not is_sentence(text)
        if not may_name or (len(HAN_CHARACTER.findall(text)) > _LONGEST_ID and "/" not in text):
            shown.append(literal.frozen() if may_name or text in keys else literal)
    add_literals(out, shown)


def _attributes(source: str, literal: Literal) -> Iterator[Literal]:
    """What people see of the tags in a string. Neither kind of quote can be put there."""
    for part in filter(None, literal.parts):
        for tag in _TAG.finditer(source, *part):
            for attribute in _SHOWN_ATTRIBUTE.finditer(source, *tag.span()):
                yield Literal((attribute.span(1),), replace(literal.quoting, spellings={}))


def is_sentence(text: str) -> bool:
    return bool(_CLAUSE.search(text))


def _is_prose(text: str) -> bool:
    return len(HAN_CHARACTER.findall(text)) >= _FEWEST_HAN and (
        "。" in text
        or not (_PATTERN.search(text) or ("，" not in text and _ENUMERATION.search(text)))
    )


def _is_name(text: str) -> bool:
    return len(HAN_CHARACTER.findall(text)) <= _LONGEST_NAME and not is_sentence(text)


def _may_be_japanese(text: str) -> bool:
    han = "".join(HAN_CHARACTER.findall(text))
    if kana := len(_KANA.findall(text)):
        return kana > 1 or "の" not in text or b"?" not in han.encode("cp932", "replace")
    return b"?" not in han.encode("cp932", "replace")
