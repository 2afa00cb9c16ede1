"""Emphasis that a deletion would leave empty."""

import re
from collections.abc import Iterator

from csc_core.fixing.edits import Draft, TextEdit

_EMPHASIS = re.compile(r"\*+|~+|_+")
_NEAR = 4  # more characters than a mark of emphasis has


def empty_emphasis(draft: Draft) -> Iterator[TextEdit]:
    """Deletions that take along the marks that they would leave with nothing between them."""
    for start, end, text in draft.edits:
        if not text and (after := _EMPHASIS.match(draft.source, end, end + _NEAR)):
            before = _EMPHASIS.match(draft.source[max(start - _NEAR, 0) : start][::-1])
            if before and before[0] == after[0]:
                yield TextEdit(start - before.end(), after.end(), "")
