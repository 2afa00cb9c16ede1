"""The `character` rule: look-alikes of the real character, and zero-width spaces in words."""

import re
from collections.abc import Iterator

from csc_core.chinese.tables.words import word_spans
from csc_core.finding import Finding, Rule
from csc_core.proofreading.whole import WholeChecker, sentence_around
from csc_core.text.characters import HAN, HAN_CHARACTER, STAND_INS, real_characters

_SPACES = "\u200b\u200c\u200d\ufeff"  # a word joiner or a direction mark is there on purpose
_STAND_IN = re.compile(f"[{STAND_INS}]")
_ZERO_WIDTH = re.compile(f"[{_SPACES}]+")
_IDEOGRAPH = re.compile(f"[{HAN}{STAND_INS}]")
_LATIN_PARTED = re.compile("(?<![A-Za-z\u200b])[A-Za-z]+[\u200b\ufeff]+[a-z]+(?![A-Za-z\u200b])")
_CONTEXT = 12  # characters on each side that settle where words end

_OF_CHARACTERS = re.compile(
    "部首|偏旁|字旁|字[头頭]|字底|[异異][体體]字|[兼相]容(?:表意|[汉漢]字|字)|U\\+[2F]"
)
_QUOTED = re.compile("[“‘「『\"'].[”’」』\"']")
_KANA_OR_HANGUL = re.compile("[\u3041-\u30fa\uac00-\ud7a3]")
_OF_BOPOMOFO = re.compile("[\u3105-\u3126\u3128\u3129ˊˇˋ˙]|注音|[韻韵介]母|介音")
_NUMERAL = "0-9０-９一二三四五六七八九十"
_OF_RATIOS = re.compile(f"比[例值率为為是]|[之配]比|[=＝]|[{_NUMERAL}] ?∶ ?[{_NUMERAL}]")


class StandInChecker(WholeChecker):
    def find(self, document: str) -> Iterator[Finding]:
        yield from _parted_words(document)
        matches = list(_STAND_IN.finditer(document))
        on_characters = bool(matches and _OF_CHARACTERS.search(document))
        for match in matches:
            real = real_characters().get(ord(match[0]))
            if real and not _is_meant(document, match.start(), on_characters):
                yield Finding(*match.span(), Rule.CHARACTER, 1.0, (real,))


def _is_meant(document: str, at: int, on_characters: bool) -> bool:
    """Whether the writer wants this very character. `on_characters`: the document treats them."""
    character = document[at]
    before, after = sentence_around(document, at, at + 1)
    sentence = before + character + after
    if _QUOTED.match(document, at - 1):
        return True
    if character == "\N{RATIO}":
        return not _IDEOGRAPH.match(before[-1:]) or bool(_OF_RATIOS.search(sentence))
    in_word = _IDEOGRAPH.search(before[-1:] + after[:1])
    if character == "\N{BOPOMOFO LETTER I}":
        return not in_word or bool(_OF_BOPOMOFO.search(sentence))
    if on_characters and (
        not in_word or after.startswith(("部", "旁")) or _OF_CHARACTERS.search(sentence)
    ):
        return True
    # Japanese names and Korean readings are what the compatibility ideographs were made for.
    return bool(HAN_CHARACTER.match(character) and _KANA_OR_HANGUL.search(sentence))


def _parted_words(document: str) -> Iterator[Finding]:
    """Between words a zero-width space may be a place to break the line, and so is left alone."""
    done = 0
    for space in _ZERO_WIDTH.finditer(document):
        if space.start() >= done and (span := _word_around(document, *space.span())):
            start, done = span
            word = _ZERO_WIDTH.sub("", document[start:done]).translate(real_characters())
            yield Finding(start, done, Rule.CHARACTER, 1.0, (word,))


def _word_around(document: str, start: int, end: int) -> tuple[int, int] | None:
    low, high = max(start - _CONTEXT, 0), min(end + _CONTEXT, len(document))
    if not (_IDEOGRAPH.match(document, start - 1) and _IDEOGRAPH.match(document, end)):
        for word in _LATIN_PARTED.finditer(document, low, high):
            if low < word.start() < start < word.end() < high:
                return word.span() if HAN_CHARACTER.search(document, low, high) else None
        return None
    offsets = [at for at in range(low, high) if document[at] not in _SPACES]
    visible = _ZERO_WIDTH.sub("", document[low:high]).translate(real_characters())
    words = ((offsets[first], offsets[last - 1] + 1) for first, last in word_spans(visible))
    return next((word for word in words if word[0] < start < word[1]), None)
