"""Decide which document the worker checks next, and when it must put one down."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from csc_core.finding import Finding, Progress
from csc_lsp.lsp.composing import COMPOSING_SECONDS, composed_clause, finished_a_sentence, steadied
from csc_lsp.lsp.document import Document, moved, nearest, spliced
from csc_lsp.lsp.preview import Part, confirmed, part_around

# In seconds of `perf_counter`, since `monotonic` on Windows is too coarse to order events by.
DEBOUNCE = 0.04  # gathers a burst of edits; a lone one that finishes a sentence does not wait
QUIET = 0.5  # the backlog waits for such a pause in typing, since a batch put down is wasted,
PATIENCE = 5.0  # but no longer than this,
TURN = 0.5  # and then keeps the worker for this long, or until a sentence is finished
LONG_CHECK = 1.5  # a check with more than this left after one turn shows its results part by part

# In code points.
FIRST_REACH = 400  # each further part reaches twice as far
PAGE = 2_000  # a longer document that awaits its first check has an edited sentence checked first
BOOK = 200_000  # a longer one always has, since just going through it takes half a second,
BOOK_PER_SECOND = 1_000_000  # and the rest waits for a pause that grows with it

Check = Callable[[Document, str, Progress], Awaitable[list[Finding] | None]]
"""Check a source as the given document. None means that it failed, and that the user was told."""
Sift = Callable[[Document, str, list[Finding]], Awaitable[list[Finding]]]
"""Keep the findings in a document's whole text that the user has not set aside."""

_T = TypeVar("_T")


class Abandoned(Exception):
    """Raised from `progress`. The sentences that were done stay in the model's cache."""


class TooLong(Abandoned):
    """The whole document would keep the writer waiting."""


@dataclass(eq=False, slots=True)
class _Job:
    """A document that is owed a check. An edit makes a new job, which makes the old one stale."""

    document: Document
    edited: float = -math.inf
    urgent: bool = False  # the writer is waiting for it
    reach: int | None = None  # of the part to check next; None for the whole document
    not_before: float = -math.inf


class _Pace:
    """How a check is getting on, from reports that may repeat themselves in mid-batch."""

    def __init__(self) -> None:
        self._first = self._last = 0.0, 0  # when, and how much was done
        self._total = -1

    def note(self, now: float, done: int, total: int) -> bool:
        """Return whether more is done than before."""
        if total != self._total:  # another stage; loading a model is no measure of its speed
            self._first = self._last = now, done
            self._total = total
        gained = done > self._last[1]
        if gained:
            self._last = now, done
        return gained

    def has_had_turn(self, now: float) -> bool:
        return self._last != self._first and now - self._first[0] > TURN

    def is_long(self) -> bool:
        (began, had), (when, done) = self._first, self._last
        return (when - began) * (self._total - done) > LONG_CHECK * (done - had)


