"""A change to a sentence."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

MOST_REMOVED, MOST_NEW = 4, 2  # symbols, in an edit that a model proposes


class Edit(NamedTuple):
    """Put `new` in the place of [start, end); an insertion has start == end."""

    start: int
    end: int
    new: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]

    def collides(self, other: "Edit") -> bool:
        """Whether the two are too close to be mends of two different errors."""
        apart = 1 if self.growth == other.growth == 0 else 2
        return self.start < other.end + apart and other.start < self.end + apart

    @property
    def growth(self) -> int:
        return len(self.new) - (self.end - self.start)


Edits = Sequence[tuple[str, Edit]]  # each with its sentence
Hints = dict[str, tuple[Edit, ...]]  # by sentence, edits to examine whatever the network thinks


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    for edit in sorted(edits, reverse=True):
        text = edit.apply(text)
    return text


def edits_between(written: str, correct: str) -> list[Edit]:
    if len(written) != len(correct):
        changes = SequenceMatcher(None, written, correct, autojunk=False).get_opcodes()
        return [Edit(i, j, correct[m:n]) for tag, i, j, m, n in changes if tag != "equal"]
    runs = groupby(range(len(written)), lambda i: written[i] != correct[i])
    spans = [list(run) for differs, run in runs if differs]
    return [Edit(run[0], run[-1] + 1, correct[run[0] : run[-1] + 1]) for run in spans]


class Scored(NamedTuple):
    confidence: float
    edit: Edit


def choose(scored: Iterable[Scored], threshold: float) -> list[Scored]:
    """The most confident edits that can all be made, in reading order."""
    chosen: list[Scored] = []
    for one in sorted(scored, reverse=True):
        if one.confidence >= threshold and not any(one.edit.collides(c.edit) for c in chosen):
            chosen.append(one)
    return sorted(chosen, key=lambda one: one.edit)
