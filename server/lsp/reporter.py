"""Tell the user what the server is doing and what went wrong."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Literal
from uuid import uuid4

from lsprotocol import types as lsp
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from csc_core.catalogue import N_, _
from csc_core.errors import describe_crash
from csc_lsp.messages import printable

State = Literal["loading", "downloading", "ready", "error"]
Buttons = Mapping[str, Callable[[], Awaitable[object]]]  # what each title does

_CRASH = N_("{what}: internal error: {crash}")


class Reporter:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._told: set[str] = set()
        self._status: dict[str, object] = {}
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
        status = {"state": state, "model": model, "device": device, **details}
        if status != self._status:
            self._status = status
            self._server.protocol.notify("csc/status", status)

    @asynccontextmanager
    async def progress(self, title: str) -> AsyncIterator[Callable[[int], None]]:
        """Show a progress bar, where the editor has them. Yields what sets its percentage."""
        bar, token = self._server.work_done_progress, str(uuid4())
        if get_capability(self._server.client_capabilities, "window.work_done_progress"):
            with suppress(JsonRpcException):
                await bar.create_async(token)
        if token not in bar.tokens:
            yield lambda percent: None
            return
        bar.begin(token, lsp.WorkDoneProgressBegin(title=title, percentage=0))
        try:
            yield lambda percent: bar.report(token, lsp.WorkDoneProgressReport(percentage=percent))
        finally:
            bar.end(token, lsp.WorkDoneProgressEnd())
