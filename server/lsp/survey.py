"""Look at the files on disk: which there are, and whether their findings may have changed."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from csc_core.errors import CscError
from csc_core.project.baseline import baselines_above, entries_by_file, entries_of
from csc_core.project.settings_files import is_excluded
from csc_core.settings import KEYS, Settings

SettingsOf = Callable[[Path], tuple[Settings, list[str]]]

_FOLDERS = 256  # whose settings are kept; a walk does not come back to a folder


@dataclass(frozen=True, slots=True)
class _Folder:
    settings: Settings
    baselines: list[Path]
    stamp: int


class Survey:
    """It reads each folder's settings once, so make a new one for each look."""

    def __init__(self, settings_of: SettingsOf) -> None:
        self.problems: dict[str, None] = {}  # an ordered set
        self._settings_of = settings_of
        self._folder = lru_cache(_FOLDERS)(self._read_folder)

    def settings(self, path: Path) -> Settings:
        return self._folder(path.parent).settings

    def files(self, tops: Iterable[Path]) -> Iterator[Path]:
        """Those of every kind that `check` would meet."""
        from csc_core.project.walk import walk

        for top in tops:
            if not self._is_excluded(top):
                is_folder = os.path.isdir(top)  # noqa: PTH112 (Path's may raise)
                yield from walk(top, self._is_excluded, self._fail, None) if is_folder else [top]

    def stamp(self, path: Path) -> int | None:
        """It changes with the file, its settings and its dismissals. None if it is gone."""
        folder = self._folder(path.parent)
        try:
            dismissed = [frozenset(entries_of(baseline, path)) for baseline in folder.baselines]
            return hash((folder.stamp, *filter(None, dismissed), *_version(path)))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, CscError):  # checking it will say why
            return folder.stamp

    def size_to_read(self, path: Path, *, is_named: bool) -> int | None:
        """None for a file that `check` passes over. It reads any that it is given by name."""
        from csc_core.project.selection import why_unread

        settings = self.settings(path)
        if settings.paused or (not is_named and why_unread(path, settings)):
            return None
        try:
            return path.stat().st_size
        except OSError:
            return 0  # reading it will say why

    def _is_excluded(self, path: Path) -> bool:
        return is_excluded(path, self.settings(path))

    def _fail(self, problem: str) -> None:
        self.problems[problem] = None

    def _read_folder(self, folder: Path) -> _Folder:
        settings, problems = self._settings_of(folder / "file")
        baselines = []
        for baseline in baselines_above(folder / "file"):
            try:
                entries_by_file(baseline)
                baselines.append(baseline)
            except CscError as error:
                problems.append(str(error))
        self.problems |= dict.fromkeys(problems)
        values = (getattr(settings, key) for key in KEYS)
        tables = (tuple(value.items()) for value in values if isinstance(value, Mapping))
        return _Folder(settings, baselines, hash((settings, *tables, *problems)))


def baseline_versions(path: Path | None) -> list[tuple[int, ...]]:
    """They change with any baseline that counts for a file, and take no reading."""
    with suppress(OSError):
        return [_version(baseline) for baseline in baselines_above(path)] if path else []
    return []


def _version(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
