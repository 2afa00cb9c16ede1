"""Check one part of a long document ahead of the rest."""

import re
from dataclasses import dataclass

from csc_core.finding import Finding
from csc_core.fixing.excerpt import surroundings
from csc_core.prose import extract
from csc_core.prose.directives import without_ignored
from csc_core.text.characters import HAN_CHARACTER
from csc_core.text.lines import LINE_END

_SENTENCE_END = re.compile(r"[。？！][”’」』）》]*|\n[^\S\n]*\n")
_LONGEST_SENTENCE = 300  # code points searched for the end of one


@dataclass(frozen=True, slots=True)
class Part:
    start: int
    end: int

    def isolate(self, source: str) -> tuple[int, str]:
        """This part amid its markup but no other Chinese, and the offset at which that starts."""
        first, last = surroundings(source, self.start, self.end)
        before = HAN_CHARACTER.sub("0", source[first : self.start])
        after = HAN_CHARACTER.sub("0", source[self.end : last])
        return first, before + source[self.start : self.end] + after


def confirmed(source: str, language: str, findings: list[Finding]) -> list[Finding]:
    """Those of a part's findings that the whole document has in prose too.

    A code fence or a `csc:off` may have opened long before the part. Parsing everything is slow,
    so it is done only for a new squiggle.
    """
    starts = {finding.start for finding in findings}
    read = {at for prose in extract(source, language) for at in starts.intersection(prose.offsets)}
    return without_ignored(source, language, [f for f in findings if f.start in read])


def part_around(source: str, focus: int, reach: int) -> Part:
    """The whole sentences within `reach` of the character before `focus`.

    Whole sentences are what the model caches, so the full check does not read them again.
    """
    low, high = max(focus - 1 - reach, 0), min(max(focus - 1, 0) + reach, len(source))
    earliest, latest = max(low - _LONGEST_SENTENCE, 0), min(high + _LONGEST_SENTENCE, len(source))
    before, after = _ends(source, earliest, low), _ends(source, high, latest)
    return Part(before[-1] if before else earliest, after[0] if after else latest)


def _ends(source: str, start: int, end: int) -> list[int]:
    sentences = [*_SENTENCE_END.finditer(source, start, end)]
    return [match.end() for match in sentences or LINE_END.finditer(source, start, end)]
