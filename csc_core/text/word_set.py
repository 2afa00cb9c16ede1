"""Finding a user's words in prose."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from csc_core.text.characters import INVISIBLE

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_APOSTROPHES = str.maketrans("’", "'")


class WordSet:
    """Words to look for, at a cost that does not grow with their number.

    A word in lower case matches in any case; one with capitals matches as written or all in
    capitals. In scripts that space their words, only whole words match. Zero-width characters
    do not count, in the text or in a word.
    """

    def __init__(self, words: Iterable[str]) -> None:
        self._spellings: dict[str, list[str]] = defaultdict(list)
        lengths: dict[str, set[int]] = defaultdict(set)
        for word in words:
            if visible := _visible(word):
                self._spellings[_key(visible)].append(word)
                for initial in {visible[0], visible[0].upper()[0]}:
                    lengths[initial].add(len(visible))
        self._lengths = {initial: sorted(sizes)[::-1] for initial, sizes in lengths.items()}
        self._initial = re.compile(f"[{re.escape(''.join(lengths))}]" if lengths else "(?!)")
        self._longest = max((sizes[0] for sizes in self._lengths.values()), default=0)

    def occurrences(self, text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
        """Yield the span and word of all that overlap [start, end), leftmost and longest first."""
        reach = 2 * self._longest + 2
        low, high = max(start - reach, 0), min(end + reach, len(text))
        if not _INVISIBLE.search(text, low, high):
            yield from self._visible_occurrences(text, start, end)
            return
        offsets = [i for i in range(low, high) if not _INVISIBLE.match(text, i)]
        visible = _INVISIBLE.sub("", text[low:high])
        span = bisect_left(offsets, start), bisect_left(offsets, end)
        for first, last, word in self._visible_occurrences(visible, *span):
            yield offsets[first], offsets[last - 1] + 1, word

    def _visible_occurrences(
        self, text: str, start: int, end: int
    ) -> Iterator[tuple[int, int, str]]:
        for initial in self._initial.finditer(text, max(start - self._longest, 0), end):
            first = initial.start()
            if _inside_word(text, first):
                continue
            for length in self._lengths[initial[0]]:
                last = first + length
                if start < last <= len(text) and not _inside_word(text, last):
                    word = self._word_for(text[first:last])
                    if word is not None:
                        yield first, last, word

    def _word_for(self, written: str) -> str | None:
        spellings = self._spellings.get(_key(written), [])
        if written in spellings:
            return written
        for word in spellings:
            plain = _visible(word).translate(_APOSTROPHES)
            if word.islower() or written.translate(_APOSTROPHES) in (plain, plain.upper()):
                return word
        return None


def _visible(word: str) -> str:
    return _INVISIBLE.sub("", word).strip()


def _key(word: str) -> str:
    return word.lower().translate(_APOSTROPHES)


def _inside_word(text: str, offset: int) -> bool:
    """Whether `offset` parts two letters or digits of a script that spaces its words."""
    return 0 < offset < len(text) and all(
        character.isalnum() and unicodedata.east_asian_width(character) != "W"
        for character in text[offset - 1 : offset + 1]
    )
