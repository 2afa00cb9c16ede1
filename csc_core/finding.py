"""What a checker finds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol


class Rule(StrEnum):
    SOUND = "sound"
    SHAPE = "shape"
    PARTICLE = "particle"
    PRONOUN = "pronoun"
    MISSING = "missing"
    EXTRA = "extra"
    ORDER = "order"
    WORD = "word"
    CONFUSABLE = "confusable"
    TERM = "term"
    SPELLING = "spelling"


@dataclass(frozen=True, slots=True)
class Finding:
    """A suspected typo covering [start, end), in code points; never empty."""

    start: int
    end: int
    rule: Rule
    confidence: float
    suggestions: tuple[str, ...]  # best first; each replaces exactly [start, end)
    evidence: tuple[str, ...] = ()  # the nearby words that decided it, where a checker can tell


Progress = Callable[[int, int], None]
"""Told the work done and the work in all, between batches. It may raise to abandon the check."""


class Checker(Protocol):
    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        """Check the passages of one document. Return one list per text, with offsets into it."""
        ...
