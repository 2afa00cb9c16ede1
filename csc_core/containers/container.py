"""What every kind of file offers: a text to check, positions to report, and a way to save."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from csc_core.finding import Finding
from csc_core.prose import Prose, extract
from csc_core.text.atomic_write import require_writable, write_file

Fix = tuple[Finding, str]
"""A finding in a container's `text`, and the suggestion to put in its place."""


class Section(NamedTuple):
    """[start, end) of a container's `text`, which the reader of `language` reads on its own."""

    start: int
    end: int
    language: str


class Container(ABC):
    text: str  # as a person reads it; checks and fixes count in this
    sections: list[Section]  # in order
    source: str  # reports count in this
    is_text_file = True  # so a patch can show its changes

    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.data = path, data

    def passages(self, strings: bool = True) -> Iterator[Prose]:
        for start, end, language in self.sections:
            for prose in extract(self.text[start:end], language, strings):
                yield prose.shifted(start)

    def fault(self) -> str | None:
        """Say what is wrong with the file's syntax, if strings may go unread for it."""
        return None

    def to_source(self, finding: Finding) -> Finding:
        """Restate a finding in `text` so that its suggestions replace a span of `source`."""
        return finding

    def lacks(self, text: str) -> str | None:
        """Say why this file cannot hold `text`, if it cannot."""
        return None

    @abstractmethod
    def fixed(self, fixes: Sequence[Fix]) -> bytes:
        """The file's bytes after fixes that are sorted and do not overlap."""

    def require_savable(self) -> None:
        """Raise CscError if `save` would refuse."""
        require_writable(self.path)

    def save(self, fixes: Sequence[Fix]) -> Path:
        """Write the fixes, and return the file that holds them."""
        write_file(self.path, self.fixed(fixes), over=self.data)
        return self.path
