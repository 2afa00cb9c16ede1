"""Run the engine on the worker, under each document's current settings."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache

from lsprotocol import types as lsp

from csc_core import Engine
from csc_core.catalogue import N_, _
from csc_core.chinese.text.symbols import HAN_CHARACTER
from csc_core.errors import CheckError, CscError
from csc_core.finding import Finding, Progress
from csc_core.project.settings_files import is_excluded
from csc_core.rules import CHINESE_RULES
from csc_core.settings import Settings
from csc_core.text_file import MAX_BYTES
from csc_lsp.lsp.configuration import Configuration
from csc_lsp.lsp.document import Document
from csc_lsp.lsp.model_choice import ModelChoice
from csc_lsp.lsp.reporter import Reporter
from csc_lsp.lsp.scheduler import Abandoned
from csc_lsp.memory import giving_memory_back

_TOO_LARGE = N_("{name}: too large: the limit is {size} MB")
_engine = lru_cache(maxsize=8)(Engine)  # open documents may have different settings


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
            settings, problems = self._configuration.settings(document.path)
            document.checked_under = settings, problems
            for problem in problems:
                self._reporter.tell_once(problem, lsp.MessageType.Warning)
            if document.path and is_excluded(document.path, settings):
                return []
            whole = document.text.string
            if len(whole) > MAX_BYTES // 4 and len(whole.encode()) > MAX_BYTES:
                raise CscError(_(_TOO_LARGE, name=document.name, size=MAX_BYTES // 10**6))
            usable = await self._usable(settings, document, source)
            work = self._worker.submit(_run, usable, source, document.language, progress)
            findings = await asyncio.wrap_future(work)
            return findings if findings or usable.rules == settings.rules else None
        except Abandoned:
            raise
        except CheckError as error:
            for cause in error.causes:
                self._reporter.tell_once(str(cause))
            return error.findings or None
        except CscError as error:
            self._reporter.tell_once(str(error))
        except Exception as error:
            self._reporter.crashed(error, document.name)
        return None

    async def _usable(self, settings: Settings, document: Document, source: str) -> Settings:
        """Name a model that is loaded; if none can be, turn off the rules that need one."""
        if not settings.rules & CHINESE_RULES or not HAN_CHARACTER.search(source):
            return replace(settings, model="small")  # for Han written as entities: no download
        # A repository's settings cannot start a download that the user has ruled out.
        allowed = self._configuration.editor_settings(document.path).get("model") != "small"
        if usable := await self.models.prepare(settings, may_download=allowed):
            return usable
        return replace(settings, disable=(*settings.disable, *(settings.rules & CHINESE_RULES)))


def _run(settings: Settings, source: str, language: str, progress: Progress) -> list[Finding]:
    with giving_memory_back():
        return _engine(settings).check(source, language, progress)
