"""The server's state, and what keeps its diagnostics current."""

import asyncio
import sys
import time
from collections import deque
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO, NoReturn

from lsprotocol import types as lsp
from pygls.exceptions import FeatureRequestError
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer

from csc_core.prose import resolve_language
from csc_lsp.lsp.checking import Checking
from csc_lsp.lsp.configuration import Configuration
from csc_lsp.lsp.diagnostics import to_diagnostic
from csc_lsp.lsp.document import MOST_FINDINGS, Document
from csc_lsp.lsp.editor_process import death_of
from csc_lsp.lsp.positions import Counting, Text
from csc_lsp.lsp.protocol import InvalidMessage, Protocol, message_converter, read_body
from csc_lsp.lsp.reporter import Reporter
from csc_lsp.lsp.scheduler import Scheduler
from csc_lsp.lsp.uris import CELL_SCHEME, path_of
from csc_lsp.messages import Phrase

_POLL_SECONDS = 1.0
_POLL_SHARE = 0.003  # of the time, at most, goes to looking for changed settings files
_ALL_NOTEBOOKS = lsp.NotebookDocumentSyncOptions([lsp.NotebookDocumentFilterWithNotebook("*")])
_TOO_MANY = Phrase(
    "{name}: only the {count:,} findings nearest to the last edit are shown",
    "{name}：只显示离上次编辑处最近的 {count:,} 处问题",
)


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(
            "csc-lsp",
            version("csc-lsp"),
            notebook_document_sync=_ALL_NOTEBOOKS,
            protocol_cls=Protocol,
            converter_factory=message_converter,
        )
        self.counting = Counting()
        self.initialized = asyncio.Event()
        self.documents: dict[str, Document] = {}
        self.reporter = Reporter(self)
        self.configuration = Configuration(self)
        checking = Checking(self.configuration, self.reporter, self._check_all)
        self.scheduler = Scheduler(checking.check, self.publish)

    async def serve(self, stdin: BinaryIO, stdout: BinaryIO) -> NoReturn:
        self.protocol.set_writer(StdoutWriter(stdout))
        duties = (
            self._read(stdin),
            self.scheduler.run(),
            self._watch_settings(),
            self._watch_editor(),
        )
        tasks = [asyncio.create_task(duty) for duty in duties]
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for error in filter(None, (task.exception() for task in ended)):
            self.reporter.crashed(error, self.name)
        self.protocol.lsp_exit()

    def report_server_error(self, error: Exception, source: type[Exception]) -> None:
        if source is not FeatureRequestError:  # a request's error is in its response
            self.reporter.crashed(sys.exception() or error, self.name)  # pygls wraps it

    def open(self, item: lsp.TextDocumentItem, notebook_uri: str | None = None) -> None:
        if reopened := self.documents.get(item.uri):
            self.scheduler.remove(reopened)
        path = path_of(notebook_uri or item.uri)
        is_cell = notebook_uri is not None or item.uri.startswith(CELL_SCHEME)
        language = resolve_language(item.language_id, path.name if path and not is_cell else "")
        text = Text(self.counting).replaced(0, 0, item.text)
        self.documents[item.uri] = Document(item.uri, path, language, item.version, text)
        self.scheduler.add(self.documents[item.uri])

    def change(
        self,
        identifier: lsp.VersionedTextDocumentIdentifier,
        changes: Sequence[lsp.TextDocumentContentChangeEvent],
    ) -> None:
        if document := self.documents.get(identifier.uri):
            for change in changes:
                document.apply(change)
            document.version = identifier.version
            self.scheduler.edited(document)
        else:
            self.reporter.tell_once("the editor changed a document that it had not opened")

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            self.scheduler.remove(document)
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))

    def publish(self, document: Document) -> None:
        document.is_underlined = bool(document.findings)
        if len(document.findings) == MOST_FINDINGS:
            notice = _TOO_MANY.say(self.reporter.locale, name=document.name, count=MOST_FINDINGS)
            self.reporter.tell_once(notice, lsp.MessageType.Warning)
        diagnostics = [to_diagnostic(document, f, self.reporter.locale) for f in document.findings]
        params = lsp.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
        self.text_document_publish_diagnostics(params)

    def notice_settings(self) -> None:
        """Check again the documents whose settings or dictionaries have changed."""
        settings = cache(self.configuration.settings)
        neighbours: dict[Path | None, Path | None] = {}  # the files of a folder share settings
        for document in self.documents.values():
            path = neighbours.setdefault(document.path and document.path.parent, document.path)
            if document.checked_under and document.checked_under != settings(path):
                document.checked_under = None
                self.reporter.forget()
                self.scheduler.add(document)

    def _check_all(self) -> None:
        for document in self.documents.values():
            self.scheduler.add(document)

    async def _read(self, stdin: BinaryIO) -> None:
        run = asyncio.get_running_loop().run_in_executor
        while (body := await run(self.thread_pool, read_body, stdin)) is not None:
            try:
                self.protocol.receive(body)
            except InvalidMessage as error:
                self.reporter.tell_once(str(error))
            except Exception as error:
                self.reporter.crashed(error, self.name)

    async def _watch_settings(self) -> NoReturn:
        """Many editors watch no files, and none watches all the places that settings come from."""
        costs = deque([0.0], maxlen=2)  # a look that finds a change is slow just once
        while True:
            started = time.thread_time()
            try:
                self.notice_settings()
            except Exception as error:
                self.reporter.crashed(error, self.name)
            costs.append(time.thread_time() - started)
            await asyncio.sleep(max(_POLL_SECONDS, min(costs) / _POLL_SHARE))

    async def _watch_editor(self) -> None:
        await self.initialized.wait()
        await death_of(self.process_id)
