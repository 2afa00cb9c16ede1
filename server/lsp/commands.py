"""What `workspace/executeCommand` can ask for."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from csc_core.catalogue import N_, _, plural
from csc_core.chinese.store.sources import Source
from csc_core.errors import CscError
from csc_core.project import settings_files
from csc_core.project.baseline import dismiss
from csc_core.project.dictionary import add_word
from csc_core.project.restoring import restore_rule
from csc_core.rules import Rule
from csc_lsp.lsp.actions import ADD_WORD, DISABLE_RULE, DISMISS, TEXT_CHANGED
from csc_lsp.lsp.model_choice import DOWNLOAD_MODEL
from csc_lsp.lsp.notebook_files import as_read
from csc_lsp.lsp.server import Server
from csc_lsp.lsp.uris import path_of
from csc_lsp.lsp.workspace_check import Tally

_T = TypeVar("_T")

CHECK_WORKSPACE = "csc.checkWorkspace"

_NO_FOLDER = N_("There is no folder to check: open one first")
_PAUSED = N_("Nothing is checked while csc-lsp is paused")
_FINISHED = N_("{findings} in {files}")
_CANCELLED = N_("Cancelled, after {findings} in {files}")
_UNREAD = N_("{summary}; {files} could not be checked in full")
_TURNED_OFF = N_("Turned off the rule “{rule}” in {file}")
_UNDO = N_("Undo")


async def check_workspace_command(ls: Server, *uris: object) -> dict[str, object]:
    is_cancelled = ls.protocol.cancellation()
    await ls.configuration.known()
    tops = [_existing(uri) for uri in uris] or [*ls.configuration.folders()] or _projects(ls)
    if not tops or ls.configuration.is_paused():
        ls.reporter.tell(_(_PAUSED if tops else _NO_FOLDER), lsp.MessageType.Warning)
        return asdict(Tally(cancelled=True))
    tally = await ls.workspace_check.check(tops, is_cancelled)
    findings = plural("{count} finding", "{count} findings", tally.findings)
    summary = _(
        _CANCELLED if tally.cancelled else _FINISHED, findings=findings, files=_files(tally.files)
    )
    if tally.unread:
        summary = _(_UNREAD, summary=summary, files=_files(tally.unread))
    ls.reporter.tell(summary, lsp.MessageType.Warning if tally.unread else lsp.MessageType.Info)
    return asdict(tally)


def _files(count: int) -> str:
    return plural("{count} file", "{count} files", count)


def _existing(uri: object) -> Path:
    path = path_of(uri) if isinstance(uri, str) else None
    if path is None or not path.exists():
        raise JsonRpcInvalidParams(_("{uri} is no folder or file on this machine", uri=uri))
    return settings_files.absolute(path)


def _projects(ls: Server) -> list[Path]:
    """Those of the open documents, for an editor that names no folders."""
    paths = {document.path for document in ls.documents.values()}
    return [*filter(None, {ls.configuration.settings(path)[0].root for path in paths})]


async def dismiss_command(ls: Server, uri: str, start: int, flagged: str) -> None:
    document = ls.documents.get(uri)
    near = document.findings_at(start, start) if document else []
    found = [f for f in near if document and (f.start, document.flagged(f)) == (start, flagged)]
    path, workspace = _place(ls, uri)
    if not (document and found and path):
        ls.reporter.tell(_(TEXT_CHANGED), lsp.MessageType.Warning)
        return
    text = document.text.string
    await _write(ls, lambda: dismiss(path, *as_read(document, text, found), workspace))


async def add_word_command(ls: Server, uri: str, word: str, scope: str) -> None:
    dictionaries = {
        "project": settings_files.dictionary_for(*_place(ls, uri)),
        "user": settings_files.user_dictionary(),
    }
    if (file := dictionaries.get(scope)) is None:
        raise JsonRpcInvalidParams(_("this document has no {scope} dictionary", scope=scope))
    await _write(ls, lambda: add_word(file, word))


async def disable_rule_command(ls: Server, uri: str, rule: Rule) -> None:
    path, workspace = _place(ls, uri)
    root = ls.configuration.settings(path)[0].root
    is_new = not (root and (root / settings_files.SETTINGS_FILE).exists())
    if file := await _write(ls, lambda: settings_files.disable_rule(path, workspace, rule)):
        undo = {_(_UNDO): lambda: _write(ls, lambda: restore_rule(file, rule, is_new=is_new))}
        ls.reporter.tell(_(_TURNED_OFF, rule=rule, file=file), lsp.MessageType.Info, undo)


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


async def _write(ls: Server, write: Callable[[], _T]) -> _T | None:
    """Change a file, off the event loop since another editor may hold its lock."""
    try:
        return await asyncio.to_thread(write)
    except CscError as error:
        ls.reporter.tell(str(error))
        return None
    finally:
        ls.notice_settings()
        ls.workspace_check.look_again()


COMMANDS: dict[str, Callable[..., Any]] = {
    CHECK_WORKSPACE: check_workspace_command,
    DISMISS: dismiss_command,
    DOWNLOAD_MODEL: download_model_command,
    ADD_WORD: add_word_command,
    DISABLE_RULE: disable_rule_command,
}
