"""What the server does with each message."""

import asyncio
from collections.abc import Callable
from copy import copy
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcInvalidParams

from csc_core.catalogue import set_language
from csc_core.chinese.store.sources import Source
from csc_core.errors import CscError
from csc_core.project import settings_files
from csc_core.project.dictionary import add_word
from csc_core.rules import Rule
from csc_lsp.lsp.actions import ADD_WORD, DISABLE_RULE, Actions, findings_asked_about
from csc_lsp.lsp.diagnostics import to_hover
from csc_lsp.lsp.model_choice import DOWNLOAD_MODEL
from csc_lsp.lsp.positions import Counting
from csc_lsp.lsp.server import Server
from csc_lsp.lsp.uris import path_of

_QUICK_FIX_KINDS = {lsp.CodeActionKind.QuickFix, lsp.CodeActionKind.Empty}  # the empty one is all


def initialize(ls: Server, params: lsp.InitializeParams) -> None:
    client = params.client_info.name if params.client_info else ""
    ls.counting = Counting.of(
        client, lsp.PositionEncodingKind(ls.workspace.position_encoding).value
    )
    set_language(params.locale)
    ls.configuration.start(params.initialization_options)
    ls.initialized.set()


async def initialized(ls: Server, params: lsp.InitializedParams) -> None:
    ls.configuration.subscribe()
    await read_configuration(ls, params)


def shutdown(ls: Server, params: None) -> None:
    while ls.documents:
        ls.scheduler.remove(ls.documents.popitem()[1])


async def read_configuration(ls: Server, params: object) -> None:
    await ls.configuration.pull()
    ls.notice_settings()


def did_change_configuration(ls: Server, params: lsp.DidChangeConfigurationParams) -> None:
    ls.configuration.push(params.settings)
    ls.reporter.in_background(read_configuration(ls, params))  # pygls would keep its task for ever


def did_change_watched_files(ls: Server, params: lsp.DidChangeWatchedFilesParams) -> None:
    ls.notice_settings()


def did_open(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.open(params.text_document)


def did_change(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    ls.change(params.text_document, params.content_changes)


def did_save(ls: Server, params: lsp.DidSaveTextDocumentParams) -> None:
    ls.notice_settings()
    ls.save(params.text_document.uri, params.text)


def did_close(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.close(params.text_document.uri)


def did_open_notebook(ls: Server, params: lsp.DidOpenNotebookDocumentParams) -> None:
    for cell in reversed(params.cell_text_documents):  # the last one opened is checked first
        ls.open(cell, params.notebook_document.uri)


def did_change_notebook(ls: Server, params: lsp.DidChangeNotebookDocumentParams) -> None:
    if (cells := params.change.cells) is None:
        return
    if cells.structure:
        for closed in cells.structure.did_close or ():
            ls.close(closed.uri)
        for opened in cells.structure.did_open or ():
            ls.open(opened, params.notebook_document.uri)
    for content in cells.text_content or ():
        ls.change(content.document, content.changes)


def did_close_notebook(ls: Server, params: lsp.DidCloseNotebookDocumentParams) -> None:
    for cell in params.cell_text_documents:
        ls.close(cell.uri)


def hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    if (document := ls.documents.get(params.text_document.uri)) is None:
        return None
    offset = document.text.offset(params.position)
    finding = next((f for f in document.findings if f.start <= offset < f.end), None)
    formats = get_capability(ls.client_capabilities, "text_document.hover.content_format")
    known = (kind for kind in formats or () if isinstance(kind, lsp.MarkupKind))
    kind = next(known, lsp.MarkupKind.Markdown)
    return to_hover(document, finding, kind) if finding else None


async def code_action(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    document, only = ls.documents.get(params.text_document.uri), params.context.only
    if document is None or (only and _QUICK_FIX_KINDS.isdisjoint(only)):
        return []
    if not (findings := findings_asked_about(document, params)):
        return []
    versioned = get_capability(ls.client_capabilities, "workspace.workspace_edit.document_changes")
    seen = copy(document)  # typing goes on while the actions are worked out
    workspace = ls.configuration.workspace_of(seen.path)
    actions = Actions(seen, workspace, versioned=bool(versioned))
    offered = await asyncio.to_thread(actions.offer, findings)
    return offered if ls.documents.get(seen.uri) is document and document.text is seen.text else []


async def add_word_command(ls: Server, uri: str, word: str, scope: str) -> None:
    dictionaries = {
        "project": settings_files.dictionary_for(*_place(ls, uri)),
        "user": settings_files.user_dictionary(),
    }
    if (file := dictionaries.get(scope)) is None:
        raise JsonRpcInvalidParams(f"this document has no {scope} dictionary")
    await _write(ls, add_word, file, word)


async def disable_rule_command(ls: Server, uri: str, rule: Rule) -> None:
    await _write(ls, settings_files.disable_rule, *_place(ls, uri), rule)


async def download_model_command(ls: Server, source: str) -> None:
    try:
        Source.named(source)
    except CscError as error:
        raise JsonRpcInvalidParams(str(error)) from None
    await ls.models.download_as_asked(source)


def _place(ls: Server, uri: str) -> tuple[Path | None, Path | None]:
    """The file and the workspace folder of a document, which may have been closed by now."""
    path = ls.documents[uri].path if uri in ls.documents else path_of(uri)
    return path, ls.configuration.workspace_of(path)


async def _write(ls: Server, write: Callable[..., object], *args: object) -> None:
    """Change a file, off the event loop since another editor may hold its lock."""
    try:
        await asyncio.to_thread(write, *args)
    except CscError as error:
        ls.reporter.tell(str(error))
    ls.notice_settings()


_FEATURES: dict[str, Callable[..., Any]] = {
    lsp.INITIALIZE: initialize,
    lsp.INITIALIZED: initialized,
    lsp.SHUTDOWN: shutdown,
    lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: read_configuration,
    lsp.WORKSPACE_DID_CHANGE_CONFIGURATION: did_change_configuration,
    lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: did_change_watched_files,
    lsp.TEXT_DOCUMENT_DID_OPEN: did_open,
    lsp.TEXT_DOCUMENT_DID_CHANGE: did_change,
    lsp.TEXT_DOCUMENT_DID_CLOSE: did_close,
    lsp.NOTEBOOK_DOCUMENT_DID_OPEN: did_open_notebook,
    lsp.NOTEBOOK_DOCUMENT_DID_CHANGE: did_change_notebook,
    lsp.NOTEBOOK_DOCUMENT_DID_CLOSE: did_close_notebook,
    lsp.TEXT_DOCUMENT_HOVER: hover,
}


def create_server() -> Server:
    server = Server()
    for method, handler in _FEATURES.items():
        server.feature(method)(handler)
    quick_fixes = lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix])
    server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(code_action)
    server.feature(lsp.TEXT_DOCUMENT_DID_SAVE, lsp.SaveOptions(include_text=True))(did_save)
    server.command(DOWNLOAD_MODEL)(download_model_command)
    server.command(ADD_WORD)(add_word_command)
    server.command(DISABLE_RULE)(disable_rule_command)
    return server
