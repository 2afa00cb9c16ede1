"""The files of a folder that .gitignore does not rule out."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from csc_core.dictionary import DICTIONARY_FILE
from csc_core.errors import CscError
from csc_core.lines import LINE_END
from csc_core.project import SETTINGS_FILE, TRAINED_FOLDER, absolute
from csc_core.prose import language_of
from csc_core.text_file import read_text

_NEVER = {".git", ".hg", ".svn", TRAINED_FOLDER, SETTINGS_FILE, DICTIONARY_FILE}

_Ignores = tuple[tuple[Path, GitIgnoreSpec], ...]  # each with its folder, outermost first


def walk(
    top: Path, excluded: Callable[[Path], bool], fail: Callable[[str], None]
) -> Iterator[Path]:
    """Yield the files of known formats, in order. Links are not followed: they may lead anywhere.

    `fail` is told what cannot be read, and the walk goes on.
    """
    pending = [(top, _inherited_ignores(absolute(top), fail))]
    while pending:
        folder, ignores = pending.pop()
        try:
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            fail(f"{folder}: cannot be read: {error.strerror}")
            continue
        ignores += _ignores_in(absolute(folder), fail)
        subfolders = []
        for entry in entries:
            path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
            is_text = entry.is_file(follow_symlinks=False) and language_of(entry.name)
            if entry.name in _NEVER or not (is_folder or is_text):
                continue
            if _is_ignored(absolute(path), is_folder, ignores) or excluded(path):
                continue
            if is_folder:
                subfolders.append((path, ignores))
            else:
                yield path
        pending.extend(reversed(subfolders))


def _inherited_ignores(folder: Path, fail: Callable[[str], None]) -> _Ignores:
    """Those of the folders above, up to the repository's top or else the working folder."""
    chain = [folder, *folder.parents]
    top = next((each for each in chain if os.path.lexists(each / ".git")), Path.cwd())
    above = chain[1 : chain.index(top) + 1] if top in chain else []
    ignores = [ignore for each in reversed(above) for ignore in _ignores_in(each, fail)]
    # Whoever names an ignored folder wants it checked.
    return tuple(ignore for ignore in ignores if not _is_ignored(folder, True, (ignore,)))


def _ignores_in(folder: Path, fail: Callable[[str], None]) -> _Ignores:
    ignores = []
    for file in (folder / ".git" / "info" / "exclude", folder / ".gitignore"):
        try:
            if os.path.isfile(file):  # noqa: PTH113 (Path's raises in an unreadable folder)
                ignores.append((folder, _parse(read_text(file).text)))
        except CscError as error:
            fail(str(error))
    return tuple(ignores)


def _parse(text: str) -> GitIgnoreSpec:
    spec = GitIgnoreSpec([])
    for line in LINE_END.split(text):
        with suppress(ValueError, re.error):  # git, too, passes over a malformed pattern
            spec += GitIgnoreSpec.from_lines([line], backend="simple")
    return spec


def _is_ignored(path: Path, is_folder: bool, ignores: _Ignores) -> bool:
    for folder, spec in reversed(ignores):
        verdict = spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False
