"""Text as tokens: words, marks, single Han characters, and the members of confusion sets."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from csc_core.text.characters import HAN, HAN_CHARACTER, ZERO_WIDTH

Ids = NDArray[np.int32]
Members = tuple[str, ...]

REACH = 10  # tokens seen on each side
EDGE = 0  # the id of everything beyond a sentence
APOSTROPHES = "'’‘ʼ＇´"
# Zero-width characters, but for the joiners where they are spelling: in Arabic and Indic scripts.
INVISIBLE = re.compile(f"[{ZERO_WIDTH}](?<![\u0600-\u0dff][\u200c\u200d])")

_LETTER = rf"(?:[^\W{HAN}]|[\u0300-\u036f\u064b-\u0652\u00ad])"
_JOINER = rf"(?:[{APOSTROPHES}.\-\u2010\u2011/@\\=]|::|://|->)"
_ABBREVIATION = r"(?:e\.g|i\.e|mrs?|dr|vs|cf)\."
_WORD = rf"{_LETTER}+(?:{_JOINER}{_LETTER}+)*"
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys("“”„«»「」", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | {"—": "--", "–": "--", "\u00ad": ""}
)
_SENTENCE_ENDS = frozenset(".!?。")


def fold(token: str) -> str:
    """One spelling for all letter cases, widths and apostrophes."""
    if len(token) == 1 and "\u4e00" <= token <= "\u9fff":  # most tokens of a Chinese text
        return token
    if not token.isascii():
        token = unicodedata.normalize("NFKC", token.translate(_PLAIN_MARKS))
    return " ".join(token.lower().split())


def visible(text: str) -> str:
    return INVISIBLE.sub("", text)


def is_chinese(members: Members) -> bool:
    return any(map(HAN_CHARACTER.search, members))


class Tokeniser:
    """Keeps each of `members` as one token, be it a phrase or several Han characters."""

    def __init__(self, members: Iterable[str] = ()) -> None:
        long = (m for m in members if len(m) > 1 and not _is_one_word(m))
        phrases = map(_phrase_pattern, sorted(long, key=len, reverse=True))
        spelt = "|".join([*phrases, _ABBREVIATION])
        self._token = re.compile(rf"(?i:{spelt})|{_WORD}|--+|[^\s{ZERO_WIDTH}]")

    def tokens(self, text: str) -> list[str]:
        return self._token.findall(text)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        return (match.span() for match in self._token.finditer(text))


def _is_one_word(member: str) -> bool:
    """Plain English is told without `_WORD`, whose ranges of Han take long to compile."""
    return bool(re.fullmatch("[a-z]+(?:'[a-z]+)?", member) or re.fullmatch(_WORD, member))


def _phrase_pattern(member: str) -> str:
    pattern = r"\s+".join(map(re.escape, member.split())).replace("'", f"[{APOSTROPHES}]")
    return pattern if HAN_CHARACTER.match(member[-1]) else rf"{pattern}(?!{_JOINER}?{_LETTER})"


class Stream:
    """Passages in one array of ids into `tokens`, with an EDGE around each."""

    def __init__(self, passages: Iterable[Sequence[str]]) -> None:
        id_of = defaultdict[str, int](count(EDGE + 1).__next__, {"": EDGE})
        ids = [EDGE]
        starts = []
        for passage in passages:
            starts.append(len(ids))
            ids.extend(map(id_of.__getitem__, passage))
            ids.append(EDGE)
        self.ids: Ids = np.array(ids, np.int32)
        self.starts: Ids = np.array(starts, np.int32)
        self.tokens = list(id_of)
        folded = list(map(fold, self.tokens))
        self._ends = np.array([not word or word in _SENTENCE_ENDS for word in folded])
        self._spellings = defaultdict[str, list[int]](list)
        for token_id, word in enumerate(folded):
            self._spellings[word].append(token_id)

    def holds_any(self, members: Members) -> bool:
        return any(map(self._spellings.__contains__, members))

    def occurrences(self, members: Members) -> tuple[Ids, Ids]:
        """The positions of a set's folded members, and which member stands at each."""
        member_of = np.full(len(self.tokens), -1, np.int8)
        for number, member in enumerate(members):
            member_of[self._spellings.get(member, [])] = number
        written = member_of[self.ids]
        positions = np.flatnonzero(written >= 0).astype(np.int32)
        return positions, written[positions].astype(np.int32)

    def passage_of(self, positions: Ids) -> Ids:
        return (np.searchsorted(self.starts, positions, "right") - 1).astype(np.int32)

    def windows(self, positions: Ids) -> Ids:
        """The ids around each position, within its sentence: (positions, 2 * REACH + 1)."""
        windows: Ids = self.ids.take(positions[:, None] + np.arange(-REACH, REACH + 1), mode="clip")
        before, after = windows[:, REACH - 1 :: -1], windows[:, REACH + 1 :]
        before[np.logical_or.accumulate(self._ends[before], 1)] = EDGE
        after[:, 1:][np.logical_or.accumulate(self._ends[after[:, :-1]], 1)] = EDGE
        return windows
