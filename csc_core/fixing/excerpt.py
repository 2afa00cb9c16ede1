"""The source around a finding, as its format's extractor reads it."""

from dataclasses import dataclass, replace
from typing import Self

from csc_core.chinese.tables.words import word_spans
from csc_core.finding import Finding
from csc_core.prose import Prose, extract
from csc_core.prose.quoting import unescaped
from csc_core.text.characters import HAN_CHARACTER

# In code points. All of an ordinary document, and no more of a book than is quick to parse.
_BEFORE, _AFTER = 60_000, 10_000
_WORD_CONTEXT = 8


def surroundings(source: str, start: int, end: int) -> tuple[int, int]:
    """The span to parse so as to know the markup of [start, end). It begins at a line's start."""
    earliest = max(start - _BEFORE - _AFTER, 0)
    first = source.find("\n", earliest, start - _BEFORE) + 1 if earliest else 0
    return first or earliest, end + _AFTER


@dataclass(frozen=True, slots=True)
class Excerpt:
    start: int  # in the document
    source: str
    language: str
    finding: Finding  # in `source`
    passages: list[Prose]

    @classmethod
    def around(cls, source: str, finding: Finding, language: str) -> Self:
        start, end = surroundings(source, finding.start, finding.end)
        source = source[start:end]
        moved = replace(finding, start=finding.start - start, end=finding.end - start)
        return cls(start, source, language, moved, extract(source, language))

    def spelled(self, text: str) -> str | None:
        """`text` as it must be written in the finding's place; None if a string cannot hold it."""
        finding = self.finding
        passage = next((p for p in self.passages if finding.start in p.offsets), None)
        if passage is None or passage.quoting is None:
            return text
        passage = replace(passage, quoting=replace(passage.quoting, is_frozen=False))  # by hand
        start = passage.offsets.index(finding.start)
        end = start + len(unescaped(self.source[finding.start : finding.end]))
        placed = passage.to_source(replace(finding, start=start, end=end, suggestions=(text,)))
        return placed.suggestions[0] if placed and placed.suggestions else None

    def whole_word(self) -> str | None:
        """What a dictionary must hold to call this finding right.

        One Han character would silence findings everywhere, so it takes in the rest of its word,
        which markup may have cut off, or else the word beside it.
        """
        finding = self.finding
        flagged = unescaped(self.source[finding.start : finding.end])
        if not HAN_CHARACTER.fullmatch(flagged):
            return flagged.strip() or None
        passage = next((p for p in self.passages if finding.start in p.offsets), None)
        if passage is None:
            return None
        at = passage.offsets.index(finding.start)
        before = passage.text[max(at - _WORD_CONTEXT, 0) : at]
        after = passage.text[at + 1 : at + 1 + _WORD_CONTEXT]
        # A typo breaks up its word, so cut the sentence as it was meant.
        meant = next((fix for fix in map(unescaped, finding.suggestions) if len(fix) == 1), flagged)
        spans = word_spans(before + meant + after)
        at, written = len(before), before + flagged + after
        start, end = next((span for span in spans if span[0] <= at < span[1]), (at, at + 1))
        if end - start == 1:
            start = next((first for first, last in spans if last == at), start)
        if end - start == 1:
            end = next((last for first, last in spans if first == end), end)
        return written[start:end] if end - start > 1 else None
