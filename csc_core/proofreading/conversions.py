"""Wrong conversions: a word with the wrong one of several characters, as in 頭發 or 随著."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from csc_core.chinese.tables.lexicon import LONGEST_WORD, lexicon
from csc_core.chinese.tables.words import cuts_a_word, log_count
from csc_core.chinese.text.script import convert, to_simplified
from csc_core.chinese.text.symbols import alphabet
from csc_core.proofreading.script_tables import WORDS, Characters, characters
from csc_core.text.characters import HAN

_REACH = 6  # characters on each side that settle where words end
_MARGIN = 3.0  # the log of how much likelier the wrong word must be than any reading as written
_EVERYDAY = 6.0  # the log count of a word that is likelier than a name

LEFTOVERS = {"於": "于", "著": "着", "乾": "干"}  # Simplified keeps them in a few words and names
_LEFTOVER = re.compile(f"[於乾]|著(?=[{HAN}])")  # at the end, 著 follows an author

Span = tuple[int, int]


class Conversions:
    def __init__(self, characters: Characters, words: Iterable[str]) -> None:
        self._characters = characters
        self._merged = re.compile(f"[{''.join({pair[0] for pair in characters.mix_ups})}]")
        self._forms: dict[str, list[str]] = defaultdict(list)
        for word in sorted(words):
            self._forms[characters.fold(word)].append(word)

    def forms(self, word: str) -> list[str]:
        return self._forms.get(self._characters.fold(word), [])

    def wrong_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The span of each, and what it should be, in Taiwan's forms."""
        folded, done = self._characters.fold(text), 0
        for at in (match.start() for match in self._merged.finditer(text)):
            if at < done:
                continue
            words = {
                (start, end): self._mends(text[start:end], forms, at - start)
                for start in range(max(at - LONGEST_WORD + 1, 0), at + 1)
                for end in range(max(at + 1, start + 2), min(start + LONGEST_WORD, len(text)) + 1)
                if (forms := self._forms.get(folded[start:end]))
            }
            if any(words.values()) and (found := _likeliest(text, at, words)):
                done = found[1]
                yield found

    def _mends(self, written: str, forms: list[str], at: int) -> list[str]:
        """`written` after each of its right forms; none if one allows the character `at`."""
        mix_ups = self._characters.mix_ups
        if any(written[at] + form[at] not in mix_ups for form in forms):
            return []
        return [
            "".join(
                new if old + new in mix_ups else old for old, new in zip(written, form, strict=True)
            )
            for form in forms
        ]


def _likeliest(text: str, at: int, words: dict[Span, list[str]]) -> tuple[int, int, str] | None:
    """The wrong word over `at`, unless the text reads nearly as well as written: 鏡頭|發現."""
    low = max(at - _REACH, 0)
    window = to_simplified(text[low : at + _REACH + 1])
    in_context = convert("s2tw", window)[at - low]
    # The forms of short words are the surer ones: 遊擊 is allowed, and with it 遊擊戰.
    allowed = [span for span, mends in words.items() if not mends]
    wrong = [(a, b) for a, b in words if not any(a <= c and d <= b for c, d in allowed)]
    rows = lexicon().words_in(alphabet().encode(window + " " * LONGEST_WORD)[None])
    known = {(a, b) for a, b in words if rows[b - a - 1][0, a - low]}
    free = lexicon().segmentation_scores(rows)[0, len(window)]
    for size in range(2, LONGEST_WORD + 1):
        for start in range(max(at - size + 1, 0), at + 1):
            holds = any(start <= a and b <= start + size for a, b in wrong)
            if words.get((start, start + size), holds):
                rows[size - 1][0, start - low] = 0
    margin = free - lexicon().segmentation_scores(rows)[0, len(window)]
    for start, end in sorted(wrong, key=lambda span: (span not in known, span[0] - span[1])):
        if (start, end) in known and margin < _MARGIN:
            continue
        for right in words[start, end]:
            if right[at - start] == in_context and not cuts_a_word(text, start, end, inner=False):
                return start, end, right
    return None


def leftover_words(text: str) -> Iterator[tuple[int, int, str]]:
    """In Simplified text, the span of each word such as 随著 or 关於, and what it should be."""
    for match in _LEFTOVER.finditer(text):
        low = max(match.start() - _REACH, 0)
        window, at = text[low : match.end() + _REACH], match.start() - low
        mended = window[:at] + LEFTOVERS[match[0]] + window[at + 1 :]
        start, end = _word_at(mended, at)
        if end - start > 1 and log_count(mended[start:end]) >= _EVERYDAY:
            first, last = _word_at(window, at)
            if start <= first and last <= end and _score(mended) > _score(window) + _MARGIN / 2:
                yield low + start, low + end, mended[start:end]


def _word_at(text: str, at: int) -> Span:
    return next(span for span in pairwise(lexicon().cut(alphabet().encode(text))) if at < span[1])


def _score(text: str) -> float:
    rows = lexicon().words_in(alphabet().encode(text + " " * LONGEST_WORD)[None])
    return float(lexicon().segmentation_scores(rows)[0, len(text)])


@cache
def conversions() -> Conversions:
    return Conversions(characters(), WORDS.read_text("utf-8").split())
