"""Finding a place in a text again after edits: by digests of its sentence, not by its line."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from hashlib import blake2s
from operator import attrgetter
from typing import NamedTuple

# Baselines hold these digests, so how they are made is part of that file's format.
_REACH, _LETTERS = 400, 40  # characters looked at on each side, and letters kept of them
_STOP = r"[。！？；!?|]|\.\s"
_STOP_OR_LINE_END = re.compile(rf"{_STOP}|[\r\n#]|//")
_STOP_OR_BLANK_LINE = re.compile(rf"{_STOP}|\n[ \t\r]*\n|\r[ \t]*\r")
_NO_LETTER = re.compile(r"[\W_]+")


class Place(NamedTuple):
    """Only letters and digits count, so markup, indentation and line ends may change."""

    sentence: str  # as far as it stands on this line
    unwrapped: str  # across lines, which finds it in a paragraph that was filled again
    before: str  # these two tell copies of a sentence apart
    after: str
    copy: str  # how many earlier places are alike in all of the above


_LIKENESSES = (  # the closest first
    attrgetter(*Place._fields),
    attrgetter("sentence", "before", "after"),
    attrgetter("sentence", "before"),
    attrgetter("sentence", "after"),
    attrgetter("sentence"),
    attrgetter("unwrapped"),
)


def places_of(words: str, text: str) -> dict[int, Place]:
    """Each place where `words` stand, by its offset."""
    places, copies = {}, Counter[tuple[str, ...]]()
    for start in _occurrences(words, text):
        end = start + len(words)
        left, right = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
        (*_, head), (tail, *_) = _STOP_OR_LINE_END.split(left), _STOP_OR_LINE_END.split(right)
        digests = (
            _digest(head, tail, 6),
            _digest(_STOP_OR_BLANK_LINE.split(left)[-1], _STOP_OR_BLANK_LINE.split(right)[0], 6),
            _digest(left[: len(left) - len(head)], "", 2),
            _digest("", right[len(tail) :], 2),
        )
        places[start] = Place(*digests, str(copies[digests]))
        copies[digests] += 1
    return places


def find_again(earlier: Iterable[Place], now: dict[int, Place]) -> dict[Place, int]:
    """The offset of each earlier place that is still there. No two get the same one."""
    found: dict[Place, int] = {}
    sought, free = sorted(earlier), dict(now)
    for likeness in _LIKENESSES:
        alike = defaultdict[object, deque[int]](deque)
        for offset, place in free.items():
            alike[likeness(place)].append(offset)
        for place in sought:
            if place not in found and (offsets := alike.get(likeness(place))):
                found[place] = offsets.popleft()
                del free[found[place]]
    return found


def _occurrences(words: str, text: str) -> Iterator[int]:
    start = -1
    while (start := text.find(words, start + 1)) >= 0:
        yield start


def _digest(left: str, right: str, size: int) -> str:
    left = _NO_LETTER.sub("", left).lstrip("0123456789")  # a list may be numbered anew
    letters = f"{left[-_LETTERS:]} {_NO_LETTER.sub('', right)[:_LETTERS]}"
    return blake2s(letters.encode(), digest_size=size).hexdigest()
