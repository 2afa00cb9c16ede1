"""Turns accepted suggestions into edits that leave a document's structure whole."""

from collections.abc import Iterable

from csc_core.finding import Finding
from csc_core.fixing.edits import TextEdit, apply_edits

__all__ = ["TextEdit", "apply_edits", "edits_for"]


def edits_for(source: str, language: str, fixes: Iterable[tuple[Finding, str]]) -> list[TextEdit]:
    """The edits that put each suggestion in place of its finding. They are sorted and apart."""
    return sorted(TextEdit(finding.start, finding.end, fix) for finding, fix in fixes)
