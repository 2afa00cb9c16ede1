"""An open document, and the findings that follow its text through edits."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from pathlib import Path

from lsprotocol import types as lsp

from csc_core.finding import Finding
from csc_core.settings import Settings
from csc_lsp.lsp.positions import Text

MOST_FINDINGS = 10_000  # of a document; publishing them holds up other messages for 0.3 s
_FEW_CHANGES = 20  # more at once are taken as one, since each would move every finding


@dataclass(frozen=True, slots=True)
class Edit:
    """At `start`, `removed` gave way to `inserted`."""

    start: int
    removed: str
    inserted: str

    @property
    def cursor(self) -> int:
        return self.start + len(self.inserted)


@dataclass(eq=False, slots=True)
class Document:
    """Every finding holds the very text that was flagged: an edit inside one removes it."""

    uri: str
    path: Path | None  # whose settings apply: the notebook for a cell, None for an unsaved buffer
    language: str
    version: int | None
    text: Text
    is_notebook_file: bool = False  # its text is JSON, of which no part can be read alone
    findings: list[Finding] = field(default_factory=list)  # sorted
    unshown: list[Finding] | None = field(default_factory=list)  # past the limit; None if stale
    is_underlined: bool = False  # whether the editor was last sent any findings
    last_edit: Edit | None = None  # since it was opened or saved
    cursor: int = 0  # where the last edit ended
    checked_under: tuple[Settings, list[str]] | None = None  # with what was wrong with them
    baselines: object = None  # their versions at that check
    status: dict[str, object] | None = None  # as last sent to the editor

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.uri

    def flagged(self, finding: Finding) -> str:
        return self.text.string[finding.start : finding.end]

    def findings_at(self, start: int, end: int) -> list[Finding]:
        """The findings in a span, then those that only touch it."""
        near = [f for f in self.findings if f.start <= end and start <= f.end]
        return sorted(near, key=lambda f: f.end == start or f.start == end > start)

    def apply(self, *changes: lsp.TextDocumentContentChangeEvent) -> None:
        if len(changes) > _FEW_CHANGES:
            changes = (lsp.TextDocumentContentChangeWholeDocument(self.text.after(changes)),)
        for change in changes:
            self._apply(change)

    def _apply(self, change: lsp.TextDocumentContentChangeEvent) -> None:
        if isinstance(change, lsp.TextDocumentContentChangePartial):
            start, end = self.text.span(change.range)
        else:
            start, end = 0, len(self.text.string)
        edit = _smallest_edit(start, self.text.string[start:end], change.text)
        if not edit.removed and not edit.inserted:
            return
        start, end = edit.start, edit.start + len(edit.removed)
        growth = edit.cursor - end
        self.text = self.text.replaced(start, end, edit.inserted)
        self.findings = [
            f if f.end <= start else moved(f, growth)
            for f in self.findings
            if f.end <= start or f.start >= end
        ]
        self.unshown = None if self.unshown else self.unshown
        self.last_edit, self.cursor = edit, edit.cursor


def moved(finding: Finding, by: int) -> Finding:
    return replace(finding, start=finding.start + by, end=finding.end + by)


def nearest(findings: list[Finding], offset: int) -> tuple[list[Finding], list[Finding]]:
    """As many of the sorted `findings` as are worth showing round `offset`, and the rest."""
    middle = bisect_left(findings, offset, key=lambda finding: finding.start)
    first = max(min(middle - MOST_FINDINGS // 2, len(findings) - MOST_FINDINGS), 0)
    last = first + MOST_FINDINGS
    return findings[first:last], findings[:first] + findings[last:]


def spliced(outer: list[Finding], inner: list[Finding], start: int, end: int) -> list[Finding]:
    """Take the findings within [start, end) from `inner`, and those clear of it from `outer`."""
    return [
        *(f for f in outer if f.end <= start),
        *(f for f in inner if start <= f.start and f.end <= end),
        *(f for f in outer if f.start >= end),
    ]


def _smallest_edit(start: int, old: str, new: str) -> Edit:
    """Leave out what stays the same, since clients send whole lines or whole documents too."""
    head = _shared_start(old, new)
    old, new = old[head:], new[head:]
    tail = _shared_start(old[::-1], new[::-1])
    return Edit(start + head, old[: len(old) - tail], new[: len(new) - tail])


def _shared_start(a: str, b: str) -> int:
    return bisect_left(range(min(len(a), len(b))), True, key=lambda i: not a.startswith(b[: i + 1]))
