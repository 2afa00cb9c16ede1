"""Text as the models read it: one symbol for a Han character, a mark or a run of anything else."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from csc_core.text.characters import (
    HAN,
    HAN_CHARACTER,
    INVISIBLE,
    STAND_INS,
    VARIATION_SELECTORS,
    real_characters,
)

TABLES = Path(__file__).parents[2] / "data" / "chinese"

Ids = NDArray[np.int64]

LATIN, NUMBER, OTHER = "A", "0", "?"
_SPECIAL = "\x00\x01\x02\x03" + OTHER + LATIN + NUMBER
MARKS = '，。、；：？！"（）《》-…·/%~'
NON_HAN = _SPECIAL + MARKS
PAD, START, END, MASK, UNKNOWN = range(5)
FIRST_HAN = len(NON_HAN)
ID_BITS = 13  # so that four ids make one 64-bit key

PARTICLES, PRONOUNS = "的地得", "他她它"

_FORMS = {
    "，": ",﹐",
    "。": ".．｡",
    "、": "､",
    "；": ";﹔",
    "：": ":﹕︰",
    "？": "?",
    "！": "!",
    '"': "“”‘’'「」『』＂＇｢｣",
    "（": "([{［【〔｛",
    "）": ")]}］】〕｝",
    "《": "〈",
    "》": "〉",
    "-": "—–―－─",
    "…": "⋯",
    "·": "•・‧･",
    "/": "／|｜",
    "%": "％",
    "~": "～〜",
}
_MARK_OF = {form: mark for mark, forms in _FORMS.items() for form in mark + forms}
_DIGIT = "0-9０-９"
_WORD = f"A-Za-zＡ-Ｚａ-ｚ\u00c0-\u024f\u0370-\u052f\ufffc{_DIGIT}"
_STAND_IN = re.compile(f"[{STAND_INS}]")
_NOT_HAN = re.compile(
    rf"(?P<run>[{_WORD}]+(?:[ _.．:/@#&=+*'-]{{1,3}}[{_WORD}]+)*)"
    rf"|(?P<invisible>[{INVISIBLE}{VARIATION_SELECTORS}]+)"
    rf"|(?P<pause>(?<=[{HAN}])\s+(?=[{HAN}]))"
    r"|(?P<space>\s+)"
    r"|(?P<dots>\.{2,}|。{2,})"
    rf"|(?P<mark>[^{HAN}])(?P=mark)*"
)
_NUMERIC = re.compile(rf"[{_DIGIT}.．:/ -]+")


def fold(text: str) -> tuple[str, list[int]]:
    """Return the symbols of `text`, and for each the offset of its first character."""
    if _STAND_IN.search(text):
        text = text.translate(real_characters())
    pieces: list[str] = []
    offsets: list[int] = []
    done = 0
    for match in _NOT_HAN.finditer(text):
        start, kind = match.start(), match.lastgroup
        pieces.append(text[done:start])
        offsets.extend(range(done, start))
        done = match.end()
        if kind == "run":
            pieces.append(NUMBER if _NUMERIC.fullmatch(match[0]) else LATIN)
        elif kind == "mark":
            pieces.append(_MARK_OF.get(text[start], OTHER))
        elif kind == "pause":  # subtitles and chat put a space where prose has a comma
            pieces.append("，")
        elif kind == "dots":
            pieces.append("…")
        else:
            continue
        offsets.append(start)
    pieces.append(text[done:])
    offsets.extend(range(done, len(text)))
    return "".join(pieces), offsets


MAX_SENTENCE = 126  # symbols; attention costs the square of this
_SENTENCE = re.compile(r'[^。？！]+[。？！]*["）》]*')


def sentence_spans(symbols: str) -> list[tuple[int, int]]:
    """Cut symbols into sentences that hold Han characters, long ones again at a pause."""
    spans = []
    for match in _SENTENCE.finditer(symbols):
        start, end = match.span()
        while end - start > MAX_SENTENCE:
            limit = start + min(MAX_SENTENCE, (end - start) * 2 // 3)
            pause = max(symbols.rfind(mark, start + 24, limit) for mark in "；，：")
            cut = pause + 1 if pause >= 0 else limit
            spans.append((start, cut))
            start = cut
        spans.append((start, end))
    return [span for span in spans if HAN_CHARACTER.search(symbols, *span)]


class Alphabet:
    """The symbols that the models know. Ids from FIRST_HAN on are Han, the commonest first."""

    def __init__(self, han: str) -> None:
        self.symbols = NON_HAN + han
        self.ids = {symbol: i for i, symbol in enumerate(self.symbols)}
        self._by_code_point = np.full(0x110000, UNKNOWN, np.int16)
        self._by_code_point[[ord(s) for s in self.symbols]] = np.arange(len(self.symbols))

    def __len__(self) -> int:
        return len(self.symbols)

    def encode(self, symbols: str) -> Ids:
        code_points = np.frombuffer(symbols.encode("utf-32-le"), np.uint32)
        return self._by_code_point[code_points].astype(np.int64)

    def encode_sentences(self, sentences: Sequence[str]) -> Ids:
        """Encode sentences in one stream, each between START and END."""
        return self.encode("".join(f"\x01{sentence}\x02" for sentence in sentences))

    def encode_rows(self, sentences: Sequence[str]) -> Ids:
        """Rows of START, a sentence, END and padding."""
        lengths = np.array([len(sentence) + 2 for sentence in sentences])
        ids = np.full((len(sentences), lengths.max()), PAD)
        ids[np.arange(ids.shape[1]) < lengths[:, None]] = self.encode_sentences(sentences)
        return ids

    def decode(self, ids: Sequence[int] | Ids) -> str:
        return "".join(self.symbols[i] for i in ids)


@cache
def alphabet() -> Alphabet:
    return Alphabet((TABLES / "alphabet.txt").read_text(encoding="utf-8").strip())


def grams(ids: Ids, order: int) -> Ids:
    """Pack each run of `order` ids along the last axis into one key."""
    count = ids.shape[-1] - order + 1
    keys = ids[..., :count]
    for i in range(1, order):
        keys = keys << ID_BITS | ids[..., i : count + i]
    return keys
