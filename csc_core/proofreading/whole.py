"""What the rules share that read a document as a whole, and go by its habits."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from csc_core.finding import Finding, Progress
from csc_core.settings import Settings

BREAK = "\0"  # before and after each passage; no passage holds one

_SENTENCE_END = re.compile(f"[。！？{BREAK}]")
_FEW = 10  # on dev_documents, up to so many slips are seldom a habit


class Texts(list[str]):
    """Passages that know which of them are strings of a program or values of a resource file."""

    def __init__(self, texts: Iterable[str], are_strings: Iterable[bool]) -> None:
        super().__init__(texts)
        self.are_strings = list(are_strings)


class WholeChecker(ABC):
    """Searches all passages at once: a call for each would cost more than the search."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    def find(self, document: str) -> Iterable[Finding]:
        """Search the passages, each between two BREAKs. No finding may cover a BREAK."""

    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        starts = list(accumulate((len(text) + 1 for text in texts), initial=1))
        found: list[list[Finding]] = [[] for _ in texts]
        for finding in self.find(BREAK.join(["", *texts, ""])):
            passage = bisect_right(starts, finding.start) - 1
            start, end = finding.start - starts[passage], finding.end - starts[passage]
            found[passage].append(replace(finding, start=start, end=end))
        return found


def is_slip(uses: int, usual_uses: int) -> bool:
    """Whether a form is rare enough beside the usual one to be no habit of the document."""
    return usual_uses >= uses * (3 if uses <= _FEW else 9)


def sentence_around(document: str, start: int, end: int, reach: int = 60) -> tuple[str, str]:
    """What the sentence has before and after a span, up to `reach` characters of each."""
    before, after = document[max(start - reach, 0) : start], document[end : end + reach]
    return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after, 1)[0]
