"""Files that hold documents. A new kind is one `Container` and its row here."""

from pathlib import Path
from pkgutil import resolve_name

from csc_core.containers.container import Container, Section
from csc_core.prose import language_of

__all__ = ["Container", "Section", "is_known", "open_container"]

# By name, so that only the parsers in use are imported. Any other file is plain.
_KINDS = {
    ".ipynb": "notebook:Notebook",
    **dict.fromkeys((".docx", ".docm", ".dotx"), "docx:WordFile"),
}
_ONLY_WHEN_NAMED = dict.fromkeys((".doc", ".wps"), "docx:WordFile")  # which says what to do


def open_container(path: Path, data: bytes, encoding: str | None = None) -> Container:
    """Open the bytes of a file; raise CscError, with its name and the cause, if they are unfit."""
    kind = (_KINDS | _ONLY_WHEN_NAMED).get(path.suffix.lower(), "plain:PlainFile")
    return resolve_name(f"{__name__}.{kind}")(path, data, encoding)


def is_known(path: Path) -> bool:
    """Whether a walk reads this file. Word's lock files and our copies are no documents."""
    if path.suffix.lower() not in _KINDS:
        return language_of(path.name) is not None
    original = path.with_name(path.name.replace(f".csc{path.suffix}", path.suffix))
    return not path.name.startswith("~$") and (original == path or not original.exists())
