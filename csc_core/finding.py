"""What a checker finds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os.path import commonprefix
from typing import NamedTuple, Protocol

from csc_core.rules import Rule as Rule
from csc_core.rules import Severity


@dataclass(frozen=True, slots=True)
class Finding:
    """A suspected typo covering [start, end), in code points; never empty."""

    start: int
    end: int
    rule: Rule
    confidence: float
    suggestions: tuple[str, ...]  # best first; each replaces exactly [start, end)
    evidence: tuple[str, ...] = ()  # the nearby words that decided it, where a checker can tell
    severity: Severity = Severity.WARNING  # the engine sets it, from the settings
    withheld: str | None = None  # what was meant, where putting it in could break a program


Section = tuple[int, int, str]  # the start and end of a part of a source, and its language


class Source(NamedTuple):
    """A document to check. Only if `text` is what a file holds may the cache keep its results."""

    text: str
    sections: Sequence[Section]
    on_disk: bool = False


def shared_ends(forms: Sequence[str]) -> tuple[int, int]:
    """How many characters all forms begin with, and how many of the rest they all end with."""
    head = len(commonprefix(forms))  # noqa: RUF071 (these are no paths)
    return head, len(commonprefix([form[head:][::-1] for form in forms]))  # noqa: RUF071


Progress = Callable[[int, int], None]
"""Told the work done and the work in all, again and again. It may raise to abandon the check."""


class Checker(Protocol):
    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        """Check the passages of one document. Return one list per text, with offsets into it."""
        ...
