"""A notebook that an editor shows as its JSON is read as the command line reads it."""

from bisect import bisect_left
from dataclasses import replace
from pathlib import Path

from csc_core.containers import Container, open_container
from csc_core.finding import Finding
from csc_lsp.lsp.document import Document


def is_notebook_file(path: Path | None, language: str) -> bool:
    """Not if a plug-in shows it as Markdown or as a script."""
    return (
        path is not None and path.suffix.lower() == ".ipynb" and language in ("json", "plaintext")
    )


def notebook_in(document: Document, source: str) -> Container | None:
    if document.path and document.is_notebook_file:
        return open_container(document.path, source.encode(), "utf-8")
    return None


def as_read(document: Document, source: str, findings: list[Finding]) -> tuple[str, list[Finding]]:
    """The text that the baseline counts in, and the findings of `source` moved to it."""
    if not findings or (notebook := notebook_in(document, source)) is None:
        return source, findings

    def in_source(offset: int) -> int:
        return notebook.to_source(replace(findings[0], start=offset, end=offset + 1)).start

    def in_text(offset: int) -> int:
        return bisect_left(range(len(notebook.text)), offset, key=in_source)

    return notebook.text, [replace(f, start=in_text(f.start), end=in_text(f.end)) for f in findings]
