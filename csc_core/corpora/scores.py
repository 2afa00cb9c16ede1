"""Scores of a checker's output against written/correct pairs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


@dataclass(frozen=True, slots=True)
class Scores:
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return f1(self.precision, self.recall)


@dataclass(frozen=True, slots=True)
class SentenceScores(Scores):
    """Strict: a hit is a wrong sentence that comes out equal to its target.

    Precision is over all changed sentences, and recall over all wrong ones.
    """

    false_positive_rate: float  # the share of clean sentences that were changed


def sentence_scores(rows: Iterable[tuple[str, str, str]]) -> SentenceScores:
    """Score rows of the written text, the correct text and the checker's output."""
    hits = changed = wrong = clean = alarms = 0
    for written, correct, output in rows:
        changed += output != written
        wrong += written != correct
        hits += written != correct == output
        clean += written == correct
        alarms += written == correct != output
    return SentenceScores(hits / max(changed, 1), hits / max(wrong, 1), alarms / max(clean, 1))


class CharacterScores(NamedTuple):
    """The pointer-network paper's. Both recalls are over the wrong characters."""

    detection: Scores  # precision is over the changed characters
    correction: Scores  # and here over the rightly detected ones


Changes = Mapping[float, str | None]
"""What goes at a character's offset, or halfway between two. None flags it with no suggestion."""


def character_scores(rows: Iterable[tuple[Changes, Changes]]) -> CharacterScores:
    """Score rows of the changes that a sentence needs and those made. Clean ones do not count."""
    wrong = changed = detected = corrected = 0
    for needed, made in rows:
        if needed:
            wrong += len(needed)
            changed += len(made)
            detected += len(needed.keys() & made.keys())
            corrected += len(needed.items() & made.items())
    return CharacterScores(
        Scores(detected / max(changed, 1), detected / max(wrong, 1)),
        Scores(corrected / max(detected, 1), corrected / max(wrong, 1)),
    )
