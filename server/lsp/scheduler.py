"""Decide which document the worker checks next, and when it must put one down."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from csc_core.finding import Finding, Progress
from csc_lsp.lsp.composing import COMPOSING_SECONDS, composed_clause, steadied
from csc_lsp.lsp.document import Document, spliced
from csc_lsp.lsp.preview import Part, part_around

# In seconds.
DEBOUNCE = 0.04  # gathers a burst of edits, and leaves the model its 100 ms of a squiggle's 200
QUIET = 0.5  # the backlog waits for such a pause in typing, since a batch cannot be put down,
PATIENCE = 5.0  # but no longer than this,
TURN = 0.5  # and then keeps the worker for this long
LONG_CHECK = 1.5  # a check with more than this left after one turn shows its results part by part

FIRST_REACH = 400  # code points; each further part reaches twice as far

Check = Callable[[Document, str, Progress], Awaitable[list[Finding] | None]]
"""Check a source as the given document. None means that it failed, and that the user was told."""


class Abandoned(Exception):
    """Raised between the model's batches. The sentences that were done stay in its cache."""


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


class Scheduler:
    """Edited documents go first. The others take turns, beginning with the last one opened."""

    def __init__(self, check: Check, publish: Callable[[Document], None]) -> None:
        self._check = check
        self._publish = publish
        self._jobs: dict[Document, _Job] = {}  # the backlog is served from the end
        self._wake = asyncio.Event()
        self._last_edit = self._last_arrival = -math.inf
        self._backlog_served = time.monotonic()

    def add(self, document: Document) -> None:
        """Check a document that was opened, or whose settings or model changed."""
        old = self._jobs.get(document)
        self._put(_Job(document, old.edited, old.urgent) if old else _Job(document))

    def edited(self, document: Document) -> None:
        now = time.monotonic()
        if now - self._last_edit > QUIET and all(job.urgent for job in self._jobs.values()):
            self._backlog_served = now
        self._last_edit = now
        old = self._jobs.get(document)
        reach = 0 if old and old.reach is not None else None
        self._put(_Job(document, edited=now, urgent=True, reach=reach, not_before=now + DEBOUNCE))

    def remove(self, document: Document) -> None:
        self._jobs.pop(document, None)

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
        self._last_arrival = time.monotonic()
        self._wake.set()

    def _is_current(self, job: _Job) -> bool:
        return self._jobs.get(job.document) is job

    def _due(self, job: _Job) -> float:
        if job.urgent:
            return job.not_before
        return max(job.not_before, min(self._last_edit + QUIET, self._backlog_served + PATIENCE))

    async def _next_job(self) -> _Job:
        while True:
            now = time.monotonic()
            if ready := [job for job in reversed(self._jobs.values()) if self._due(job) <= now]:
                return max(ready, key=lambda job: job.urgent)
            self._wake.clear()
            delay = min((self._due(job) - now for job in self._jobs.values()), default=None)
            with suppress(TimeoutError):
                async with asyncio.timeout(delay):
                    await self._wake.wait()

    async def _advance(self, job: _Job) -> None:
        """Check the whole document, or its next part."""
        document, source = job.document, job.document.text.string
        whole = part = Part(0, len(source))
        if job.reach is not None:
            focus = document.last_edit.cursor if document.last_edit else 0
            part = part_around(source, focus, job.reach)
        try:
            found = await self._check(document, part.isolate(source), self._watch(job))
        finally:
            if not job.urgent:
                self._backlog_served = time.monotonic()
        if not self._is_current(job):
            return
        self.remove(document)
        if found is None:  # an empty list would say "no typos"
            if document.is_underlined:
                self._publish(document)
            return

        shown = document.findings
        settled = job.edited + COMPOSING_SECONDS
        composing = time.monotonic() < settled and composed_clause(document) is not None
        found = spliced(shown, found, part.start, part.end)
        document.findings = steadied(document, found, composing=composing)
        if part == whole or job.urgent or document.findings != shown:
            self._publish(document)

        if part != whole:
            reach = max(2 * (job.reach or 0), FIRST_REACH)
            self._jobs = {document: _Job(document, job.edited, reach=reach), **self._jobs}
        elif composing and document.findings != found:
            self._put(_Job(document, job.edited, not_before=settled))

    def _watch(self, job: _Job) -> Progress:
        """Make the callback, run on the worker, that abandons a check for a better one."""
        started = time.monotonic()
        overdue = started < self._last_edit + QUIET
        first: tuple[float, int, int] | None = None

        def progress(done: int, total: int) -> None:
            nonlocal first
            now = time.monotonic()
            if first is None or first[2] != total:  # loading a model is no measure of its speed
                first = now, done, total
            spent, gained = now - first[0], done - first[1]
            stale = not self._is_current(job)
            if done >= total and not stale:
                return
            overtaken = not job.urgent and self._last_arrival > started
            yields = (stale or overtaken) and (job.urgent or not overdue or spent > TURN)
            long = gained > 0 and spent * (total - done) > LONG_CHECK * gained
            if long and job.reach is None and (yields or spent > TURN):
                raise TooLong
            if yields:
                raise Abandoned

        return progress
