"""A user's Chinese words typed with a wrong character of the same sound, as 肖炎 for 萧炎."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.tables.lexicon import LONGEST_WORD, lexicon
from csc_core.chinese.tables.ngrams import ORDER, NGrams, shipped_counts
from csc_core.chinese.tables.readings import reading
from csc_core.chinese.tables.words import word_spans
from csc_core.chinese.text.script import to_simplified
from csc_core.chinese.text.symbols import alphabet, grams
from csc_core.proofreading.whole import sentence_around
from csc_core.text.characters import HAN

_WORD = re.compile(f"[{HAN}]{{2,8}}")
_TONE = re.compile("[\u0300\u0301\u0304\u030c]")
_SEEN = 3  # times in the corpus, from which characters side by side are ordinary Chinese
_COMMON = 9.5  # the log count from which a character is a word of its own, as 小 or 也 is
_FAMILIAR = "小老阿"  # before part of a name they make a nickname


@cache
def _syllable(code_point: int) -> int:
    """A number for a character's reading, whatever its tone."""
    said = _TONE.sub("", unicodedata.normalize("NFD", reading(chr(code_point))))
    return int.from_bytes(said.encode()[:7]) or code_point


def _sounds(text: str) -> NDArray[np.int64]:
    code_points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    distinct, places = np.unique(code_points, return_inverse=True)
    return np.array(list(map(_syllable, distinct.tolist())), np.int64)[places]


def _hashes(sounds: NDArray[np.int64], size: int) -> NDArray[np.int64]:
    """One for each run of `size` sounds."""
    count = max(len(sounds) - size + 1, 0)
    hashes = sounds[:count]
    for i in range(1, size):
        hashes = hashes * 0x2545F4914F6CDD1D + sounds[i : i + count]
    return hashes


class Homophones:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = frozenset(filter(_WORD.fullmatch, words))
        by_size = defaultdict[int, list[str]](list)
        for word in sorted(self._words):
            by_size[len(word)].append(word)
        self._by_sound = defaultdict[int, list[str]](list)
        self._hashes = {}
        for size, group in by_size.items():
            hashes = _hashes(_sounds("".join(group)), size)[::size]
            self._hashes[size] = np.sort(hashes)
            for key, word in zip(hashes.tolist(), group, strict=True):
                self._by_sound[key].append(word)

    def misspelt_in(self, document: str) -> Iterator[tuple[int, int, str]]:
        """Yield each span that misspells a word, and the word."""
        found = list(self._near_misses(document)) if self._words else []
        uses = Counter(document[start:end] for start, end, _ in found)
        rare = {
            written
            for written, word in {(document[start:end], word) for start, end, word in found}
            if _is_slip(written, word, uses[written], document.count(word))
            and _is_unknown(written, word)
        }
        for start, end, word in found:
            if document[start:end] in rare and _stands_apart(document, start, end):
                yield start, end, word

    def _near_misses(self, document: str) -> Iterator[tuple[int, int, str]]:
        sounds = _sounds(document)
        for size, known in self._hashes.items():
            hashes = _hashes(sounds, size)
            nearest = known.take(np.searchsorted(known, hashes), mode="clip")
            for start in np.flatnonzero(nearest == hashes).tolist():
                written = document[start : start + size]
                if written not in self._words:
                    words = self._by_sound[int(hashes[start])]
                    near = [word for word in words if sum(map(str.__ne__, word, written)) == 1]
                    if len(near) == 1:
                        yield start, start + size, near[0]


def _is_slip(written: str, word: str, misspelt: int, right: int) -> bool:
    """Whether so many misspellings are slips, beside so many uses of the word itself.

    A form that the document prefers is somebody or something else. So is what merely sounds like
    a short word that the document does not use, if that is an ordinary word, or a name with the
    same surname.
    """
    if not right:
        is_relative = len(word) == 2 and written[0] == word[0]
        return misspelt <= 2 and (len(word) > 3 or not (is_relative or _log_count(word)))
    return misspelt <= 2 or right >= 2 * misspelt


def _is_unknown(written: str, word: str) -> bool:
    """Whether the form is neither ordinary Chinese, nor a nickname, nor the word's other script."""
    simplified = to_simplified(written)
    if simplified == to_simplified(word) or (written[0] in _FAMILIAR and written[0] != word[0]):
        return False
    counts = NGrams([shipped_counts()]).counts_in(alphabet().encode(simplified)[None])
    if counts[min(len(word), ORDER) - 1].min() >= _SEEN or _log_count(written):
        return False
    (wrong,) = (mine for mine, right in zip(written, word, strict=True) if mine != right)
    return (len(word) > 3 and wrong != written[-1]) or _log_count(wrong) < _COMMON


def _log_count(word: str) -> float:
    """0 for what the lexicon lacks."""
    if len(word) > LONGEST_WORD:
        return 0.0
    keys = grams(alphabet().encode(to_simplified(word)), len(word))
    return float(lexicon().log_counts[lexicon().find(keys)][0])


def _stands_apart(document: str, start: int, end: int) -> bool:
    """Whether no word reaches into the span from outside."""
    before, after = sentence_around(document, start, end, reach=8)
    edges = len(before), len(before) + end - start
    words = word_spans(before + document[start:end] + after)
    return not any(first < edge < last for first, last in words for edge in edges)
