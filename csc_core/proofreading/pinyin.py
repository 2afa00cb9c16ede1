"""Pinyin that an input method left among Chinese characters: 我们de产品."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from csc_core.chinese.tables.confusion import confusion_sets
from csc_core.chinese.tables.lexicon import LONGEST_WORD, lexicon
from csc_core.chinese.text.edit import Edit
from csc_core.chinese.text.symbols import alphabet, grams
from csc_core.proofreading.counted import Guess
from csc_core.proofreading.script_tables import CHARACTERS
from csc_core.proofreading.sounds import words_like
from csc_core.proofreading.whole import BREAK
from csc_core.text.characters import HAN

TERMS = CHARACTERS.with_name("not_pinyin.txt")  # terms that look like pinyin: name, ping

_EDGE = f"[{HAN}，。！？；{BREAK}]"
_LETTERS = re.compile(f"[a-z](?<={_EDGE}.)[a-z]{{1,23}}(?={_EDGE})")
_MOST_USES = 2  # in a document; more make it a name
_CHOICES = 8  # of the characters with one reading
_WORD_GAIN, _CHARACTER_GAIN, _TERM_GAIN = 3.5, 7, 13


@cache
def _syllables() -> dict[str, int]:
    own = enumerate(confusion_sets().syllables)
    return {syllable: i for i, syllable in own if len(syllable) > 1 and syllable != "ng"}


@cache
def _terms() -> frozenset[str]:
    return frozenset(TERMS.read_text("utf-8").split())


def _spellings(letters: str, most: int = LONGEST_WORD) -> Iterator[list[int]]:
    """Each way to read the letters as up to `most` syllables."""
    if not letters:
        yield []
    elif most:
        for size in range(2, min(len(letters), len("zhuang")) + 1):
            if first := _syllables().get(letters[:size]):
                yield from ([first, *rest] for rest in _spellings(letters[size:], most - 1))


def _written_as(syllables: list[int]) -> list[str]:
    readings = confusion_sets().readings
    if len(syllables) == 1:
        return list(alphabet().decode(np.flatnonzero(readings[:, 0] == syllables)[:_CHOICES]))
    words = words_like(np.array(syllables), len(syllables))[1]
    exact = (readings[words] == np.array(syllables)[:, None]).any(-1).all(-1)
    names = lexicon().name_kinds[lexicon().find(grams(words, len(syllables))[:, 0])] > 0
    return list(map(alphabet().decode, words[exact & ~names]))  # not 张三 for zhangsan


def words_spelt(letters: str) -> list[str]:
    """The words and common characters whose pinyin this is."""
    return sorted({word for spelling in _spellings(letters) for word in _written_as(spelling)})


def leftover_pinyin(document: str) -> Iterator[Guess]:
    for match in _LETTERS.finditer(document):
        letters, (start, end) = match[0], match.span()
        words = words_spelt(letters)
        if words and _uses(document, letters) <= _MOST_USES:
            for word in words:
                least = _CHARACTER_GAIN if len(word) == 1 else _WORD_GAIN
                yield Guess(Edit(start, end, word), _TERM_GAIN if letters in _terms() else least)


def _uses(document: str, letters: str) -> int:
    return len(re.findall(f"(?i)(?<![a-z]){letters}(?![a-z])", document))
