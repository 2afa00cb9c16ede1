"""A text file that is one document, in the language that its name tells."""

from collections.abc import Sequence
from pathlib import Path

from csc_core.containers.container import Container, Fix, Section
from csc_core.errors import CscError
from csc_core.fixing import edits_for
from csc_core.prose import resolve_language
from csc_core.prose.faults import fault_in
from csc_core.text_file import decode


class PlainFile(Container):
    def __init__(self, path: Path, data: bytes, encoding: str | None) -> None:
        super().__init__(path, data)
        self._file = decode(data, str(path), encoding)
        self._language = resolve_language("plaintext", path.name)
        self.text = self.source = self._file.text
        self.sections = [Section(0, len(self.text), self._language)]

    def fault(self) -> str | None:
        try:
            return fault_in(self.text, self._language)
        except CscError:
            return None  # checking it will say why

    def lacks(self, text: str) -> str | None:
        return self._file.lacks(text)

    def fixed(self, fixes: Sequence[Fix]) -> bytes:
        return self._file.edited(edits_for(self.text, self._language, fixes, self.path.name))
