"""The diagnostics that the editor has for files that are not open."""

from collections.abc import Callable, Collection
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from csc_lsp.lsp.uris import path_of


class ShownFiles:
    """An open document's diagnostics are its own. Editors spell a file's URI in several ways."""

    def __init__(self, server: LanguageServer, open_paths: Callable[[], Collection[Path]]) -> None:
        self._server, self._open_paths = server, open_paths
        self._uris: dict[Path, str] = {}

    def show(self, files: dict[Path, list[lsp.Diagnostic]], *, even_if_clean: bool) -> None:
        open_paths = self._open_paths()
        for path, diagnostics in files.items():
            if path not in open_paths and (diagnostics or even_if_clean or path in self._uris):
                uri = self._uris.pop(path, None) or path.as_uri()
                self._send(uri, diagnostics)
                if diagnostics:
                    self._uris[path] = uri

    def clear(self, path: Path) -> None:
        if uri := self._uris.pop(path, None):
            self._send(uri, [])

    def clear_all(self) -> None:
        for path in list(self._uris):
            self.clear(path)

    def hand_over(self, path: Path, uri: str) -> None:
        """To a document, or a notebook's cell, that was opened."""
        if self._uris.get(path) != uri:
            self.clear(path)
        self._uris.pop(path, None)

    def take_over(self, path: Path, uri: str) -> bool:
        """From a document that was closed. False for a cell, which has no file of its own."""
        if is_file := path_of(uri) == path and "#" not in uri:
            self._uris[path] = uri
        return is_file

    def _send(self, uri: str, diagnostics: list[lsp.Diagnostic]) -> None:
        params = lsp.PublishDiagnosticsParams(uri, diagnostics)
        self._server.text_document_publish_diagnostics(params)
