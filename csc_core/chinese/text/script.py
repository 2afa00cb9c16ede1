"""Traditional text is checked as Simplified, and Japanese is not checked."""

import re
from functools import cache

import opencc

from csc_core.text.characters import HAN_CHARACTER

# Without the middle dot and the long-vowel mark, which Chinese text borrows.
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]")
_FORMS_LEFT_BY_OPENCC = str.maketrans("妳牠祂舖迳擡扞拚搧牴谿貍劄", "你它他铺径抬捍拼扇抵溪狸札")
_SIMPLIFIED_ME = re.compile("(?<=[什甚怎这那要多])幺")  # Taiwan's 么 is 幺, but not in these words


@cache
def _converter(name: str) -> opencc.OpenCC:
    return opencc.OpenCC(name)


def convert(name: str, symbols: str) -> str:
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
        return int(convert("tw2s", character) != character)
    return -int(not character.encode("big5", "ignore"))


def traditional_lean(symbols: str) -> int:
    """Above zero for Traditional text, below for Simplified, zero where both write it alike."""
    return sum(map(_lean, symbols))


def to_simplified(symbols: str) -> str:
    return _SIMPLIFIED_ME.sub("么", convert("tw2s", symbols).translate(_FORMS_LEFT_BY_OPENCC))


def is_japanese(text: str) -> bool:
    """Whether a sentence has more kana than a borrowed の or a quoted name explains."""
    kana = len(_KANA.findall(text))
    return kana > 0 and kana * 5 >= len(HAN_CHARACTER.findall(text))
