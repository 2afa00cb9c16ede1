"""From the URI of a document or a folder to its file."""

import re
import sys
from pathlib import Path, PurePath, PureWindowsPath
from typing import TypeVar
from urllib.parse import unquote

CELL_SCHEME = "vscode-notebook-cell"  # VS Code names a cell by its notebook's path

_FILE_URI = re.compile(f"(?:file|{CELL_SCHEME}):(?://([^/]*))?(/[^?#]*)", re.IGNORECASE)
_DRIVE = re.compile("/[A-Za-z]:")

_AnyPath = TypeVar("_AnyPath", bound=PurePath)


def path_of(uri: str) -> Path | None:
    """The absolute path behind a URI; None if it is no file, such as an unsaved buffer."""
    return path_as(Path, uri)


def path_as(kind: type[_AnyPath], uri: str) -> _AnyPath | None:
    """`path_of`, on the system that has this kind of path."""
    if (match := _FILE_URI.match(uri)) is None:
        return None
    # The escapes are a name's bytes, which on POSIX need not be UTF-8.
    host, name = (
        unquote(part, sys.getfilesystemencoding(), "surrogateescape") for part in match.groups("")
    )
    if isinstance(kind(), PureWindowsPath) and _DRIVE.match(name):
        return kind(f"{name[1:3]}/{name[3:]}")
    return kind(name if host.lower() in ("", "localhost") else f"//{host}{name}")
