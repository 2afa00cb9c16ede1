"""The files of a folder that .gitignore does not rule out."""

import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from csc_core.errors import CscError
from csc_core.project.dictionary import DICTIONARY_FILE
from csc_core.project.settings_files import SETTINGS_FILE, TRAINED_FOLDER, absolute
from csc_core.prose import language_of
from csc_core.text.lines import LINE_END
from csc_core.text_file import decode_with_hint, read_bytes

_NEVER = {".git", ".hg", ".svn", TRAINED_FOLDER, SETTINGS_FILE, DICTIONARY_FILE}

# Outermost first, each with the way from its own folder to the one that is being read.
_Ignores = list[tuple[str, GitIgnoreSpec]]


def walk(
    top: Path, excluded: Callable[[Path], bool], fail: Callable[[str], None], encoding: str | None
) -> Iterator[Path]:
    """Yield the files of known formats, in order. Links are not followed: they may lead anywhere.

    `fail` is told what cannot be read, and the walk goes on. `encoding` is that of a .gitignore
    whose own cannot be detected.
    """

    def rules_in(folder: Path) -> Iterator[GitIgnoreSpec]:
        for file in (folder / ".git" / "info" / "exclude", folder / ".gitignore"):
            try:
                if os.path.isfile(file):  # noqa: PTH113 (Path's raises in an unreadable folder)
                    yield _parse(decode_with_hint(read_bytes(file), str(file), encoding).text)
            except CscError as error:
                fail(str(error))

    inherited = [
        (way, rules) for folder, way in _above(absolute(top)) for rules in rules_in(folder)
    ]
    # Whoever names an ignored folder wants it checked.
    pending = [(top, [ignore for ignore in inherited if not _is_ignored("", [ignore])])]
    while pending:
        folder, ignores = pending.pop()
        try:
            with os.scandir(folder) as scan:
                names = sorted(filter(None, map(_wanted_name, scan)))
        except OSError as error:
            fail(f"{folder}: cannot be read: {error.strerror}")
            continue
        ignores += [("", rules) for rules in rules_in(folder)]
        subfolders = []
        for name in names:
            path = folder / name
            if _is_ignored(name, ignores) or excluded(path):
                continue
            if name.endswith("/"):
                subfolders.append((path, [(way + name, rules) for way, rules in ignores]))
            else:
                yield path
        pending.extend(reversed(subfolders))


def _wanted_name(entry: os.DirEntry[str]) -> str | None:
    """The name of a file of a known format, or of a folder with a / after it."""
    if entry.name in _NEVER:
        return None
    if entry.is_dir(follow_symlinks=False):
        if sys.platform == "win32":  # a junction passes for a plain folder
            tag = entry.stat(follow_symlinks=False).st_reparse_tag
            return None if tag == stat.IO_REPARSE_TAG_MOUNT_POINT else entry.name + "/"
        return entry.name + "/"
    return entry.name if entry.is_file(follow_symlinks=False) and language_of(entry.name) else None


def _above(folder: Path) -> list[tuple[Path, str]]:
    """The folders above, from the repository's top or the working folder, with the way down."""
    chain = [folder, *folder.parents]
    top = next((each for each in chain if os.path.lexists(each / ".git")), Path.cwd())
    above = chain[1 : chain.index(top) + 1] if top in chain else []
    return [(each, folder.relative_to(each).as_posix() + "/") for each in reversed(above)]


def _parse(text: str) -> GitIgnoreSpec:
    patterns: list[GitIgnoreSpecPattern] = []
    for line in LINE_END.split(text):
        with suppress(ValueError, re.error):  # git, too, passes over a malformed pattern
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    return GitIgnoreSpec(patterns, backend="simple")


def _is_ignored(name: str, ignores: _Ignores) -> bool:
    verdicts = (rules.check_file(way + name).include for way, rules in reversed(ignores))
    return next((verdict for verdict in verdicts if verdict is not None), False)
