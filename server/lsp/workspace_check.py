"""The workspace check, and the findings that it keeps current for files that are not open."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, NoReturn

from lsprotocol import types as lsp

from csc_core.catalogue import N_, _
from csc_core.finding import Progress
from csc_core.project.settings_files import PYPROJECT_FILE
from csc_lsp.lsp.checking import Checking
from csc_lsp.lsp.closed_files import check_files
from csc_lsp.lsp.configuration import Configuration
from csc_lsp.lsp.reporter import Bar, Reporter
from csc_lsp.lsp.scheduler import Abandoned, Scheduler
from csc_lsp.lsp.shown_files import ShownFiles
from csc_lsp.lsp.survey import Survey

_LOOKS = 100  # files that are looked at in one turn on the worker
_FEWEST_BYTES, _MOST_BYTES = 2_000, 128_000  # of the files that are checked in one turn,
_BYTES_OF_A_FILE = 1_000  # each counting for at least this much
_LONG_TURN = 1.0  # seconds
_MANY = 50  # changed files, which get a progress bar unasked
_POLL_SECONDS = 2.0
# The share of the time that may go to walking: after a sign of change, and without one.
_SHARE_ON_SIGN, _SHARE_WATCHED, _SHARE_UNWATCHED = 0.2, 0.002, 0.03

_CHECKING = N_("Checking the workspace")
_SO_FAR = N_("{done:,} of {total:,} files")


@dataclass(slots=True)
class Tally:
    """The answer to `csc.checkWorkspace`."""

    files: int = 0
    findings: int = 0
    unread: int = 0  # not checked, or not by every rule
    cancelled: bool = False


class _Look(NamedTuple):
    path: Path
    stamp: int
    size: int | None  # None for a file that is not to be read


@dataclass(slots=True)
class _Run:
    asked: Collection[Path] = ()  # what the user wants checked, changed or not
    is_cancelled: Callable[[], bool] = lambda: False
    bar: Bar | None = None
    looked: float = 0.0  # seconds that went to finding what is due
    due: deque[_Look] = field(default_factory=deque)
    tally: Tally = field(default_factory=Tally)


class _Stopped(Exception):
    """By the user, who cancelled or paused."""


class WorkspaceCheck:
    """It keeps a number for each file, and no text or findings. All work is in spare time."""

    def __init__(
        self,
        configuration: Configuration,
        checking: Checking,
        scheduler: Scheduler,
        reporter: Reporter,
        shown: ShownFiles,
    ) -> None:
        self._configuration, self._checking, self._scheduler = configuration, checking, scheduler
        self._reporter, self._shown = reporter, shown
        self._tops: set[Path] = set()
        self._stamps: dict[Path, int | None] = {}  # None if a cancelled check did not reach it
        self._touched: set[Path] = set()  # known files that are due, whatever their stamp
        self._era = 0  # part of each stamp
        self._has_sign = self._is_paused = self._has_ended = False
        self._wake, self._running = asyncio.Event(), asyncio.Lock()
        self._turn_bytes = _FEWEST_BYTES
        self._walked = self._walk_cost = 0.0

    async def check(self, tops: Collection[Path], is_cancelled: Callable[[], bool]) -> Tally:
        """Publish the diagnostics of every file that `check` would walk, and follow them."""
        self._configuration.watch_files()
        run = _Run(tops, is_cancelled)
        await self._refresh(run, walks=True)
        return run.tally

    async def follow(self) -> NoReturn:
        """Many editors watch no files, so the disk is looked at now and then as well."""
        while True:
            self._wake.clear()
            delay = self._walked + self._pause_between_walks() - time.monotonic()
            is_active = bool(self._tops or self._stamps) and not self._is_halted()
            if not is_active or (delay > 0 and not self._touched):
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wake.wait(), delay if is_active else None)
                continue
            try:
                await self._refresh(_Run(), walks=not self._touched)
            except Exception as error:
                self._reporter.crashed(error, _(_CHECKING))

    def changed(self, path: Path, *, only_within: bool = True) -> None:
        """A file was written to, or else made or deleted. An unknown one may hold settings."""
        if not (self._touch(path) and only_within and path.name != PYPROJECT_FILE):
            self.look_again()

    def look_again(self, *, all_stale: bool = False) -> None:
        self._era += all_stale
        self._has_sign = True
        self._wake.set()

    def leave(self, folder: Path) -> None:
        """A folder was taken out of the workspace."""
        held = self._configuration.workspace_of
        self._tops = {top for top in self._tops if held(top) or not top.is_relative_to(folder)}
        self.look_again()

    def pause(self, is_paused: bool) -> None:
        if is_paused != self._is_paused:
            self._is_paused = is_paused
            self._shown.clear_all()
            self.look_again(all_stale=True)

    def end(self) -> None:
        self._has_ended = True

    def keeps(self, path: Path, uri: str) -> bool:
        """Whether a closed document's diagnostics stay, until those of its file replace them."""
        return not self._is_paused and self._touch(path) and self._shown.take_over(path, uri)

    def _touch(self, path: Path) -> bool:
        if is_known := self._stamps.get(path) is not None:
            self._touched.add(path)
            self._wake.set()
        return is_known

    def _pause_between_walks(self) -> float:
        if self._has_sign:
            return self._walk_cost / _SHARE_ON_SIGN
        share = _SHARE_WATCHED if self._configuration.watches_files else _SHARE_UNWATCHED
        return max(_POLL_SECONDS, self._walk_cost / share)

    async def _refresh(self, run: _Run, *, walks: bool) -> None:
        async with AsyncExitStack() as stack:
            bar = self._reporter.progress(_(_CHECKING), cancellable=True)
            run.bar = await stack.enter_async_context(bar) if run.asked else None
            await stack.enter_async_context(self._running)
            stack.callback(self._wake.set)
            try:
                await (self._walk(run) if walks else self._look_at_touched(run))
                if run.bar is None and len(run.due) > _MANY:
                    run.bar = await stack.enter_async_context(bar)
                await self._check_due(run)
            except _Stopped:
                run.tally.cancelled = True
                for path, stamp, _size in () if self._is_halted() else run.due:
                    if self._stamps.get(path) != stamp:
                        self._stamps[path] = None
                        self._shown.clear(path)

    async def _walk(self, run: _Run) -> None:
        survey, tops = Survey(self._configuration.settings), set(run.asked or self._tops)
        self._has_sign &= bool(run.asked)
        try:
            met = await self._look(run, survey, survey.files(sorted(tops)), bool(run.asked))
        finally:
            self._walked = time.monotonic()
        self._walk_cost = max(run.looked, self._walk_cost if run.asked else 0)
        self._tops.update(run.asked)
        gone = self._stamps.keys() - met
        self._forget(path for path in gone if not run.asked or not tops.isdisjoint(path.parents))

    async def _look_at_touched(self, run: _Run) -> None:
        touched, self._touched = self._touched, set()
        met = await self._look(run, Survey(self._configuration.settings), sorted(touched), True)
        self._forget(touched - met)

    def _forget(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._stamps.pop(path, None)
            self._shown.clear(path)

    async def _look(
        self, run: _Run, survey: Survey, paths: Iterable[Path], is_forced: bool
    ) -> set[Path]:
        """Note which of the files are due, and return all that are there."""
        met: set[Path] = set()

        def looks() -> Iterator[_Look | None]:
            for path in paths:
                if path in met or (stamp := survey.stamp(path)) is None:
                    continue
                met.add(path)
                stamp += self._era
                if is_forced or self._stamps.get(path, 0) not in (stamp, None):
                    is_named = path in run.asked or path in self._tops
                    yield _Look(path, stamp, survey.size_to_read(path, is_named=is_named))
                else:
                    yield None

        def next_looks() -> list[_Look | None]:
            started = time.monotonic()
            seen = list(islice(pending, _LOOKS))
            run.looked += time.monotonic() - started
            return seen

        pending = looks()
        while True:
            await self._scheduler.spare_time()
            self._stop_if_told(run)
            if not (seen := await self._checking.on_worker(next_looks)):
                break
            for look in filter(None, seen):
                if look.size is None:
                    self._stamps[look.path] = look.stamp
                    self._shown.clear(look.path)
                else:
                    run.due.append(look)
        for problem in survey.problems:
            self._reporter.tell_once(problem, lsp.MessageType.Warning)
        return met

    async def _check_due(self, run: _Run) -> None:
        total = len(run.due)
        while run.due:
            await self._scheduler.in_spare_time(partial(self._take_turn, run))
            if run.bar:
                done = total - len(run.due)
                run.bar.show(100 * done // total, _(_SO_FAR, done=done, total=total))

    async def _take_turn(self, run: _Run, gives_way: Progress) -> None:
        """Check the next few files: more while that is quick, fewer if typing interrupts it."""

        def progress(done: int, total: int) -> None:
            self._stop_if_told(run)
            gives_way(done, total)

        started, room = time.monotonic(), self._turn_bytes
        paths: list[Path] = []
        for look in run.due:
            room -= max(look.size or 0, _BYTES_OF_A_FILE)
            if paths and room < 0:
                break
            paths.append(look.path)
        survey = Survey(self._configuration.settings)
        try:
            results = await check_files(
                self._checking, survey, paths, self._configuration.counting, progress
            )
        except Abandoned:
            self._turn_bytes = max(self._turn_bytes // 4, _FEWEST_BYTES)
            raise
        self._stop_if_told(run)
        if time.monotonic() - started < _LONG_TURN:
            self._turn_bytes = min(self._turn_bytes * 2, _MOST_BYTES)
        self._stamps.update(run.due.popleft()[:2] for _path in paths)
        self._shown.show({r.path: r.diagnostics for r in results}, even_if_clean=bool(run.asked))
        for result in results:
            run.tally.files += not result.is_unread
            run.tally.findings += result.findings
            run.tally.unread += result.is_unread or result.is_faulty or bool(result.failures)
            for failure in result.failures:
                self._reporter.tell_once(failure)

    def _is_halted(self) -> bool:
        return self._is_paused or self._has_ended

    def _stop_if_told(self, run: _Run) -> None:
        if self._is_halted() or run.is_cancelled() or (run.bar and run.bar.cancel.cancelled()):
            raise _Stopped
