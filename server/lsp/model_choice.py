"""Load the model for a check, without ever making it wait for a download."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

from lsprotocol import types as lsp

from csc_core.catalogue import N_, _
from csc_core.chinese.store import folders, hub
from csc_core.chinese.store.choice import choose
from csc_core.chinese.store.sources import SITES
from csc_core.errors import ModelError
from csc_core.settings import Settings
from csc_lsp.lsp.lasting import making_lasting_objects
from csc_lsp.lsp.reporter import Reporter, State
from csc_lsp.memory import giving_memory_back

DOWNLOAD_MODEL = "csc.downloadModel"

_DOWNLOADING = N_("Downloading the base model")
_DOWNLOAD_FROM = N_("Download from {site}")
_STAYING_SMALL = N_("Checking with the small model, which finds fewer typos. {cause}")


class _NoEncoderYet(Exception):
    """It may still be downloaded, and `small` answers meanwhile."""


@dataclass(frozen=True, slots=True)
class _Choice:
    name: str
    device: str
    stands_in: bool = False  # for `base`,
    cause: str = ""  # which cannot be had for this reason


class ModelChoice:
    def __init__(self, worker: Executor, reporter: Reporter, recheck: Callable[[], None]) -> None:
        self._worker, self._reporter, self._recheck = worker, reporter, recheck
        self._chosen: dict[tuple[str, str, bool], _Choice] = {}
        self._in_use = _Choice("small", "auto")
        self._lacks_encoder = False
        self._choosing, self._downloading = asyncio.Lock(), asyncio.Lock()
        self._percent: int | None = None  # None unless a download is under way
        self._failure: ModelError | None = None  # of the last download

    async def prepare(self, settings: Settings, *, may_download: bool) -> Settings:
        """Settings that name the best model to be had now; or say why there is none, and raise."""
        if self._lacks_encoder and await asyncio.to_thread(hub.encoder_folder) is not None:
            self._lacks_encoder = False
            self._chosen.clear()
        key = settings.model, settings.device, may_download
        async with self._choosing:
            try:
                self._in_use = self._chosen[key] = self._chosen.get(key) or await self._choose(*key)
            except ModelError as error:
                self._reporter.status("error", settings.model, settings.device, message=str(error))
                self._tell(str(error), lsp.MessageType.Error, error)
                raise
        self._show_status()
        return replace(settings, model=self._in_use.name)

    async def download(self, source: str, *, unasked: bool = False) -> ModelError | None:
        """Fetch the encoder, and check every document again. Return what went wrong."""
        loop, title = asyncio.get_running_loop(), _(_DOWNLOADING)
        async with self._downloading, self._reporter.progress(title) as bar:

            def advance(percent: int) -> None:
                if self._percent is not None and percent > self._percent:
                    self._percent = percent
                    bar.show(percent, None)
                    self._show_status()

            def progress(done: int, total: int) -> None:
                loop.call_soon_threadsafe(advance, 100 * done // total)

            self._percent, self._failure = 0, None
            self._show_status()
            try:
                await asyncio.to_thread(hub.download_encoder, progress, source, unasked=unasked)
            except ModelError as error:
                self._failure = error
            finally:
                self._percent = None
                self._show_status()
        self._chosen.clear()
        self._recheck()
        return self._failure

    async def download_as_asked(self, source: str) -> None:
        if failure := await self.download(source):
            self._tell(str(failure), lsp.MessageType.Error, failure, again=True)

    async def _choose(self, setting: str, device: str, may_download: bool) -> _Choice:
        devices: dict[str, str] = {}

        def load(name: str) -> None:
            if folders.needs_encoder(name) and hub.encoder_folder() is None:
                self._lacks_encoder = True
                if may_download:  # or else loading fails, with the remedy
                    raise self._failure.with_traceback(None) if self._failure else _NoEncoderYet
            with giving_memory_back(), making_lasting_objects():
                devices[name] = folders.load_model(name, device).device

        self._reporter.status("loading", setting, device)
        try:
            name, obstacle = await asyncio.wrap_future(self._worker.submit(choose, setting, load))
        except _NoEncoderYet:
            small = await self._choose("small", device, may_download)
            chosen = self._in_use = replace(small, stands_in=True)
            if self._percent is None and self._failure is None:
                self._percent = 0
                self._reporter.in_background(self.download("hub", unasked=setting == "auto"))
            return chosen
        if obstacle:
            warning = _(_STAYING_SMALL, cause=obstacle)
            self._tell(warning, lsp.MessageType.Warning, obstacle)
        return _Choice(name, devices[name], obstacle is not None, str(obstacle or ""))

    def _tell(
        self, text: str, kind: lsp.MessageType, cause: ModelError, *, again: bool = False
    ) -> None:
        """Say each cause once, with a button for each source if another may do better."""
        sites = SITES if isinstance(cause, hub.SourceError) else {}
        buttons = {
            _(_DOWNLOAD_FROM, site=site.title): partial(self.download_as_asked, name)
            for name, site in sites.items()
        }
        if self._reporter.is_news(str(cause)) or again:
            self._reporter.tell(text, kind, buttons)

    def _show_status(self) -> None:
        choice = self._in_use
        details: dict[str, object] = {"standsInFor": "base"} if choice.stands_in else {}
        if self._percent is not None:
            details["percent"] = self._percent
        elif choice.cause:
            details["message"] = choice.cause
        state: State = "ready" if self._percent is None else "downloading"
        self._reporter.status(state, choice.name, choice.device, **details)
