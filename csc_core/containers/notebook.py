"""A Jupyter notebook: its Markdown and code cells, with positions in the JSON itself."""

import json
import logging
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from csc_core.catalogue import _
from csc_core.containers.container import Container, Fix, Section
from csc_core.errors import CscError
from csc_core.finding import Finding
from csc_core.fixing import TextEdit, edits_for
from csc_core.prose import resolve_language
from csc_core.text.syntax_errors import syntax_cause
from csc_core.text_file import decode, narrowed

_GAP = "\n\n"  # after each cell
_CHARACTER = re.compile(r"(?is)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.")  # of a JSON string
_CELL_MAGIC = re.compile(r"\s*%%(\w+).*")


class _Placed(str):
    """A JSON string that knows the span between its quotes."""

    span: tuple[int, int]


class Notebook(Container):
    def __init__(self, path: Path, data: bytes, encoding: str | None) -> None:
        super().__init__(path, data)
        self._file = decode(data, str(path), encoding)
        self.source, self.sections = self._file.text, []
        self._starts, self._ends = (
            array("i"),
            array("i"),
        )  # in `source`, of each character of `text`
        try:
            cells = list(self._cells(_parse(self.source)))
        except json.JSONDecodeError as error:
            raise CscError(
                _(
                    "{file}: not valid JSON: line {line}: {cause}",
                    file=path,
                    line=error.lineno,
                    cause=syntax_cause(error.msg),
                )
            ) from error
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
            raise CscError(
                _("{file}: not a notebook of format 4; save it again in Jupyter", file=path)
            ) from error
        self.text = "".join(self._add(strings, language) for strings, language in cells)

    def _cells(self, notebook: Any) -> Iterator[tuple[list[_Placed], str]]:
        metadata = notebook.get("metadata", {})
        kernel = metadata.get("kernelspec", {}).get("language")
        kernel = kernel or metadata.get("language_info", {}).get("name") or "python"
        unread = set()
        for cell in notebook["cells"]:
            source = cell.get("source", [])
            strings = source if isinstance(source, list) else [source]
            text = "".join(strings)
            if cell["cell_type"] == "markdown":
                yield strings, "markdown"
            elif cell["cell_type"] == "code":
                magic = _CELL_MAGIC.match(text)
                own = cell.get("metadata", {}).get("vscode", {}).get("languageId")
                names = filter(None, (magic and magic[1], own, kernel, kernel.rstrip("0123456789")))
                languages = (n for n in map(resolve_language, names) if n != "plaintext")
                if language := next(languages, None):
                    yield strings, language
                elif not text.isascii():
                    unread.add(own or kernel)
        for name in unread:
            logging.getLogger(__name__).warning(
                _("{file}: its {name} cells are not read", file=self.path, name=name)
            )

    def _add(self, strings: list[_Placed], language: str) -> str:
        start = len(self._starts)
        for string in strings:
            for character in _CHARACTER.finditer(self.source, *string.span):
                self._starts.append(character.start())
                self._ends.append(character.end())
        self.sections.append(Section(start, len(self._starts), language))
        for offsets in (self._starts, self._ends):
            offsets.extend([strings[-1].span[1] if strings else 0] * len(_GAP))
        return "".join(strings) + _GAP

    def to_source(self, finding: Finding) -> Finding:
        start, end = self._starts[finding.start], self._ends[finding.end - 1]
        suggestions = tuple(self._spelled(fix, finding.start) for fix in finding.suggestions)
        return replace(finding, start=start, end=end, suggestions=suggestions)

    def _spelled(self, text: str, at: int) -> str:
        """`text` for a JSON string, with \\u escapes if the file has them at that place."""
        escapes = self.source.isascii() or self.source.startswith("\\u", self._starts[at])
        return json.dumps(text, ensure_ascii=escapes or bool(self._file.lacks(text)))[1:-1]

    def fixed(self, fixes: Sequence[Fix]) -> bytes:
        # All Markdown cells are mended together, since one links to another's headings.
        markdown = "".join(
            self.text[start:end] + _GAP if language == "markdown" else "\n" * (end - start) + _GAP
            for start, end, language in self.sections
        )
        edits = []
        for edit in edits_for(markdown, "markdown", fixes, self.path.name):
            start, end, text = narrowed(self.text, edit)
            last = self._ends[end - 1] if end > start else self._starts[start]
            edits.append(TextEdit(self._starts[start], last, self._spelled(text, edit.start)))
        return self._file.edited(edits)


def _parse(source: str) -> Any:
    decoder: Any = json.JSONDecoder()
    parse_string = decoder.parse_string

    def parse_placed(source: str, start: int, strict: bool) -> tuple[_Placed, int]:
        value, end = parse_string(source, start, strict)
        placed = _Placed(value)
        placed.span = start, end - 1
        return placed, end

    decoder.parse_string = parse_placed
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(source)
