"""Finding the words of a list that are easily taken for each other."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

from csc_core.chinese.tables.confusion import CLOSE_SHAPE, Sound, confusion_sets
from csc_core.chinese.tables.readings import reading
from csc_core.chinese.text.script import to_simplified
from csc_core.chinese.text.symbols import alphabet
from csc_core.confusables.sets import MOST_MEMBERS
from csc_core.confusables.tokens import Members, fold
from csc_core.text.characters import HAN_CHARACTER

HOMOPHONES = Path(__file__).parent.parent / "data" / "english" / "homophones.txt"
_NO_TONES = dict.fromkeys(map(ord, "\u0304\u0301\u030c\u0300"))


def sounding_alike(words: Iterable[str]) -> Iterator[Members]:
    """Chinese words of the same pinyin, tones aside, and English homophones; largest sets first."""
    spellings = _spellings(words)
    for group in sorted(_groups(spellings, _sounds), key=len, reverse=True):
        yield tuple(spellings[word] for word in group[:MOST_MEMBERS])


def one_edit_apart(words: Iterable[str]) -> Iterator[Members]:
    """Pairs that differ by a changed, added or swapped letter, other than a plural's s.

    Most Chinese words share a character with hundreds of others, so theirs must be swapped, or
    changed for one of like sound or shape.
    """
    spellings = _spellings(word for word in words if len(word) > 1)
    order = {word: number for number, word in enumerate(spellings)}
    pairs = [pair for group in _groups(spellings, _blanked) for pair in _likely_changes(group)]
    pairs += [(word, other) for word in spellings for other in _slips(word) if other in spellings]
    listed = list(spellings.values())
    for first, second in sorted({tuple(sorted((order[a], order[b]))) for a, b in pairs if a != b}):
        yield listed[first], listed[second]


def _spellings(words: Iterable[str]) -> dict[str, str]:
    """Each folded word, as the list first writes it."""
    spellings: dict[str, str] = {}
    for word in words:
        spellings.setdefault(fold(word), word)
    return spellings


def _groups(words: Iterable[str], keys: Callable[[str], Iterable[object]]) -> list[list[str]]:
    groups = defaultdict[object, list[str]](list)
    for word in words:
        for key in keys(word):
            groups[key].append(word)
    return [group for group in groups.values() if len(group) > 1]


def _sounds(word: str) -> Sequence[object]:
    if not HAN_CHARACTER.search(word):
        return _homophone_lines().get(word, ())
    pinyin = unicodedata.normalize("NFD", reading(to_simplified(word)))
    return [pinyin.translate(_NO_TONES)] if len(pinyin.split()) == len(word) else []


@cache
def _homophone_lines() -> dict[str, list[int]]:
    lines = defaultdict[str, list[int]](list)
    for number, line in enumerate(HOMOPHONES.read_text("utf-8").splitlines()):
        for word in line.partition("#")[0].split():
            lines[word].append(number)
    return lines


def _blanked(word: str) -> list[tuple[str, str]]:
    return [(word[:at], word[at + 1 :]) for at in range(len(word))]


def _likely_changes(group: list[str]) -> Iterable[tuple[str, str]]:
    """The pairs worth proposing, of words that differ only at one place."""
    at = next(at for at, letter in enumerate(group[0]) if letter != group[1][at])
    changed = "".join(word[at] for word in group)
    if not HAN_CHARACTER.search(changed):
        return combinations(group, 2)
    ids = alphabet().encode("".join(map(to_simplified, changed)))
    written, meant = np.meshgrid(ids, ids, indexing="ij")
    tables = confusion_sets()
    alike = tables.sound(written, meant) >= Sound.FUZZY
    alike |= tables.shape(written, meant) >= CLOSE_SHAPE
    return [(group[a], group[b]) for a, b in np.argwhere(alike & (written != meant))]


def _slips(word: str) -> Iterator[str]:
    """The word with two neighbours swapped, or with a letter dropped."""
    for at in range(len(word) - 1):
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    if not HAN_CHARACTER.search(word):
        yield from (head + tail for head, tail in _blanked(word) if f"{head}s" != word)
