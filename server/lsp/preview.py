"""Check one part of a long document ahead of the rest."""

import re
from dataclasses import dataclass

from csc_core.chinese.symbols import HAN_CHARACTER

_SENTENCE_END = re.compile(r"[。？！][”’」』）》]*|\n[^\S\n]*\n")
_LINE_END = re.compile(r"[\r\n]")
_LONGEST_SENTENCE = 300  # code points searched for the end of one
_CONTEXT = 20_000  # code points kept after a part, so that markup opened in it is seen to close


@dataclass(frozen=True, slots=True)
class Part:
    start: int
    end: int

    def isolate(self, source: str) -> str:
        """The source with the same markup and offsets, but no Chinese outside this part."""
        before, after = source[: self.start], source[self.end : self.end + _CONTEXT]
        inside = source[self.start : self.end]
        return HAN_CHARACTER.sub("0", before) + inside + HAN_CHARACTER.sub("0", after)


def part_around(source: str, focus: int, reach: int) -> Part:
    """The whole sentences within `reach` of the character before `focus`.

    Whole sentences are what the model caches, so the full check does not read them again.
    """
    low, high = max(focus - 1 - reach, 0), min(max(focus - 1, 0) + reach, len(source))
    earliest, latest = max(low - _LONGEST_SENTENCE, 0), min(high + _LONGEST_SENTENCE, len(source))
    before, after = _ends(source, earliest, low), _ends(source, high, latest)
    return Part(before[-1] if before else earliest, after[0] if after else latest)


def _ends(source: str, start: int, end: int) -> list[int]:
    matches = [*_SENTENCE_END.finditer(source, start, end)] or _LINE_END.finditer(
        source, start, end
    )
    return [match.end() for match in matches]
