"""A real server process, driven as an editor drives it. The server's benchmarks share this."""

import asyncio
import sys
import time
from argparse import ArgumentParser
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

PATIENCE = 120  # seconds
Diagnostics = Sequence[lsp.Diagnostic]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("documents", type=Path, help="a folder of Chinese Markdown files")
    parser.add_argument("--model", default="small", metavar="small|base|DIR")


class Session:
    def __init__(self) -> None:
        self.client = LanguageClient("benchmark", "0")
        self.born = time.perf_counter()
        self._versions: dict[str, int] = {}
        self._published: dict[str, lsp.PublishDiagnosticsParams] = {}
        self._failure: str | None = None
        self._heard = asyncio.Event()

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params: lsp.PublishDiagnosticsParams) -> None:
            self._published[params.uri] = params
            self._heard.set()

        @self.client.feature(lsp.WINDOW_SHOW_MESSAGE)
        def failed(params: lsp.ShowMessageParams) -> None:
            self._failure = params.message
            self._heard.set()

        self.client.feature("csc/status")(lambda params: None)

    @property
    def process(self) -> psutil.Process:
        return psutil.Process().children()[0]

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def open(self, uri: str, text: str) -> None:
        self._versions[uri] = 1
        item = lsp.TextDocumentItem(uri, "markdown", 1, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def close(self, uri: str) -> None:
        del self._versions[uri]
        self._published.pop(uri, None)
        document = lsp.TextDocumentIdentifier(uri)
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(document))

    def edit(self, uri: str, line: int, start: int, end: int, text: str) -> None:
        """Replace the code points from `start` to `end` of a line."""
        self._versions[uri] += 1
        where = lsp.Range(lsp.Position(line, start), lsp.Position(line, end))
        params = lsp.DidChangeTextDocumentParams(
            lsp.VersionedTextDocumentIdentifier(version=self._versions[uri], uri=uri),
            [lsp.TextDocumentContentChangePartial(where, text)],
        )
        self.client.text_document_did_change(params)

    async def diagnostics(
        self, uri: str, wanted: Callable[[Diagnostics], object] = lambda _: True
    ) -> Diagnostics:
        """Wait until the document's current version has the wanted diagnostics."""
        async with asyncio.timeout(PATIENCE):
            while self._failure is None:
                last = self._published.get(uri)
                if last and last.version == self._versions[uri] and wanted(last.diagnostics):
                    return last.diagnostics
                self._heard.clear()
                await self._heard.wait()
        sys.exit(self._failure)

    async def settled(self) -> None:
        """Wait until the server has no work left."""
        spent = -1.0
        while self.cpu_seconds() - spent > 0.03:
            spent = self.cpu_seconds()
            await asyncio.sleep(1.5)


@asynccontextmanager
async def started(model: str) -> AsyncIterator[Session]:
    session = Session()
    client = session.client
    await client.start_io(sys.executable, "-c", "from csc_lsp.main import main; main()", "--stdio")
    capabilities = lsp.ClientCapabilities(
        general=lsp.GeneralClientCapabilities(position_encodings=["utf-32"])
    )
    options = {"model": model}
    await client.initialize_async(
        lsp.InitializeParams(capabilities, initialization_options=options)
    )
    client.initialized(lsp.InitializedParams())
    yield session
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
