"""One passage of prose, and how a finding in it maps back to the source."""

import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from csc_core.finding import Finding, shared_ends
from csc_core.prose.quoting import Quoting
from csc_core.rules import UNBROKEN_RULES

OBJECT = "\ufffc"
"""Stands in a passage for inline code, maths, a URL or the like."""

_SEPARATORS, _FULL_WIDTH = frozenset(",;:"), re.compile("[，。；：？！]")

STAND_IN = -1
"""The offset of a character that the source does not spell out, such as an entity's."""


@dataclass(frozen=True, slots=True)
class Prose:
    """One passage as a reader sees it, without markup or comment markers."""

    text: str
    offsets: Sequence[int]  # text[i] is source[offsets[i]], unless that is STAND_IN
    quoting: Quoting | None = None  # of the string that it stands in
    escapes: Mapping[int, str] = field(default_factory=dict)  # how text[i] is written, if not so

    def shifted(self, by: int) -> "Prose":
        """The same passage, moved along the source."""
        offsets = self.offsets
        if not by:
            return self
        if isinstance(offsets, range):
            return replace(self, offsets=range(offsets.start + by, offsets.stop + by))
        moved = array("i", [at if at == STAND_IN else at + by for at in offsets])
        return replace(self, offsets=moved)

    def to_source(self, finding: Finding) -> Finding | None:
        """Move a finding to source offsets, so that neither it nor its fixes touch markup.

        One that crosses markup or a line break is narrowed to the characters that change, and
        keeps the suggestions that fit there. None if the best suggestion cannot be made safely.
        """
        placed = self._place(finding)
        if placed is None:
            return None
        if self.quoting:
            offers = () if self.quoting.is_frozen else tuple(self._spelled(placed, self.quoting))
            meant = placed.suggestions[0] if placed.suggestions and not offers else None
            placed = replace(placed, suggestions=offers, withheld=meant)
        return replace(placed, start=self.offsets[placed.start], end=self._end(placed.end - 1))

    def _spelled(self, finding: Finding, quoting: Quoting) -> Iterator[str]:
        """The suggestions as the string must hold them, up to the first that it cannot."""
        start, end = finding.start, finding.end
        old = self.text[start:end]
        near = range(len(self.text)) if old.isascii() else range(start, end)
        escapes = [self.escapes[at] for at in near if at in self.escapes] if self.escapes else []
        # Only an escape with a letter among its digits shows their case.
        like = max([*escapes, *self.escapes.values()] if escapes else [""], key=_has_hex_letter)
        # Marks that a deletion brings together, or to the string's edge, could become syntax.
        is_exposed = (self.text[start - 1 : start] + self.text[end : end + 1]).isascii()
        for suggestion in finding.suggestions:
            spelled = quoting.spell(suggestion, old, like)
            if spelled is None or (is_exposed and not suggestion.strip()):
                return
            if _SEPARATORS.intersection(old).difference(suggestion) and not _FULL_WIDTH.search(
                self.text
            ):
                return  # a list, perhaps, that the program cuts up
            yield spelled

    def _end(self, index: int) -> int:
        """Where a character ends in the source."""
        return self.offsets[index] + len(self.escapes.get(index, " "))

    def _place(self, finding: Finding) -> Finding | None:
        runs = list(self._runs(finding.start, finding.end))
        if finding.rule in UNBROKEN_RULES and runs != [(finding.start, finding.end)]:
            return None
        if not finding.suggestions:
            return replace(finding, start=runs[0][0], end=runs[0][1]) if runs else None
        for run in runs:
            if moved := self._move(finding, *run):
                return moved if run == (finding.start, finding.end) else self._trim(moved)
        # The same fix may be possible next door: either of two doubled characters can go.
        reach = finding.end - finding.start
        for run in self._runs(finding.start - reach, finding.end + reach):
            if moved := self._move(finding, *run):
                return self._trim(moved)
        return None

    def _follows(self, index: int) -> bool:
        """Whether a character comes straight after the one before it in the source too."""
        return (
            0 < index < len(self.text)
            and self.offsets[index - 1] != STAND_IN
            and self.offsets[index] == self._end(index - 1)
        )

    def _runs(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Cut a range into the stretches that stand unbroken in the source."""
        first, end = max(start, 0), min(end, len(self.text))
        for index in range(first + 1, end + 1):
            if index == end or not self._follows(index):
                if self.offsets[first] != STAND_IN:
                    yield first, index
                first = index

    def _move(self, finding: Finding, start: int, end: int) -> Finding | None:
        """Restate a finding as edits of text[start:end], if its best suggestion is one."""
        left, right = min(start, finding.start), max(end, finding.end)
        before, after = self.text[left:start], self.text[end:right]
        # Deleting all that lies between two marks would leave **** or a link with no text.
        shortest = 0 if self._follows(start) or self._follows(end) else 1
        edits = []
        for suggestion in finding.suggestions:
            fixed = self.text[left : finding.start] + suggestion + self.text[finding.end : right]
            length = len(fixed) - len(before) - len(after)
            if length >= shortest and fixed.startswith(before) and fixed.endswith(after):
                edits.append(fixed[len(before) : len(before) + length])
            elif not edits:
                return None
        return replace(finding, start=start, end=end, suggestions=tuple(edits))

    def _trim(self, finding: Finding) -> Finding:
        """Leave out the ends that no suggestion changes, but keep one character."""
        forms = [self.text[finding.start : finding.end], *finding.suggestions]
        spare = len(forms[0]) - 1
        head, tail = shared_ends(forms)
        head = min(head, spare)
        tail = min(tail, spare - head)
        suggestions = tuple(form[head : len(form) - tail] for form in forms[1:])
        return replace(
            finding, start=finding.start + head, end=finding.end - tail, suggestions=suggestions
        )


def _has_hex_letter(escape: str) -> bool:
    return not set(escape).isdisjoint("ABCDEFabcdef")
