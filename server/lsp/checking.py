"""Run the engine on the worker, under each document's current settings."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from lsprotocol import types as lsp

from csc_core import Engine
from csc_core.catalogue import N_, _
from csc_core.errors import CheckError, CscError, ModelError, describe_crash
from csc_core.finding import Finding, Progress, Source
from csc_core.project.baseline import without_dismissed
from csc_core.project.settings_files import is_excluded
from csc_core.prose.quoting import mentions_han
from csc_core.rules import CHINESE_RULES
from csc_core.settings import Settings
from csc_core.text_file import MAX_BYTES, read_text
from csc_lsp.lsp.configuration import Configuration
from csc_lsp.lsp.document import Document
from csc_lsp.lsp.model_choice import ModelChoice
from csc_lsp.lsp.notebook_files import as_read, notebook_in
from csc_lsp.lsp.reporter import Reporter
from csc_lsp.lsp.scheduler import Abandoned
from csc_lsp.lsp.survey import baseline_versions
from csc_lsp.memory import giving_memory_back

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")

_TOO_LARGE = N_("{name}: too large: the limit is {size} MB")


@lru_cache(maxsize=8)  # open documents may have different settings
def engine_for(settings: Settings) -> Engine:
    from csc_core.project.cache import shared_cache

    return Engine(settings, cache=shared_cache())


def _holds(path: Path | None, text: str) -> bool:
    """Whether a file holds just this text. No other text may leave a trace in the cache."""
    try:
        return path is not None and path.is_file() and read_text(path).text == text
    except (CscError, OSError):
        return False


class Checking:
    def __init__(
        self, configuration: Configuration, reporter: Reporter, recheck: Callable[[], None]
    ) -> None:
        self._configuration, self._reporter = configuration, reporter
        self._worker = ThreadPoolExecutor(1, "check")
        self.models = ModelChoice(self._worker, reporter, recheck)

    async def check(
        self, document: Document, source: str, progress: Progress
    ) -> list[Finding] | None:
        """The findings in `source`, or None after telling the user why there are none."""
        await self._configuration.known()
        try:
            return await self._check_and_report(document, source, progress)
        except Abandoned:
            raise
        except Exception as error:
            self._reporter.crashed(error, document.name)
            self._reporter.document_status(document, "failed", Settings(), describe_crash(error))
            return None

    async def _check_and_report(
        self, document: Document, source: str, progress: Progress
    ) -> list[Finding] | None:
        settings, problems = document.checked_under = self._configuration.settings(document.path)
        document.baselines = baseline_versions(document.path)
        status = partial(self._reporter.document_status, document, settings=settings)
        if settings.paused:
            status("paused")
            return []
        for problem in problems:
            self._reporter.tell_once(problem, lsp.MessageType.Warning)
        if document.path and is_excluded(document.path, settings):
            status("excluded")
            return []
        findings, failures = await self._check(document, source, settings, progress)
        for failure in failures:
            self._reporter.tell_once(failure)
        status("failed" if failures else "checked", message="; ".join(failures))
        return findings if findings or not failures else None

    async def _check(
        self, document: Document, source: str, settings: Settings, progress: Progress
    ) -> tuple[list[Finding], list[str]]:
        """What the rules that work find, and why the others do not."""
        whole = document.text.string
        if len(whole) > MAX_BYTES // 4 and len(whole.encode()) > MAX_BYTES:
            return [], [_(_TOO_LARGE, name=document.name, size=MAX_BYTES // 10**6)]
        is_saved = document.last_edit is None and await asyncio.to_thread(
            _holds, document.path, source
        )
        try:
            notebook = (
                await asyncio.to_thread(notebook_in, document, source)
                if document.is_notebook_file
                else None
            )
        except CscError as error:
            return [], [str(error)]
        if notebook is None:
            read = Source(source, [(0, len(source), document.language)], is_saved)
            return await self._findings(read, document.path, settings, progress)
        read = Source(notebook.text, notebook.sections, is_saved)
        findings, failures = await self._findings(read, document.path, settings, progress)
        return [*map(notebook.to_source, findings)], failures

    async def _findings(
        self, source: Source, path: Path | None, settings: Settings, progress: Progress
    ) -> tuple[list[Finding], list[str]]:
        has_han = mentions_han(source.text)
        if source.on_disk:
            known = await asyncio.to_thread(
                engine_for(settings).cached, source.text, source.sections
            )
            if known is not None:  # the model is still to be ready for the first keystroke
                self._reporter.in_background(self.usable(settings, path, has_han=has_han))
                return known, []
        usable, failures = await self.usable(settings, path, has_han=has_han)
        [found] = await self.on_worker(engine_for(usable).check_many, [source], progress)
        if isinstance(found, CheckError):
            return found.findings, [*failures, *map(str, found.causes)]
        return ([], [*failures, str(found)]) if isinstance(found, CscError) else (found, failures)

    async def sift(self, document: Document, text: str, findings: list[Finding]) -> list[Finding]:
        """Leave out what the baseline lists."""

        def kept(path: Path) -> list[Finding]:
            read, placed = as_read(document, text, findings)
            unlisted = set(without_dismissed(path, read, placed))
            return [f for f, there in zip(findings, placed, strict=True) if there in unlisted]

        try:
            if document.path and document.baselines:
                return await asyncio.to_thread(kept, document.path)
        except CscError as error:
            self._reporter.tell_once(str(error), lsp.MessageType.Warning)
        except Exception as error:
            self._reporter.crashed(error, document.name)
        return findings

    async def on_worker(self, work: Callable[[*_Args], _T], *args: *_Args) -> _T:
        def run() -> _T:
            with giving_memory_back():
                return work(*args)

        return await asyncio.wrap_future(self._worker.submit(run))

    async def usable(
        self, settings: Settings, path: Path | None, *, has_han: bool
    ) -> tuple[Settings, list[str]]:
        """Name a model that is loaded; or turn off the rules that need one, and give the cause."""
        if not settings.rules & CHINESE_RULES or not has_han:
            return replace(settings, model="small"), []  # for Han written as entities: no download
        # A repository's settings cannot start a download that the user has ruled out.
        allowed = self._configuration.editor_settings(path).get("model") != "small"
        try:
            return await self.models.prepare(settings, may_download=allowed), []
        except ModelError as error:
            off = (*settings.disable, *(settings.rules & CHINESE_RULES))
            return replace(settings, disable=off), [str(error)]
