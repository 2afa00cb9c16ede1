"""What git ignores: by its own word inside a repository, and by .gitignore files elsewhere."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.project.git import GitError, fields, git, repository_of
from csc_core.text.lines import LINE_END
from csc_core.text.patterns import Patterns
from csc_core.text_file import decode_with_hint, read_bytes

_LIST_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


@dataclass(frozen=True, slots=True)
class Ignores:
    """Knows which entries of one folder are ignored."""

    folder: Path  # absolute
    fail: Callable[[str], None]
    encoding: str | None  # of a .gitignore whose own cannot be detected
    way: str = ""  # from the repository's top to the folder, with a / after each name
    listed: frozenset[str] | None = None  # git's answer, where there is one
    rules: tuple[tuple[str, Patterns], ...] = ()  # innermost first, each with its way here

    @classmethod
    def at(cls, folder: Path, fail: Callable[[str], None], encoding: str | None) -> Self:
        """Begin at an absolute folder. Whoever names an ignored one wants it checked."""
        top = repository_of(folder) or (Path.cwd() if folder.is_relative_to(Path.cwd()) else folder)
        ignores = cls(top, fail, encoding)._entered()
        for name in folder.relative_to(top).parts:
            if ignores.has(name, is_folder=True):
                ignores = replace(ignores, listed=None, rules=())
            ignores = ignores.inside(name)
        return ignores

    def has(self, name: str, is_folder: bool) -> bool:
        if self.listed is not None:
            return self.way + name + "/" * is_folder in self.listed
        verdicts = (patterns.verdict(way + name, is_folder) for way, patterns in self.rules)
        return next((verdict for verdict in verdicts if verdict is not None), False)

    def inside(self, name: str) -> Self:
        rules = tuple((f"{way}{name}/", patterns) for way, patterns in self.rules)
        moved = replace(self, folder=self.folder / name, way=f"{self.way}{name}/", rules=rules)
        return moved._entered()

    def _entered(self) -> Self:
        if os.path.lexists(self.folder / ".git"):
            try:
                listed = frozenset(fields(git(self.folder, "--work-tree=.", *_LIST_IGNORED)))
                return replace(self, way="", listed=listed, rules=())
            except GitError as error:
                logging.getLogger(__name__).warning(
                    _(
                        "{folder}: going by its .gitignore files alone ({cause})",
                        folder=self.folder,
                        cause=error,
                    )
                )
                fresh = replace(self, listed=None, rules=())
                return fresh._with(".git/info/exclude")._with(".gitignore")
        return self._with(".gitignore") if self.listed is None else self

    def _with(self, name: str) -> Self:
        file = self.folder / name
        if not os.path.isfile(file):  # noqa: PTH113 (Path's raises in an unreadable folder)
            return self
        try:
            text = decode_with_hint(read_bytes(file), str(file), self.encoding).text
        except CscError as error:
            self.fail(str(error))
            return self
        return replace(self, rules=(("", Patterns(LINE_END.split(text))), *self.rules))
