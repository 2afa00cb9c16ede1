"""The editor's settings and folders, and the settings that they give a document."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from csc_core.project.settings_files import settings_for
from csc_core.settings import Settings
from csc_lsp.lsp.positions import Counting
from csc_lsp.lsp.uris import path_of

SECTION = "csc"
_ANSWER_SECONDS = 5.0  # how long the first check waits for an editor to give its settings


class Configuration:
    """A folder's `csc` section beats the editor's general one, which beats the initial options."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._initial: dict[str, Any] = {}
        self._pushed: dict[str, Any] = {}
        self._pulled: dict[Path | None, dict[str, Any]] = {}
        self._answered = asyncio.Event()
        self.counting = Counting()
        self.watches_files = False

    def start(self, options: object) -> None:
        self._initial = _section(options) or _table(options)
        if self._can_pull():
            asyncio.get_running_loop().call_later(_ANSWER_SECONDS, self._answered.set)
        else:
            self._answered.set()

    def subscribe(self) -> None:
        """An editor that is asked for its settings need not report changes unless we register."""
        capability = "workspace.did_change_configuration.dynamic_registration"
        if get_capability(self._server.client_capabilities, capability):
            options = lsp.DidChangeConfigurationRegistrationOptions(SECTION)
            changes = lsp.Registration(SECTION, lsp.WORKSPACE_DID_CHANGE_CONFIGURATION, options)
            self._server.client_register_capability(lsp.RegistrationParams([changes]))

    def watch_files(self) -> None:
        """Have the editor report changes on disk, if it can."""
        capability = "workspace.did_change_watched_files.dynamic_registration"
        if not self.watches_files and get_capability(self._server.client_capabilities, capability):
            self.watches_files, method = True, lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES
            options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher("**/*")])
            changes = lsp.Registration(method, method, options)
            self._server.client_register_capability(lsp.RegistrationParams([changes]))

    def push(self, settings: object) -> None:
        if isinstance(settings, dict) and SECTION in settings:
            self._pushed = _section(settings)
            self._supersede(self._pushed)

    async def pull(self) -> None:
        if self._can_pull():
            scopes: dict[Path | None, str | None] = {None: None}
            scopes.update(self.folders().items())
            items = [lsp.ConfigurationItem(uri, SECTION) for uri in scopes.values()]
            with suppress(JsonRpcException):
                params = lsp.ConfigurationParams(items)
                answers = await self._server.workspace_configuration_async(params)
                self._pulled = dict(zip(scopes, map(_table, answers or ()), strict=False))
                self._supersede(self._pulled.get(None, {}))
        self._answered.set()

    async def known(self) -> None:
        """Wait for the editor's first answer, which may well say not to download a model."""
        await self._answered.wait()

    def workspace_of(self, path: Path | None) -> Path | None:
        """The innermost folder that holds a file. An unsaved buffer belongs to the first."""
        if path is None:
            return next(iter(self.folders()), None)
        holders = (folder for folder in self.folders() if path.is_relative_to(folder))
        return max(holders, key=lambda folder: len(folder.parts), default=None)

    def editor_settings(self, path: Path | None) -> dict[str, Any]:
        pulled = self._pulled.get(self.workspace_of(path)) or self._pulled.get(None, {})
        return {**self._initial, **self._pushed, **pulled}

    def is_paused(self) -> bool:
        """Whether no folder is checked."""
        folders: list[Path | None] = [*self.folders()] or [None]
        return all(self.editor_settings(folder).get("paused") is True for folder in folders)

    def settings(self, path: Path | None) -> tuple[Settings, list[str]]:
        """The settings of a file, and what is wrong with them."""
        editor, workspace = self.editor_settings(path), self.workspace_of(path)
        return settings_for(path, editor=editor, workspace=workspace)

    def _can_pull(self) -> bool:
        return bool(get_capability(self._server.client_capabilities, "workspace.configuration"))

    def _supersede(self, section: Mapping[str, Any]) -> None:
        """Once the section has a key, taking it out means the default, not the initial option."""
        self._initial = {key: value for key, value in self._initial.items() if key not in section}

    def folders(self) -> dict[Path, str]:
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri]
        return {path: uri for uri in uris if uri and (path := path_of(uri))}


def _table(value: object) -> dict[str, Any]:
    """Null stands for unset, and Lua cannot tell an empty table from an empty list."""
    return {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else {}


def _section(settings: object) -> dict[str, Any]:
    return _table(_table(settings).get(SECTION))
