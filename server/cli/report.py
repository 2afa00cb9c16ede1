"""Findings as the output formats need them."""

from dataclasses import dataclass
from functools import cached_property

from csc_core import Finding
from csc_lsp.cli.inputs import Document
from csc_lsp.messages import message


@dataclass(frozen=True)
class Report:
    """A finding in its document. Lines and columns count from 1, and no finding spans lines."""

    document: Document
    found: Finding  # in the file's `text`, as a person reads it

    @cached_property
    def finding(self) -> Finding:
        """In the file's `source`, where a notebook may spell it with escapes."""
        return self.document.file.to_source(self.found)

    @property
    def text(self) -> str:
        return self.document.file.source[self.finding.start : self.finding.end]

    @property
    def typo(self) -> str:
        return self.document.file.text[self.found.start : self.found.end]

    @property
    def line(self) -> int:
        return self.document.lines.line_at(self.finding.start) + 1

    @property
    def column(self) -> int:
        return self.finding.start - self.document.lines.start(self.line - 1) + 1

    @property
    def message(self) -> str:
        return message(self.found, self.typo)
