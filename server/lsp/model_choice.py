"""Choose and load the model for a check, without ever making it wait for a download."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace

from lsprotocol import types as lsp

from csc_core.chinese.store import folders, hub
from csc_core.errors import CscError, ModelError
from csc_core.settings import Settings
from csc_lsp.lsp.lasting import making_lasting_objects
from csc_lsp.lsp.reporter import Reporter
from csc_lsp.memory import giving_memory_back
from csc_lsp.messages import Phrase

_DOWNLOADING = Phrase("Downloading the base model", "正在下载 base 模型")
_STAYING_SMALL = Phrase(
    "Checking with the small model, which finds fewer typos. {cause}",
    "改用 small 模型检查，能发现的错别字较少。{cause}",
)


def _load_model(name: str, device: str) -> str:
    """Return the device that the model runs on."""
    with giving_memory_back(), making_lasting_objects():
        return folders.load_model(name, device).device


class ModelChoice:
    def __init__(self, worker: Executor, reporter: Reporter, recheck: Callable[[], None]) -> None:
        self._worker, self._reporter, self._recheck = worker, reporter, recheck
        self._devices: dict[tuple[str, str], str] = {}  # where each model and device setting runs
        self._in_use = ("small", "auto")
        self._has_encoder = False
        self._download: asyncio.Task[None] | None = None
        self._percent: int | None = None  # None unless a download is under way
        self._download_error: str | None = None
        self._base_is_broken = False

    async def prepare(self, settings: Settings, *, may_download: bool) -> Settings:
        """Load the best model that the settings allow now, and return settings that name it."""
        try:
            if settings.model != "auto":
                return await self._prepare(settings, may_download)
            if not self._base_is_broken:
                try:
                    return await self._prepare(replace(settings, model="base"), may_download)
                except ModelError as error:
                    small = await self._load(replace(settings, model="small"))
                    self._base_is_broken = self._has_encoder
                    warning = _STAYING_SMALL.say(self._reporter.locale, cause=error)
                    self._reporter.tell_once(warning, lsp.MessageType.Warning)
                    return small
            return await self._load(replace(settings, model="small"))
        except ModelError as error:
            self._reporter.status("error", settings.model, settings.device, message=str(error))
            raise

    async def _prepare(self, settings: Settings, may_download: bool) -> Settings:
        if not self._has_encoder and folders.needs_encoder(settings.model):
            self._has_encoder = await asyncio.to_thread(hub.encoder_folder) is not None
            if not self._has_encoder:
                if self._download_error:
                    raise ModelError(self._download_error)
                if not may_download:
                    folders.bert_folder()  # raises, with the remedy
                elif self._download is None:
                    self._percent = 0
                    self._download = asyncio.create_task(self._fetch())
                return await self._load(replace(settings, model="small"))
        return await self._load(settings)

    async def _load(self, settings: Settings) -> Settings:
        key = settings.model, settings.device
        if key not in self._devices:
            self._reporter.status("loading", *key)
            self._devices[key] = await asyncio.wrap_future(self._worker.submit(_load_model, *key))
        self._in_use = settings.model, self._devices[key]
        self._show_status()
        return settings

    def _show_status(self) -> None:
        if self._percent is None:
            self._reporter.status("ready", *self._in_use)
        else:
            self._reporter.status("downloading", *self._in_use, percent=self._percent)

    async def _fetch(self) -> None:
        loop = asyncio.get_running_loop()
        async with self._reporter.progress(_DOWNLOADING.say(self._reporter.locale)) as show:

            def advance(done: int, total: int) -> None:
                percent = min(100 * done // max(total, 1), 100)
                if self._percent is not None and percent > self._percent:
                    self._percent = percent
                    show(percent)
                    self._show_status()

            def on_progress(done: int, total: int) -> None:
                loop.call_soon_threadsafe(advance, done, total)

            try:
                await asyncio.to_thread(hub.download_encoder, on_progress)
            except CscError as error:
                self._download_error = str(error)
            finally:
                self._percent = None
                self._show_status()
        self._recheck()
