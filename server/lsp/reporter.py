"""Tell the user what the server is doing and what went wrong."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Literal
from uuid import uuid4

from lsprotocol import types as lsp
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from csc_core.errors import describe_crash
from csc_lsp.messages import Phrase, printable

State = Literal["loading", "downloading", "ready", "error"]

_CRASH = Phrase("{what}: internal error: {crash}", "{what}：内部错误：{crash}")


class Reporter:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._told: set[str] = set()
        self._status: dict[str, object] = {}
        # Neovim, Helix and Emacs name no locale, but pass on their environment.
        names = ("LC_ALL", "LC_MESSAGES", "LANG")
        self.locale = next(filter(None, map(os.environ.get, names)), None)

    def tell(self, text: str, kind: lsp.MessageType = lsp.MessageType.Error) -> None:
        # It may quote a repository's settings, and VS Code makes a button of [this](command:...).
        text = printable(text).replace("](", "] (")
        self._server.window_show_message(lsp.ShowMessageParams(kind, f"csc-lsp: {text}"))

    def tell_once(self, text: str, kind: lsp.MessageType = lsp.MessageType.Error) -> None:
        """For trouble that every keystroke would meet again."""
        if text not in self._told:
            self._told.add(text)
            self.tell(text, kind)

    def forget(self) -> None:
        """The user changed something, so trouble that remains is worth telling again."""
        self._told.clear()

    def crashed(self, error: BaseException, what: str) -> None:
        self.tell_once(_CRASH.say(self.locale, what=what, crash=describe_crash(error)))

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
