"""From the paths on a command line to documents, each with its settings."""

import glob
import os
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from csc_core.catalogue import _
from csc_core.containers import Container, open_container
from csc_core.errors import CscError
from csc_core.project.selection import why_unread
from csc_core.project.settings_files import BASELINE_FILE, absolute, is_excluded, settings_for
from csc_core.settings import Settings
from csc_core.text.lines import Lines
from csc_core.text_file import MAX_BYTES, read_bytes
from csc_lsp.cli.options import flags_of
from csc_lsp.cli.progress import Bar
from csc_lsp.cli.terminal import notify

STDIN = "-"
# Windows PowerShell pipes ASCII, with a ? for each other character. People put theirs after a word.
_QUESTION_MARKS = re.compile(r"(?<![A-Za-z?])\?{4,}|\?{6,}|\A\W*\?\?\W*\Z")


@dataclass(frozen=True)
class Document:
    path: Path
    file: Container
    settings: Settings
    on_disk: bool = True  # and not standard input, or a pipe that has a name

    @cached_property
    def name(self) -> str:
        return _shown(self.path)

    @cached_property
    def relative_name(self) -> str:
        """The name from the working folder, if the file is in it, as patches need it."""
        return self._name_from(Path.cwd())

    @cached_property
    def repository_name(self) -> str:
        """The name from the top of the repository, as code hosts need it."""
        from csc_core.project.git import repository_of

        path, top = absolute(self.path), repository_of(Path.cwd())
        if not (top and path.is_relative_to(top)):
            top = repository_of(path.parent)
        return self._name_from(top or Path.cwd())

    def _name_from(self, folder: Path) -> str:
        path = absolute(self.path)
        return _shown(path.relative_to(folder) if path.is_relative_to(folder) else path)

    @cached_property
    def lines(self) -> Lines:
        """Those of the file's `source`, in which reports count."""
        return Lines(self.file.source)


class Inputs:
    """What cannot be used is reported and noted in `errors`, and the rest goes on."""

    def __init__(self, args: Namespace) -> None:
        self.errors: dict[str, None] = {}  # an ordered set
        self._passed_over: dict[Path, str] = {}  # with the kind to count each under
        self._is_hook: bool = getattr(args, "pre_commit", False)
        self._flags = flags_of(args)
        self._encoding: str | None = args.encoding
        self._settings: dict[str, tuple[Settings, list[str]]] = {}
        self._stdin = Path(getattr(args, "stdin_name", None) or "<stdin>")
        names = [name for argument in args.paths for name in _matches(argument)]
        named = [path for name in names for path in self._expand(name)]
        self.paths = list({absolute(path): path for path in named}.values())
        self._reads_stdin = STDIN in args.paths

    def fail(self, message: str) -> None:
        if message not in self.errors:
            self.errors[message] = None
            notify(message)

    def prose(self, document: Document) -> list[str]:
        """The text of each passage; none, and an error, if the document is refused."""
        try:
            return [passage.text for passage in document.file.passages(document.settings.strings)]
        except CscError as error:
            self.fail(f"{document.name}: {error}")
            return []

    def unread_kinds(self) -> Counter[str]:
        """How many files of each kind the walks passed over."""
        unread = self._passed_over.keys() - map(absolute, self.paths) if self._passed_over else ()
        return Counter(self._passed_over[path] for path in sorted(unread))

    def exit_status(self, findings: int) -> int:
        return 2 if self.errors else int(findings > 0)

    def documents(self, bar: Bar) -> Iterator[Document]:
        """Read one document at a time, giving each its share of `bar`."""
        sizes = [_size(path) for path in self.paths]
        for path in bar.parts(self.paths, sizes):
            settings, problems = self._settings_of(path)
            for problem in problems:
                self.fail(problem)
            try:
                if not problems:  # findings under other settings than were meant would mislead
                    on_disk = not self._is_stdin(path) and os.path.isfile(path)  # noqa: PTH113
                    file = self._read(path)
                    if settings.strings and (fault := file.fault()):
                        self.fail(f"{path}: {fault}")
                    yield Document(path, file, settings, on_disk)
            except CscError as error:
                self.fail(str(error))

    def _is_stdin(self, path: Path) -> bool:
        return self._reads_stdin and absolute(path) == absolute(self._stdin)

    def _read(self, path: Path) -> Container:
        if not self._is_stdin(path):
            return open_container(path, read_bytes(path), self._encoding)
        if sys.stdin is None:
            raise CscError(_("{file}: standard input is closed", file=path))
        file = open_container(path, sys.stdin.buffer.read(MAX_BYTES + 1), self._encoding)
        if not self._encoding and file.text.isascii() and _QUESTION_MARKS.search(file.text):
            raise CscError(
                _(
                    "{file}: its Chinese seems to have become ???? on the way; name the file, or in"
                    " PowerShell set $OutputEncoding = [Text.Encoding]::UTF8 (if the marks are "
                    "meant, give --encoding utf-8)",
                    file=path,
                )
            )
        return file

    def _expand(self, name: str) -> Iterator[Path]:
        path = self._stdin if name == STDIN else Path(name)
        if self._is_excluded(path):
            if not self._is_hook and path.name != BASELINE_FILE:
                notify(_("{file}: skipped, since the `exclude` setting names it", file=path))
        elif name != STDIN and os.path.isdir(name):  # noqa: PTH112 (Path's may raise)
            from csc_core.project.walk import walk

            yield from filter(
                self._is_read, walk(path, self._is_excluded, self.fail, self._encoding)
            )
        elif not self._is_hook or self._is_read(path):
            yield path

    def _is_read(self, path: Path) -> bool:
        if kind := why_unread(path, self._settings_of(path)[0]):
            self._passed_over[absolute(path)] = kind
        return not kind

    def _is_excluded(self, path: Path) -> bool:
        return is_excluded(path, self._settings_of(path)[0])

    def _settings_of(self, path: Path) -> tuple[Settings, list[str]]:
        folder = os.path.dirname(os.path.abspath(path))  # noqa: PTH100, PTH120 (ten times as fast)
        if folder not in self._settings:
            self._settings[folder] = settings_for(path, flags=self._flags, encoding=self._encoding)
        return self._settings[folder]


def _matches(argument: str) -> list[str]:
    """Expand wildcards, which the shells of Windows leave to the program."""
    if argument == STDIN or os.path.lexists(argument):
        return [argument]
    pattern = argument.replace("[", "[[]")  # a bracket in a name is likelier than in a pattern
    return sorted(glob.glob(pattern)) or [argument]  # noqa: PTH207 (it may be absolute)


def _size(path: Path) -> int:
    try:
        return min(path.stat().st_size, MAX_BYTES) or 1
    except OSError:
        return 1  # reading it will say why


def _shown(path: Path) -> str:
    """A path with `/`, and with its Chinese readable under an ASCII locale too."""
    return path.as_posix().encode(errors="surrogateescape").decode(errors="surrogateescape")
