"""Scores of a checker's output against written/correct pairs."""

from collections.abc import Iterable
from dataclasses import dataclass


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


@dataclass(frozen=True, slots=True)
class SentenceScores:
    """Strict: a hit is a wrong sentence that comes out equal to its target. All are shares."""

    precision: float  # over all changed sentences
    recall: float  # over all wrong sentences
    false_positive_rate: float  # the clean sentences that were changed

    @property
    def f1(self) -> float:
        return f1(self.precision, self.recall)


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
