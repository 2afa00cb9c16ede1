"""What the server does with each message."""

import asyncio
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from csc_core.catalogue import _, set_language
from csc_lsp.lsp.actions import TEXT_CHANGED, Actions, Deferred, findings_asked_about
from csc_lsp.lsp.commands import COMMANDS
from csc_lsp.lsp.diagnostics import to_hover
from csc_lsp.lsp.document import Document
from csc_lsp.lsp.positions import Counting
from csc_lsp.lsp.server import Server
from csc_lsp.lsp.uris import path_of

_T = TypeVar("_T")

_QUICK_FIX_KINDS = {lsp.CodeActionKind.QuickFix, lsp.CodeActionKind.Empty}  # the empty one is all


def initialize(ls: Server, params: lsp.InitializeParams) -> None:
    client = params.client_info.name if params.client_info else ""
    ls.configuration.counting = Counting.of(
        client, lsp.PositionEncodingKind(ls.workspace.position_encoding).value
    )
    set_language(params.locale)
    ls.configuration.start(params.initialization_options)
    ls.initialized.set()


async def initialized(ls: Server, params: lsp.InitializedParams) -> None:
    ls.configuration.subscribe()
    await read_configuration(ls, params)


def shutdown(ls: Server, params: None) -> None:
    ls.workspace_check.end()
    while ls.documents:
        ls.scheduler.remove(ls.documents.popitem()[1])


async def read_configuration(ls: Server, params: object) -> None:
    await ls.configuration.pull()
    ls.workspace_check.look_again()
    ls.notice_settings()


def did_change_configuration(ls: Server, params: lsp.DidChangeConfigurationParams) -> None:
    ls.configuration.push(params.settings)
    ls.reporter.in_background(read_configuration(ls, params))  # pygls would keep its task for ever


async def did_change_folders(ls: Server, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    for path in filter(None, (path_of(folder.uri) for folder in params.event.removed)):
        ls.workspace_check.leave(path)
    await read_configuration(ls, params)


def did_change_watched_files(ls: Server, params: lsp.DidChangeWatchedFilesParams) -> None:
    for event in params.changes:
        if path := path_of(event.uri):
            ls.workspace_check.changed(path, only_within=event.type == lsp.FileChangeType.Changed)
    ls.notice_settings()


def did_open(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.open(params.text_document)


def did_change(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    ls.change(params.text_document, params.content_changes)


def did_save(ls: Server, params: lsp.DidSaveTextDocumentParams) -> None:
    ls.notice_settings()
    ls.save(params.text_document.uri, params.text)
    if path := path_of(params.text_document.uri):
        ls.workspace_check.changed(path)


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
    return await _with_actions(ls, document, lambda actions: actions.offer(findings)) or []


async def resolve_code_action(ls: Server, action: lsp.CodeAction) -> lsp.CodeAction:
    if action.data is None:
        return action
    try:
        deferred = Deferred(**action.data)
    except TypeError:
        raise JsonRpcInvalidParams("this action is not one of ours") from None
    if document := ls.documents.get(deferred.uri):
        action.edit = await _with_actions(ls, document, lambda actions: actions.resolved(deferred))
    if action.edit is None:
        raise JsonRpcException(_(TEXT_CHANGED), lsp.LSPErrorCodes.RequestFailed.value)
    return action


async def _with_actions(ls: Server, document: Document, use: Callable[[Actions], _T]) -> _T | None:
    """Work on a thread while typing goes on. None if the document has changed meanwhile."""
    can: Callable[[str], Any] = partial(get_capability, ls.client_capabilities)
    seen = copy(document)
    actions = Actions(
        seen,
        ls.configuration.workspace_of(seen.path),
        versioned=bool(can("workspace.workspace_edit.document_changes")),
        lazy="edit" in (can("text_document.code_action.resolve_support.properties") or ()),
    )
    result = await asyncio.to_thread(use, actions)
    return result if ls.documents.get(seen.uri) is document and document.text is seen.text else None


_FEATURES: dict[str, Callable[..., Any]] = {
    lsp.INITIALIZE: initialize,
    lsp.INITIALIZED: initialized,
    lsp.SHUTDOWN: shutdown,
    lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: did_change_folders,
    lsp.WORKSPACE_DID_CHANGE_CONFIGURATION: did_change_configuration,
    lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: did_change_watched_files,
    lsp.TEXT_DOCUMENT_DID_OPEN: did_open,
    lsp.TEXT_DOCUMENT_DID_CHANGE: did_change,
    lsp.TEXT_DOCUMENT_DID_CLOSE: did_close,
    lsp.NOTEBOOK_DOCUMENT_DID_OPEN: did_open_notebook,
    lsp.NOTEBOOK_DOCUMENT_DID_CHANGE: did_change_notebook,
    lsp.NOTEBOOK_DOCUMENT_DID_CLOSE: did_close_notebook,
    lsp.TEXT_DOCUMENT_HOVER: hover,
    lsp.CODE_ACTION_RESOLVE: resolve_code_action,
}


def create_server() -> Server:
    server = Server()
    for method, handler in _FEATURES.items():
        server.feature(method)(handler)
    quick_fixes = lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix], resolve_provider=True)
    server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(code_action)
    server.feature(lsp.TEXT_DOCUMENT_DID_SAVE, lsp.SaveOptions(include_text=True))(did_save)
    for name, command in COMMANDS.items():
        server.command(name)(command)
    return server
