"""Git commit messages, without their comment lines, trailers and diff."""

import re

from csc_core.prose.collector import Collector
from csc_core.prose.lines import line_spans
from csc_core.prose.notes import add_notes

_DIFF = re.compile(r"^(?:\S -+ >8 -+$|diff --(?:git|cc) )", re.MULTILINE)
_UNREAD = re.compile(r"#.*|(?:[A-Z][A-Za-z-]*-(?:[Bb]y|Id|to)|Cc): .*")
_TYPE_AND_SCOPE = re.compile(r"(?:[a-z]+(?:\([^()\n]*\))?!?: *)?")


def read_commit_message(out: Collector) -> None:
    source = out.source
    diff = _DIFF.search(source)
    prefix = _TYPE_AND_SCOPE.match(source)
    lines = line_spans(source, prefix.end() if prefix else 0, diff.start() if diff else len(source))
    add_notes(out, ((a, a) if _UNREAD.match(source, a, b) else (a, b) for a, b in lines))
