"""Places where a set's member is not an ordinary word of prose, and is left alone.

A `window` is the tokens of a sentence around the member, as `Stream.windows` gives them.
"""

import re
from collections.abc import Sequence

from csc_core.confusables.tokens import REACH
from csc_core.confusables.word_classes import CODE, WordClasses, word_of
from csc_core.text.characters import HAN_CHARACTER

_QUOTES = "\"'`“”‘’„«»「」"
_CODE_BEFORE = re.compile(r"(?:[$@#%&<=/\\~]|(?<![.\w])-{1,2}|(?<!\.)\.)$")
_CODE_AFTER = re.compile(r"[(\[=/\\<>]|-(?!-)")
_QUOTE_AFTER = re.compile(rf"[,.]?[{_QUOTES}]")

_LANGUAGE_REACH = 5
_ENGLISH_SHARE = 0.65


def is_ordinary_word(text: str, start: int, end: int, window: Sequence[str]) -> bool:
    if HAN_CHARACTER.search(text, start, end):
        return _is_whole_chinese_word(text, start, end)
    return not _is_code_or_mention(text, start, end) and not _is_name(window)


def in_english(window: Sequence[str], classes: WordClasses) -> bool:
    """Whether the nearest words are English ones, and enough to judge by."""
    near = [token for token in _neighbours(window, _LANGUAGE_REACH) if word_of(token) != CODE]
    rows, known = classes.find(word_of(token).rpartition("-")[2] for token in near)
    is_english = known & classes.common[rows]
    english = int(is_english.sum())
    # An unknown capitalised word may as well be a name in an English sentence.
    foreign = sum(
        0.5 if token[0].isupper() else 1
        for token, common in zip(near, is_english, strict=True)
        if not common
    )
    enough = 1 if any(mark in window[REACH:] for mark in ".!?") else 2  # a label says too little
    return english >= enough and english >= _ENGLISH_SHARE * (english + foreign)


def _neighbours(window: Sequence[str], reach: int) -> list[str]:
    near = (*window[REACH - reach : REACH], *window[REACH + 1 : REACH + 1 + reach])
    return [token for token in near if token[:1].isalpha()]


def _is_whole_chinese_word(text: str, start: int, end: int) -> bool:
    """Not so the 权利 of 人权利益."""
    from csc_core.chinese.tables.words import word_spans  # its tables are of no use to English text

    first = max(start - REACH, 0)
    words = word_spans(text[first : end + REACH])
    return not any(a < cut - first < b for a, b in words for cut in (start, end))


def _is_code_or_mention(text: str, start: int, end: int) -> bool:
    """Whether the word is part of code, as in `.then(`, or quoted to be talked about."""
    before = text[max(start - 3, 0) : start]
    quoted = before.endswith(tuple(_QUOTES)) and _QUOTE_AFTER.match(text, end)
    return bool(quoted or _CODE_BEFORE.search(before) or _CODE_AFTER.match(text, end))


def _is_name(window: Sequence[str]) -> bool:
    """Whether the member has capitals that neither its place nor a heading explains."""
    token, previous = window[REACH], window[REACH - 1]
    if token == token.lower() or token == "I":
        return False
    others = _neighbours(window, REACH)
    if token.isupper():
        return any(other != other.upper() for other in others)
    if not previous[:1].isalnum() and previous not in (",", CODE):
        return False
    return len(others) < 3 or any(other.islower() and len(other) > 3 for other in others)
