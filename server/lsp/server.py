"""The server's state, and what keeps its diagnostics current."""

import asyncio
import json
import re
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
from pygls.lsp.server import LanguageServer

from csc_core.catalogue import N_, _
from csc_core.prose import resolve_language
from csc_lsp.lsp.checking import Checking
from csc_lsp.lsp.configuration import Configuration
from csc_lsp.lsp.diagnostics import diagnostic_in
from csc_lsp.lsp.document import MOST_FINDINGS, Document
from csc_lsp.lsp.notebook_files import is_notebook_file
from csc_lsp.lsp.positions import Text
from csc_lsp.lsp.protocol import InvalidMessage, Protocol, message_converter, read_body
from csc_lsp.lsp.reporter import Reporter
from csc_lsp.lsp.scheduler import Scheduler
from csc_lsp.lsp.shown_files import ShownFiles
from csc_lsp.lsp.survey import baseline_versions
from csc_lsp.lsp.uris import CELL_SCHEME, path_of
from csc_lsp.lsp.workspace_check import WorkspaceCheck

_POLL_SECONDS = 1.0
_POLL_SHARE = 0.003  # of the time, at most, goes to looking for changed settings files
_ALL_NOTEBOOKS = lsp.NotebookDocumentSyncOptions([lsp.NotebookDocumentFilterWithNotebook("*")])
_CHANGE = re.compile(rb"Document\\?/didChange")
_VERSION = re.compile(rb'"version"\s*:\s*(\d{1,9})\b')
_LOST = N_("{name} is not checked until it is saved or opened again: an edit could not be read")
_TOO_MANY = N_("{name}: only the {count:,} findings nearest to the last edit are shown")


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
        self.initialized = asyncio.Event()
        self.documents: dict[str, Document] = {}
        self._lost: dict[str, Document] = {}  # open, but our copy has missed an edit
        self.reporter = Reporter(self)
        self.configuration = Configuration(self)
        checking = Checking(self.configuration, self.reporter, self._check_all)
        self.models = checking.models
        self.scheduler = Scheduler(checking.check, checking.sift, self.publish)
        self._shown = ShownFiles(self, self._open_paths)
        self.workspace_check = WorkspaceCheck(
            self.configuration, checking, self.scheduler, self.reporter, self._shown
        )

    async def serve(self, stdin: BinaryIO, stdout: BinaryIO) -> NoReturn:
        self.protocol.connect(stdout)
        duties = (
            self._read(stdin),
            self.scheduler.run(),
            self.workspace_check.follow(),
            self._watch_settings(),
            self._watch_editor(),
        )
        tasks = [asyncio.create_task(duty) for duty in duties]
        ended, _pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for error in filter(None, (task.exception() for task in ended)):
            self.reporter.crashed(error, self.name)
        self.protocol.lsp_exit()

    def report_server_error(self, error: Exception, source: type[Exception]) -> None:
        if source is not FeatureRequestError:  # a request's error is in its response
            self.reporter.crashed(sys.exception() or error, self.name)  # pygls wraps it

    def open(self, item: lsp.TextDocumentItem, notebook_uri: str | None = None) -> None:
        self._lost.pop(item.uri, None)
        if reopened := self.documents.get(item.uri):
            self.scheduler.remove(reopened)
        path = path_of(notebook_uri or item.uri)
        if path:
            self._shown.hand_over(path, item.uri)
        is_cell = notebook_uri is not None or item.uri.startswith(CELL_SCHEME)
        language = resolve_language(item.language_id, path.name if path and not is_cell else "")
        text = Text(self.configuration.counting).replaced(0, 0, item.text)
        is_json = not is_cell and is_notebook_file(path, language)
        self.documents[item.uri] = Document(item.uri, path, language, item.version, text, is_json)
        self.scheduler.add(self.documents[item.uri])

    def change(
        self,
        identifier: lsp.VersionedTextDocumentIdentifier,
        changes: Sequence[lsp.TextDocumentContentChangeEvent],
    ) -> None:
        """A change to a closed document is none: VS Code empties an untitled one after closing."""
        if any(isinstance(c, lsp.TextDocumentContentChangeWholeDocument) for c in changes):
            self._recover(identifier.uri)
        if document := self.documents.get(identifier.uri):
            try:
                document.apply(*changes)
            except Exception:
                self._lose(document)
                raise
            document.version = identifier.version
            self.scheduler.edited(document)
        elif lost := self._lost.get(identifier.uri):
            lost.version = identifier.version

    def save(self, uri: str, text: str | None) -> None:
        if text is not None and (recovered := self._recover(uri)):
            recovered.apply(lsp.TextDocumentContentChangeWholeDocument(text))
            self.scheduler.add(recovered)
        if (document := self.documents.get(uri)) and document.last_edit:
            document.last_edit = None  # the writer has finished, so nothing is held back
            self.scheduler.add(document)

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None) or self._lost.pop(uri, None):
            self.scheduler.remove(document)
            if not (document.path and self.workspace_check.keeps(document.path, uri)):
                self._clear(uri)

    def publish(self, document: Document) -> None:
        document.is_underlined = bool(document.findings)
        if len(document.findings) == MOST_FINDINGS:
            notice = _(_TOO_MANY, name=document.name, count=MOST_FINDINGS)
            self.reporter.tell_once(notice, lsp.MessageType.Warning)
        diagnostics = [diagnostic_in(document, f) for f in document.findings]
        params = lsp.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
        self.text_document_publish_diagnostics(params)

    def notice_settings(self) -> None:
        """Check again the documents whose settings, dictionaries or baselines have changed."""
        self.reporter.paused(is_paused := self.configuration.is_paused())
        self.workspace_check.pause(is_paused)
        settings, baselines = cache(self.configuration.settings), cache(baseline_versions)
        neighbours: dict[Path | None, Path | None] = {}  # the files of a folder share settings
        for document in self.documents.values():
            path = neighbours.setdefault(document.path and document.path.parent, document.path)
            known = document.checked_under, document.baselines
            if document.checked_under and known != (settings(path), baselines(path)):
                self.workspace_check.look_again()
                document.checked_under = None
                self.reporter.forget()
                if settings(path)[0].paused:
                    document.findings = []
                    self.publish(document)
                self.scheduler.add(document)

    def _clear(self, uri: str) -> None:
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))

    def _open_paths(self) -> set[Path]:
        return {d.path for d in (*self.documents.values(), *self._lost.values()) if d.path}

    def _lose(self, document: Document) -> None:
        """Any squiggle or fix might now land on other text, so there are none."""
        self.scheduler.remove(self.documents.pop(document.uri))
        self._clear(document.uri)
        document.findings = []
        self._lost[document.uri] = document
        self.reporter.tell(_(_LOST, name=document.name))

    def _recover(self, uri: str) -> Document | None:
        """For when the editor gives the whole text."""
        if document := self._lost.pop(uri, None):
            self.documents[uri] = document
        return document

    def _missed(self, body: bytes) -> None:
        """If a message that was not read is an edit, give up what it names, or else everything."""
        if _CHANGE.search(body):
            uris = [*self.documents, *self._lost]
            named = [uri for uri in uris if json.dumps(uri).encode() in body]
            for document in filter(None, map(self.documents.get, named or uris)):
                self._lose(document)
                document.version = int(sent[1]) if (sent := _VERSION.search(body)) else None

    def _check_all(self) -> None:
        self.workspace_check.look_again(all_stale=True)
        for document in self.documents.values():
            self.scheduler.add(document)

    async def _read(self, stdin: BinaryIO) -> None:
        run = asyncio.get_running_loop().run_in_executor
        while (body := await run(self.thread_pool, read_body, stdin)) is not None:
            try:
                self.protocol.receive(body)
            except InvalidMessage as error:
                if error.args:
                    self.reporter.tell_once(str(error))
                self._missed(body)
            except Exception as error:
                self.reporter.crashed(error, self.name)

    async def _watch_settings(self) -> NoReturn:
        """Many editors watch no files, and none watches all the places that settings come from."""
        await self.initialized.wait()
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
        """Return when the editor has died while another process keeps our input open."""
        await self.initialized.wait()
        import psutil

        try:
            editor = psutil.Process(self.process_id or -1)
        except (psutil.Error, ValueError):  # it cannot be seen, as from inside a container
            await asyncio.Future()
        while editor.is_running():
            await asyncio.sleep(_POLL_SECONDS)
