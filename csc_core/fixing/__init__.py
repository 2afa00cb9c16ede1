"""Turns accepted suggestions into edits that leave a document's structure whole."""

from collections.abc import Iterable
from pkgutil import resolve_name

from csc_core.finding import Finding
from csc_core.fixing.edits import Draft, TextEdit, apply_edits
from csc_core.prose.languages import LANGUAGES, resolve_language

__all__ = ["TextEdit", "apply_edits", "edits_for"]


def edits_for(
    source: str, language: str, fixes: Iterable[tuple[Finding, str]], file_name: str = ""
) -> list[TextEdit]:
    """The edits that put each suggestion in place of its finding, and mend what depends on it.

    They are sorted and do not overlap. `file_name` tells the links of a file to itself.
    """
    bom = len(source) - len(source.lstrip("\ufeff"))
    body = source[bom:]
    draft = Draft(body, (TextEdit(f.start - bom, f.end - bom, fix) for f, fix in fixes))
    if mender := LANGUAGES[resolve_language(language)].mender:
        draft = resolve_name(f"csc_core.fixing.{mender}")(draft, file_name)
    return [TextEdit(start + bom, end + bom, text) for start, end, text in _joined(draft.edits)]


def _joined(edits: list[TextEdit]) -> list[TextEdit]:
    """Join each insertion to an edit that it touches: editors differ on which comes first."""
    joined: list[TextEdit] = []
    for edit in edits:
        last = joined[-1] if joined else None
        if last and last.end == edit.start and (last.start == last.end or edit.start == edit.end):
            joined[-1] = TextEdit(last.start, edit.end, last.text + edit.text)
        else:
            joined.append(edit)
    return joined
