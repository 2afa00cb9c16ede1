"""Tell the user what the server is doing and what went wrong."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Literal
from uuid import uuid4

from lsprotocol import types as lsp
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from csc_core.catalogue import N_, _
from csc_core.errors import describe_crash
from csc_core.rules import Rule
from csc_core.settings import Settings
from csc_lsp.lsp.document import Document
from csc_lsp.messages import printable

State = Literal["loading", "downloading", "ready", "error"]
DocumentState = Literal["checked", "excluded", "paused", "failed"]
Buttons = Mapping[str, Callable[[], Awaitable[object]]]  # what each title does

_IDLE: Mapping[str, object] = {"state": "idle", "model": "", "device": ""}
_CRASH = N_("{what}: internal error: {crash}")


@dataclass(frozen=True, slots=True)
class Bar:
    show: Callable[[int, str | None], None]  # a percentage, and perhaps words
    cancel: Future[None]  # cancelled by the bar's button


class Reporter:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._told: set[str] = set()
        self._model_status = self._sent = _IDLE
        self._is_paused = False
        self._tasks: set[asyncio.Task[None]] = set()

    def tell(
        self,
        text: str,
        kind: lsp.MessageType = lsp.MessageType.Error,
        buttons: Buttons | None = None,
    ) -> None:
        # It may quote a repository's settings, and VS Code makes a button of [this](command:...).
        text = "csc-lsp: " + printable(text).replace("](", "] (")
        if buttons and get_capability(self._server.client_capabilities, "window.show_message"):
            self.in_background(self._ask(text, kind, buttons))
        else:
            self._server.window_show_message(lsp.ShowMessageParams(kind, text))

    def tell_once(self, text: str, kind: lsp.MessageType = lsp.MessageType.Error) -> None:
        """For trouble that every keystroke would meet again."""
        if self.is_news(text):
            self.tell(text, kind)

    def is_news(self, trouble: str) -> bool:
        """True only the first time."""
        is_new = trouble not in self._told
        self._told.add(trouble)
        return is_new

    def in_background(self, work: Awaitable[object]) -> None:
        """Start what nobody waits for, and tell of its crash."""

        async def watch() -> None:
            try:
                await work
            except Exception as error:
                self.crashed(error, self._server.name)

        self._tasks.add(task := asyncio.create_task(watch()))
        task.add_done_callback(self._tasks.discard)

    async def _ask(self, text: str, kind: lsp.MessageType, buttons: Buttons) -> None:
        params = lsp.ShowMessageRequestParams(kind, text, [*map(lsp.MessageActionItem, buttons)])
        with suppress(JsonRpcException):
            pressed = await self._server.window_show_message_request_async(params)
            if pressed and pressed.title in buttons:
                await buttons[pressed.title]()

    def forget(self) -> None:
        """The user changed something, so trouble that remains is worth telling again."""
        self._told.clear()

    def crashed(self, error: BaseException, what: str) -> None:
        self.tell_once(_(_CRASH, what=what, crash=describe_crash(error)))

    def status(self, state: State, model: str, device: str, **details: object) -> None:
        self._model_status = {"state": state, "model": model, "device": device, **details}
        self._send_status()

    def paused(self, is_paused: bool) -> None:
        self._is_paused = is_paused
        self._send_status()

    def _send_status(self) -> None:
        status = self._model_status
        if self._is_paused:
            status = {"state": "paused", "model": status["model"], "device": status["device"]}
        if status != self._sent:
            self._sent = status
            self._server.protocol.notify("csc/status", status)

    def document_status(
        self, document: Document, state: DocumentState, settings: Settings, message: str = ""
    ) -> None:
        off = [rule.value for rule in Rule if rule.about.on and rule in settings.disable]
        status: dict[str, object] = {
            "uri": document.uri,
            "state": state,
            "rulesOff": off,
            "sensitivity": settings.sensitivity,
            "model": settings.model,
            **({"message": message} if message else {}),
        }
        if status != document.status:
            document.status = status
            self._server.protocol.notify("csc/documentStatus", status)

    @asynccontextmanager
    async def progress(self, title: str, *, cancellable: bool = False) -> AsyncIterator[Bar]:
        """Show a progress bar, where the editor has them."""
        bars, token = self._server.work_done_progress, str(uuid4())
        if get_capability(self._server.client_capabilities, "window.work_done_progress"):
            with suppress(JsonRpcException):
                await bars.create_async(token)
        if token not in bars.tokens:
            yield Bar(lambda percent, words: None, Future())
            return

        def show(percent: int, words: str | None) -> None:
            bars.report(token, lsp.WorkDoneProgressReport(percentage=percent, message=words))

        bars.begin(token, lsp.WorkDoneProgressBegin(title, cancellable=cancellable, percentage=0))
        try:
            yield Bar(show, bars.tokens[token])
        finally:
            bars.end(token, lsp.WorkDoneProgressEnd())
