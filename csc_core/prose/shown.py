"""Which strings are Chinese that a person will read, rather than patterns, names or data."""

import re
from collections import Counter
from collections.abc import Iterable

from csc_core.prose.collector import Collector
from csc_core.prose.literals import Literal, add_literals
from csc_core.text.characters import HAN

_HAN = re.compile(f"[{HAN}]")
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_CLAUSE = re.compile(f"[{HAN}](?:[，。；：？！…]|[?!]|[,.:](?![{HAN}](?![{HAN}])))")
_PATTERN = re.compile(
    rf"\(\?[:=!<Pi]|[{HAN}]-[{HAN}]\]|\.[*+]\??[^\s*]|^\^|\][*+]|\\[dsw][*+{{]|\((?:\w++\|)++\w++\)"
)
_ENUMERATION = re.compile(  # of characters or words, with no sentence round them
    rf"[{HAN}]{{40}}|^(?:\W?[{HAN}]{{1,4}}+\W?[ ,_|/;、]++){{6}}|^(?:[{HAN}]++\|){{2}}"
    r"|^[子甲鼠零〇日一][丑乙牛一壹二][寅丙虎二贰貳三]\w*+$"
)
_NAMING_KEY = re.compile(
    r"(?i:(?:.*[_.-])?(?:id|key|slug|path|url|href|src|icon|class|regexp?|pattern|pinyin|authors?"
    r"|contributors|maintainers|font|font-?family|keywords|tags))|.*[a-z](?:Id|Key|Path|Url|Pattern)"
)
_FEWEST_HAN = 2
_LONGEST_NAME = 12  # Han characters
_TABLE_ROWS = {False: 12, True: 40}  # of a bare list, and of records that repeat a key
_JAPANESE_SHARE = 0.2  # of strings with kana; the labels of such a file often have none


def add_shown(out: Collector, literals: Iterable[Literal]) -> None:
    """Add those of a document's strings that are prose."""
    read = [(literal, literal.text(out.source)) for literal in literals]
    chinese = [(literal, text) for literal, text in read if _HAN.search(text)]
    with_kana = sum(1 for _, text in read if _KANA.search(text))
    if with_kana > _JAPANESE_SHARE * len(chinese):
        chinese = [(literal, text) for literal, text in chinese if not _may_be_japanese(text)]
    names = Counter(literal.slot for literal, text in chinese if _is_name(text))
    add_literals(
        out,
        (
            literal
            for literal, text in chinese
            if _is_prose(text)
            and not _NAMING_KEY.fullmatch(literal.key)
            and not (
                literal.slot is not None
                and names[literal.slot] >= _TABLE_ROWS[bool(literal.key)]
                and _is_name(text)
            )
        ),
    )


def is_sentence(text: str) -> bool:
    return bool(_CLAUSE.search(text))


def _is_prose(text: str) -> bool:
    return len(_HAN.findall(text)) >= _FEWEST_HAN and (
        "。" in text
        or not (_PATTERN.search(text) or ("，" not in text and _ENUMERATION.search(text)))
    )


def _is_name(text: str) -> bool:
    return len(_HAN.findall(text)) <= _LONGEST_NAME and not is_sentence(text)


def _may_be_japanese(text: str) -> bool:
    han = "".join(_HAN.findall(text))
    if kana := len(_KANA.findall(text)):
        return kana > 1 or "の" not in text or b"?" not in han.encode("cp932", "replace")
    return b"?" not in han.encode("cp932", "replace")
