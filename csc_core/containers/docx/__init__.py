"""A Word file. Fixes go into a copy, as tracked changes for the author to accept or reject."""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from csc_core.catalogue import _
from csc_core.containers.container import Container, Fix, Section
from csc_core.containers.docx.package import Package
from csc_core.containers.docx.paragraphs import LINE_BREAK, paragraphs_in, text_of, twins_of
from csc_core.containers.docx.tracking import Tracker
from csc_core.errors import CscError
from csc_core.finding import Finding
from csc_core.fixing import TextEdit
from csc_core.prose.passage import OBJECT
from csc_core.text.atomic_write import write_file
from csc_core.text_file import narrowed

_LINE = re.compile(f"[^\n{LINE_BREAK}]+")


class WordFile(Container):
    """`source` is the paragraphs joined by LF; `text` also marks formulas and pictures."""

    is_text_file = False

    def __init__(self, path: Path, data: bytes, encoding: str | None) -> None:
        super().__init__(path, data)
        self._package = Package(data, str(path))
        self._parts = self._package.text_parts()
        if any(part.find(".//{*}altChunk") is not None for part in self._parts.values()):
            raise CscError(
                _(
                    "{file}: holds imported text that only Word reads; save it again there",
                    file=path,
                )
            )
        texts = [text_of(p) for part in self._parts.values() for p in paragraphs_in(part)]
        self._starts = [0, *accumulate(len(text) + 1 for text in texts)]
        self.text = "\n".join(texts)
        self.source = self.text.replace(OBJECT, "")
        self.sections = [Section(*line.span(), "plaintext") for line in _LINE.finditer(self.text)]
        self._objects = [match.start() for match in re.finditer(OBJECT, self.text)]
        self._copy = path.with_suffix(f".csc{path.suffix}")

    def to_source(self, finding: Finding) -> Finding:
        start, end = (at - bisect_left(self._objects, at) for at in (finding.start, finding.end))
        return replace(finding, start=start, end=end)

    def fixed(self, fixes: Sequence[Fix]) -> bytes:
        parts = {name: deepcopy(part) for name, part in self._parts.items()}
        paragraphs = [(name, p) for name, part in parts.items() for p in paragraphs_in(part)]
        tracker, changed = Tracker(parts.values()), {}
        for finding, suggestion in reversed(fixes):  # so that offsets hold
            number = bisect_right(self._starts, finding.start) - 1
            (name, paragraph), first = paragraphs[number], self._starts[number]
            start, end, text = narrowed(self.text, TextEdit(finding.start, finding.end, suggestion))
            for each in (paragraph, *twins_of(paragraph)):
                tracker.change(each, TextEdit(start - first, end - first, text))
            changed[name] = parts[name]
        return self._package.with_parts(changed)

    def require_savable(self) -> None:
        if os.path.lexists(self._copy):  # the author may have worked in it
            raise CscError(_("{file}: exists already; rename or delete it first", file=self._copy))
        if not os.access(self._copy.parent, os.W_OK):
            raise CscError(_("{file}: cannot be written: its folder is read-only", file=self._copy))

    def save(self, fixes: Sequence[Fix]) -> Path:
        self.require_savable()
        mode = self.path.stat().st_mode & 0o666 | 0o600  # no more readers than the original has
        write_file(self._copy, self.fixed(fixes), mode=mode)
        return self._copy
