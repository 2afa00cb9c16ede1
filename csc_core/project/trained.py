"""What `csc-lsp train` keeps in a project's .csc folder. It may come from anyone's repository."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.project.settings_files import TRAINED_FOLDER
from csc_core.text.atomic_write import write_file

T = TypeVar("T")


@dataclass(frozen=True)
class TrainedFile(Generic[T]):
    name: str
    command: str  # the one that writes it
    read: Callable[[Path], T]  # raises ValueError with the reason, if the content is unusable
    most_bytes: int

    def path(self, root: Path) -> Path:
        return root / TRAINED_FOLDER / self.name

    def load(self, root: Path | None) -> T | None:
        """None if nothing was trained. It is the same object until the file changes."""
        if root is None or not os.path.isfile(path := self.path(root)):  # noqa: PTH113 (may raise)
            return None
        try:
            status = path.stat()
            if status.st_size > self.most_bytes:
                raise ValueError(
                    _(
                        "it is over the limit of {most_bytes} MB",
                        most_bytes=self.most_bytes // 10**6,
                    )
                )
            return _read(self.read, path, status.st_mtime_ns, status.st_size)
        except (OSError, ValueError, RecursionError) as error:
            raise CscError(
                _(
                    "{file} cannot be used: {error}. Run `{command}` again, or delete the file",
                    file=path,
                    error=str(error)[:200],
                    command=self.command,
                )
            ) from error

    def store(self, root: Path, data: bytes) -> Path:
        """Replace the file in one step, for a running server's sake, and never through a link."""
        path = self.path(root)
        if not path.parent.resolve().is_relative_to(root.resolve()):
            raise CscError(
                _(
                    "{parent} is a link out of the project, so nothing was written",
                    parent=path.parent,
                )
            )
        if len(data) > self.most_bytes:
            raise CscError(
                _(
                    "{file} would be over {most_bytes} MB; train on less",
                    file=path,
                    most_bytes=self.most_bytes // 10**6,
                )
            )
        path.parent.mkdir(exist_ok=True)
        write_file(path, data)
        return path


@lru_cache(maxsize=8)
def _read(read: Callable[[Path], T], path: Path, _modified: int, _size: int) -> Any:
    return read(path)


def require_format(found: object, readable: int) -> None:
    if found != readable:
        raise ValueError(
            _(
                "it has format {found!r}, which needs a newer csc-lsp: this one reads {readable}",
                found=found,
                readable=readable,
            )
        )
