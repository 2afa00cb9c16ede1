"""Turns accepted suggestions into edits that leave a document's structure whole."""

import re
from collections.abc import Iterable, Iterator

from csc_core.finding import Finding
from csc_core.fixing.edits import Draft, TextEdit, apply_edits
from csc_core.prose import resolve_language

__all__ = ["TextEdit", "apply_edits", "edits_for"]

_EMPHASIS = re.compile(r"\*+|~+|_+")
_NEAR = 4  # more characters than a mark of emphasis has


def edits_for(
    source: str, language: str, fixes: Iterable[tuple[Finding, str]], file_name: str = ""
) -> list[TextEdit]:
    """The edits that put each suggestion in place of its finding, and mend what depends on it.

    They are sorted and do not overlap. `file_name` tells the links of a file to itself.
    """
    bom = len(source) - len(source.lstrip("\ufeff"))
    body = source[bom:]
    draft = Draft(body, (TextEdit(f.start - bom, f.end - bom, fix) for f, fix in fixes))
    language = resolve_language(language)
    if language in ("markdown", "mdx"):
        from csc_core.fixing.markdown import mend_links

        draft = mend_links(draft.plus(_empty_emphasis(draft)), file_name, mdx=language == "mdx")
    elif language == "restructuredtext":
        from csc_core.fixing.rst_layout import mend_layout
        from csc_core.fixing.rst_references import mend_references

        draft = mend_layout(mend_references(draft.plus(_empty_emphasis(draft))))
    return [TextEdit(start + bom, end + bom, text) for start, end, text in _joined(draft.edits)]


def _empty_emphasis(draft: Draft) -> Iterator[TextEdit]:
    """Deletions that take along the marks that they would leave with nothing between them."""
    for start, end, text in draft.edits:
        if not text and (after := _EMPHASIS.match(draft.source, end, end + _NEAR)):
            before = _EMPHASIS.match(draft.source[max(start - _NEAR, 0) : start][::-1])
            if before and before[0] == after[0]:
                yield TextEdit(start - before.end(), after.end(), "")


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
