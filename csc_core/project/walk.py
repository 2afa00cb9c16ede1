"""The files of a folder that neither git nor the settings rule out."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from csc_core.catalogue import _
from csc_core.errors import os_cause
from csc_core.project.dictionary import DICTIONARY_FILE
from csc_core.project.ignores import Ignores
from csc_core.project.settings_files import SETTINGS_FILE, TRAINED_FOLDER

_GIT_FILES = {".git", ".gitattributes", ".gitignore", ".gitkeep", ".gitmodules"}
_OUR_FILES = {TRAINED_FOLDER, SETTINGS_FILE, DICTIONARY_FILE}
_NEVER = {".hg", ".svn", ".ipynb_checkpoints", *_GIT_FILES, *_OUR_FILES}


def walk(
    top: Path, excluded: Callable[[Path], bool], fail: Callable[[str], None], encoding: str | None
) -> Iterator[Path]:
    """Yield files of every kind, in order. Links are not followed: they may lead anywhere.

    `fail` is told what cannot be read, and the walk goes on. `encoding` is that of a .gitignore
    whose own cannot be detected.
    """
    pending = [(top, Ignores.at(top.resolve(), fail, encoding))]
    while pending:
        folder, ignores = pending.pop()
        try:
            with os.scandir(folder) as scan:
                entries = sorted(filter(None, map(_name_and_kind, scan)))
        except OSError as error:
            fail(_("{folder}: cannot be read: {cause}", folder=folder, cause=os_cause(error)))
            continue
        subfolders = []
        for name, is_folder in entries:
            path = folder / name
            if ignores.has(name, is_folder) or excluded(path):
                continue
            if is_folder:
                subfolders.append((path, ignores.inside(name)))
            else:
                yield path
        pending.extend(reversed(subfolders))


def _name_and_kind(entry: os.DirEntry[str]) -> tuple[str, bool] | None:
    """The name of a plain file or folder, and whether it is a folder."""
    if entry.name in _NEVER:
        return None
    if entry.is_dir(follow_symlinks=False):
        if sys.platform == "win32":  # a junction passes for a plain folder
            tag = entry.stat(follow_symlinks=False).st_reparse_tag
            return None if tag == stat.IO_REPARSE_TAG_MOUNT_POINT else (entry.name, True)
        return entry.name, True
    return (entry.name, False) if entry.is_file(follow_symlinks=False) else None
