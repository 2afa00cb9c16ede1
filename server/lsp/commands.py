"""What `workspace/executeCommand` can ask for."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from csc_core.catalogue import N_, _
from csc_core.chinese.store.sources import Source
from csc_core.errors import CscError
from csc_core.project import settings_files
from csc_core.project.dictionary import add_word
from csc_core.project.restoring import restore_rule
from csc_core.rules import Rule
from csc_lsp.lsp.actions import ADD_WORD, DISABLE_RULE
from csc_lsp.lsp.model_choice import DOWNLOAD_MODEL
from csc_lsp.lsp.server import Server
from csc_lsp.lsp.uris import path_of

_T = TypeVar("_T")

_TURNED_OFF = N_("Turned off the rule “{rule}” in {file}")
_UNDO = N_("Undo")


async def add_word_command(ls: Server, uri: str, word: str, scope: str) -> None:
    dictionaries = {
        "project": settings_files.dictionary_for(*_place(ls, uri)),
        "user": settings_files.user_dictionary(),
    }
    if (file := dictionaries.get(scope)) is None:
        raise JsonRpcInvalidParams(f"this document has no {scope} dictionary")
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


COMMANDS: dict[str, Callable[..., Any]] = {
    DOWNLOAD_MODEL: download_model_command,
    ADD_WORD: add_word_command,
    DISABLE_RULE: disable_rule_command,
}
