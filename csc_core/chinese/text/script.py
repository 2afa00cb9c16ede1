"""Traditional text is checked as Simplified, and Japanese is not checked."""

import re
from functools import cache

import opencc

from csc_core.chinese.text.symbols import HAN_CHARACTER

# Without the middle dot and the long-vowel mark, which Chinese text borrows.
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]")
_FORMS_LEFT_BY_OPENCC = str.maketrans("妳牠祂舖迳擡扞拚搧牴谿貍劄", "你它他铺径抬捍拼扇抵溪狸札")


@cache
def _converter(name: str) -> opencc.OpenCC:
    return opencc.OpenCC(name)


def _convert(name: str, symbols: str) -> str:
    """Convert symbol for symbol, so that offsets hold."""
    converter = _converter(name)
    converted: str = converter.convert(symbols)
    if len(converted) == len(symbols):
        return converted
    return "".join(converter.convert(symbol)[:1] or symbol for symbol in symbols)


@cache
def _lean(character: str) -> int:
    """1 for a character of Traditional text only, -1 for one of Simplified only, else 0."""
    if not character.encode("gb2312", "ignore"):
        return int(_convert("tw2s", character) != character)
    return -int(not character.encode("big5", "ignore"))


def traditional_lean(symbols: str) -> int:
    """Above zero for Traditional text, below for Simplified, zero where both write it alike."""
    return sum(map(_lean, symbols))


def to_simplified(symbols: str) -> str:
    return _convert("tw2s", symbols).translate(_FORMS_LEFT_BY_OPENCC)


def to_traditional(symbols: str, like: str) -> str:
    """Convert to the regional standard that gives back most of the Traditional text `like`."""
    simplified = to_simplified(like)
    standard = max(
        ("s2tw", "s2hk", "s2t"),
        key=lambda name: sum(map(str.__eq__, _convert(name, simplified), like)),
    )
    return _convert(standard, symbols)


def _is_regional_word(word: str) -> bool:
    return _converter("tw2sp").convert(word) != _converter("tw2s").convert(word)


def is_regional(symbols: str, start: int, end: int) -> bool:
    """Whether [start, end) lies in a word that Taiwan or Hong Kong says its own way, like 程式."""
    words = (
        symbols[first : first + size]
        for size in range(2, 6)
        for first in range(max(end - size, 0), min(start, len(symbols) - size) + 1)
    )
    return any(
        _is_regional_word(word)
        and not _is_regional_word(word[1:])
        and not _is_regional_word(word[:-1])
        for word in words
    )


def is_japanese(text: str) -> bool:
    """Whether a sentence has more kana than a borrowed の or a quoted name explains."""
    kana = len(_KANA.findall(text))
    return kana > 0 and kana * 5 >= len(HAN_CHARACTER.findall(text))