class Scheduler:
    """Edited documents go first. The others take turns, beginning with the last one opened."""

    def __init__(self, check: Check, sift: Sift, publish: Callable[[Document], None]) -> None:
        self._check = check
        self._sift = sift
        self._publish = publish
        self._jobs: dict[Document, _Job] = {}  # the backlog is served from the end
        self._wake, self._idle = asyncio.Event(), asyncio.Event()
        self._last_edit = self._last_sentence = self._last_arrival = -math.inf
        self._backlog_served = time.perf_counter()

    def add(self, document: Document) -> None:
        """Check a document that was opened, or whose settings or model changed."""
        old = self._jobs.get(document)
        self._put(_Job(document, old.edited, old.urgent) if old else _Job(document))

    def edited(self, document: Document) -> None:
        now = time.perf_counter()
        if now - self._last_edit > QUIET and all(job.urgent for job in self._jobs.values()):
            self._backlog_served = now
        in_burst, self._last_edit = now - self._last_edit < DEBOUNCE, now
        job = _Job(document, edited=now, urgent=True, not_before=now + DEBOUNCE)
        if finished_a_sentence(document):
            self._last_sentence = now
            job.not_before = job.not_before if in_burst else now
        if old := self._jobs.get(document):
            unread = old.edited == -math.inf and len(document.text.string) > PAGE
            job.reach = 0 if unread or old.reach is not None else None
        self._put(job)

    def remove(self, document: Document) -> None:
        self._jobs.pop(document, None)
        self._wake.set()

    async def spare_time(self) -> None:
        """Wait until no open document is ready to be checked."""
        while not self._idle.is_set():
            await self._idle.wait()

    async def in_spare_time(self, work: Callable[[Progress], Awaitable[_T]]) -> _T:
        """Do work that gives way to every open document, and begins again when it has."""
        asked = time.perf_counter()
        while True:
            await self.spare_time()
            with suppress(Abandoned):
                insists = time.perf_counter() > asked + PATIENCE
                asked = time.perf_counter() if insists else asked
                return await work(self._giving_way(insists=insists))

    def _giving_way(self, *, insists: bool) -> Progress:
        """Work that never fits between two keystrokes gets a turn, as the backlog does."""
        started, pace = time.perf_counter(), _Pace()

        def progress(done: int, total: int) -> None:
            pace.note(now := time.perf_counter(), done, total)
            may_stay = insists and not pace.has_had_turn(now) and self._last_sentence <= started
            if done < total and not self._idle.is_set() and not may_stay:
                raise Abandoned

        return progress

    async def run(self) -> None:
        while True:
            job = await self._next_job()
            try:
                await self._advance(job)
            except TooLong:
                if owed := self._jobs.get(job.document):
                    owed.reach = 0 if owed.urgent else FIRST_REACH
            except Abandoned:
                pass

    def _put(self, job: _Job) -> None:
        self.remove(job.document)
        self._jobs[job.document] = job
        self._last_arrival = time.perf_counter()
        self._idle.clear()
        self._wake.set()

    def _is_current(self, job: _Job) -> bool:
        return self._jobs.get(job.document) is job

    def _due(self, job: _Job) -> float:
        if job.urgent:
            return job.not_before
        return max(job.not_before, min(self._last_edit + QUIET, self._backlog_served + PATIENCE))

    async def _next_job(self) -> _Job:
        while True:
            now = time.perf_counter()
            if ready := [job for job in reversed(self._jobs.values()) if self._due(job) <= now]:
                self._idle.clear()
                return max(ready, key=lambda job: job.urgent)
            if not any(job.urgent for job in self._jobs.values()):
                self._idle.set()
            self._wake.clear()
            delay = min((self._due(job) - now for job in self._jobs.values()), default=None)
            with suppress(TimeoutError):
                async with asyncio.timeout(delay):
                    await self._wake.wait()

    async def _advance(self, job: _Job) -> None:
        """Check the whole document, or its next part."""
        document, source = job.document, job.document.text.string
        whole = part = Part(0, len(source))
        is_long = job.reach is not None or (job.urgent and len(source) > BOOK)
        if is_long and not document.is_notebook_file:
            part = part_around(source, document.cursor, job.reach or 0)
        offset, isolated = part.isolate(source)
        found = await self._check(document, isolated, self._watch(job))
        if found and offset:
            found = [moved(finding, offset) for finding in found]
            if not set(found) <= set(document.findings):
                found = await asyncio.to_thread(confirmed, source, document.language, found)
        found = found and await self._sift(document, source, found)
        if not job.urgent:
            self._backlog_served = time.perf_counter()
        if not self._is_current(job):
            return
        self.remove(document)
        if found is None:  # an empty list would say "no typos"
            if document.is_underlined:
                self._publish(document)
            if part != whole:  # the rules that still work may find something in the rest
                self._put(_Job(document, job.edited))
            return

        shown = document.findings
        settled = job.edited + COMPOSING_SECONDS
        composing = time.perf_counter() < settled and composed_clause(document) is not None
        found, unshown = nearest(spliced(shown, found, part.start, part.end), document.cursor)
        if part == whole or unshown:
            document.unshown = unshown if part == whole else None
        document.findings = steadied(document, found, composing=composing)
        if part == whole or job.urgent or document.findings != shown:
            self._publish(document)

        if part != whole:
            self._jobs = {document: _rest_of(job), **self._jobs}  # the others have a turn first
        elif composing and document.findings != found:
            self._put(_Job(document, job.edited, not_before=settled))

    def _watch(self, job: _Job) -> Progress:
        """Make the callback, run on the worker, that abandons a check for a better one."""
        started = time.perf_counter()
        overdue = started < self._last_edit + QUIET
        pace = _Pace()

        def progress(done: int, total: int) -> None:
            now = time.perf_counter()
            if pace.note(now, done, total) and not job.urgent:
                self._backlog_served = now
            stale = not self._is_current(job)
            if done >= total and not stale:
                return
            had_turn = pace.has_had_turn(now)
            if job.urgent:
                yields = stale
            else:
                insists = overdue and not had_turn and self._last_sentence <= started
                yields = (stale or self._last_arrival > started) and not insists
            if job.reach is None and pace.is_long() and (yields or had_turn):
                raise TooLong
            if yields:
                raise Abandoned

        return progress


def _rest_of(job: _Job) -> _Job:
    """What is owed after one part."""
    if job.reach is not None:
        return _Job(job.document, job.edited, reach=max(2 * job.reach, FIRST_REACH))
    pause = len(job.document.text.string) / BOOK_PER_SECOND
    return _Job(job.document, job.edited, not_before=job.edited + pause)
