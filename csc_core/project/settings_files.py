"""The project around a file: its settings file and its dictionaries."""

import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.project.dictionary import DICTIONARY_FILE, read_words
from csc_core.settings import KEYS, Settings
from csc_core.text.lines import LINE_END, line_end_of
from csc_core.text.patterns import setting_patterns
from csc_core.text.syntax_errors import syntax_cause
from csc_core.text_file import decode_with_hint, read_bytes, update_text

SETTINGS_FILE = ".csc.toml"
PYPROJECT_FILE = "pyproject.toml"
TRAINED_FOLDER = ".csc"
BASELINE_FILE = ".csc-baseline.json"
_STRING_OR_COMMENT = re.compile(
    r"""(?s:\"{3}.*?\"{3}|'{3}.*?'{3})|"(?:[^"\\\n]|\\.)*+"|'.*?'|#.*"""
)
_BEYOND_ASCII = re.compile(r"(?P<word>(?=\w)[^\0-\x7f]\w*+)|[^\0-\x7f]")
_NO_KEYS: Mapping[str, object] = MappingProxyType({})


def settings_for(
    path: Path | None,
    *,
    editor: Mapping[str, object] = _NO_KEYS,
    flags: Mapping[str, object] = _NO_KEYS,
    workspace: Path | None = None,
    encoding: str | None = None,
) -> tuple[Settings, list[str]]:
    """Return the settings of a file (None if unsaved), and a message for each that is unusable.

    `encoding` is that of a settings file or dictionary whose own cannot be detected.
    """
    folders = _folders_above(path, workspace)
    file = _settings_file(folders)
    root = file.parent if file else _root_without_settings(folders, workspace)
    settings = Settings(root=root)
    problems: list[str] = []

    def override(origin: object, keys: Mapping[str, object], folder: Path | None) -> Settings:
        overridden, messages = settings.overridden(keys, folder)
        problems.extend(f"{origin}: {message}" for message in messages)
        return overridden

    settings = override(_("editor settings"), editor, workspace or root)
    if file:
        try:
            keys, messages = _without_misplaced(_read_keys(file, encoding) or {}, file.parent)
            problems.extend(f"{file}: {message}" for message in messages)
            settings = override(file, keys, root)
        except CscError as error:
            problems.append(str(error))
    settings = override(_("command line"), flags, Path()) if flags else settings

    words = settings.words
    for dictionary in (user_dictionary(), *(folder / DICTIONARY_FILE for folder in folders)):
        try:
            words += read_words(dictionary, encoding) if _is_file(dictionary) else ()
        except CscError as error:
            problems.append(str(error))
    return replace(settings, words=words), problems


def is_excluded(path: Path, settings: Settings) -> bool:
    """Whether `exclude` names this file or folder. A baseline, being a list of typos, always is."""
    if path.name == BASELINE_FILE:
        return True
    root = settings.exclude_root or settings.root
    if not settings.exclude or root is None:
        return False
    try:
        name = absolute(path).relative_to(absolute(root)).as_posix()
    except ValueError:  # it lies elsewhere
        return False
    return setting_patterns(settings.exclude).covers(name, os.path.isdir(path))  # noqa: PTH112


def user_dictionary() -> Path:
    from platformdirs import user_config_path

    return user_config_path("csc-lsp", appauthor=False, roaming=True) / DICTIONARY_FILE


def dictionary_for(path: Path | None, workspace: Path | None) -> Path | None:
    """The project dictionary that takes this file's words, which may not exist yet."""
    return project_file_for(DICTIONARY_FILE, path, workspace)


def project_file_for(name: str, path: Path | None, workspace: Path | None) -> Path | None:
    """The nearest file of this name that may be written, or else where a new one belongs."""
    folders = _own_folders(path, workspace)
    file = _settings_file(folders)
    folder = (
        _nearest(folders, name, _is_file)
        or (file.parent if file else None)
        or _root_without_settings(folders, workspace)
    )
    if folder is None or not _stays_inside(folder / name, folders[-1]):
        return None
    return folder / name


def disable_rule(path: Path | None, workspace: Path | None, rule: str) -> Path:
    """Turn `rule` off in the settings file of this file's project, and return that file."""
    folders = _own_folders(path, workspace)
    file = _settings_file(_folders_above(path, workspace))
    if file is None:
        root = _root_without_settings(folders, workspace)
        if root is None:
            raise CscError(
                _("this file is in no project; add {rule!r} to the editor's `disable`", rule=rule)
            )
        file = root / SETTINGS_FILE
    if not folders or not _stays_inside(file, folders[-1]):
        raise CscError(
            _(
                "{file}: lies outside this project; add {rule!r} to its `disable` by hand",
                file=file,
                rule=rule,
            )
        )
    update_text(file, lambda text: _with_rule_disabled(file, text, str(rule)))
    return file


def _with_rule_disabled(file: Path, text: str, rule: str) -> str:
    import tomlkit

    try:
        document: Any = tomlkit.parse(LINE_END.sub("\n", text))
    except ValueError as error:
        raise CscError(_("{file}: not valid TOML: {error}", file=file, error=error)) from error
    table = document["tool"]["csc"] if file.name == PYPROJECT_FILE else document
    disabled = table.setdefault("disable", [])
    if not isinstance(disabled, list):
        raise CscError(
            _("{file}: bad value for 'disable': expected a list in [brackets]", file=file)
        )
    if rule not in disabled:
        table["disable"].append(rule)
    return tomlkit.dumps(document).replace("\n", line_end_of(text))


def absolute(path: Path) -> Path:
    """Make a path absolute and free of `..`; links stay, as the user and the editor see them."""
    return Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` follows links)


def _folders_above(path: Path | None, workspace: Path | None) -> list[Path]:
    """The folders that hold a file, nearest first. An unsaved buffer is in the workspace."""
    if path is not None:
        return list(absolute(path).parents)
    return [absolute(workspace), *absolute(workspace).parents] if workspace else []


def _own_folders(path: Path | None, workspace: Path | None) -> list[Path]:
    """The folders above a file that may be written to: up to its repository or workspace."""
    folders = _folders_above(path, workspace)
    repository = _nearest(folders, ".git", os.path.exists)
    tops = [
        folders.index(f) for f in (repository, workspace and absolute(workspace)) if f in folders
    ]
    return folders[: max(tops) + 1] if tops else folders


def _stays_inside(file: Path, folder: Path) -> bool:
    """A repository may hold a link to any file, and writing there would leave the repository."""
    top = folder if folder.parent != folder else file.parent
    return Path(os.path.realpath(file)).is_relative_to(os.path.realpath(top))


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises in an unreadable folder)


def _nearest(folders: list[Path], name: str, exists: Callable[[Path], bool]) -> Path | None:
    return next((folder for folder in folders if exists(folder / name)), None)


def _root_without_settings(folders: list[Path], workspace: Path | None) -> Path | None:
    opened = absolute(workspace) if workspace else None
    return (
        _nearest(folders, TRAINED_FOLDER, os.path.isdir)
        or (opened if opened in folders else None)
        or _nearest(folders, ".git", os.path.exists)
    )


def _settings_file(folders: list[Path]) -> Path | None:
    for folder in folders:
        for file in (folder / SETTINGS_FILE, folder / PYPROJECT_FILE):
            try:
                if _is_file(file) and _read_keys(file) is not None:
                    return file
            except CscError:
                return file  # whoever reads it reports why it is broken
    return None


def _read_keys(file: Path, encoding: str | None = None) -> Mapping[str, object] | None:
    """The keys of a settings file; None for a pyproject.toml that has none of ours."""
    return _parse_keys(read_bytes(file), file, encoding)


@lru_cache(maxsize=64)
def _parse_keys(data: bytes, file: Path, encoding: str | None) -> Mapping[str, object] | None:
    is_shared = file.name == PYPROJECT_FILE
    if is_shared and b"csc" not in data.replace(b"\0", b""):  # in any encoding, valid or not
        return None
    text = LINE_END.sub("\n", decode_with_hint(data, str(file), encoding).text)
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if is_shared and "tool.csc" not in text:
            return None
        raise CscError(
            _(
                "{file}: not valid TOML: {error}{text}",
                file=file,
                error=syntax_cause(error),
                text=_typing_hint(text),
            )
        ) from error
    if not is_shared:
        return document
    tools = document.get("tool")
    keys = tools.get("csc") if isinstance(tools, dict) else None
    if keys is not None and not isinstance(keys, dict):
        raise CscError(_("{file}: tool.csc must be a table", file=file))
    return keys


def _without_misplaced(
    keys: Mapping[str, object], folder: Path
) -> tuple[dict[str, object], list[str]]:
    """Take out, with a message each, the editor's own keys and settings that slid into a table."""

    def is_setting(key: str, value: object) -> bool:
        if key not in KEYS or not isinstance(value, str):
            return key in KEYS
        return not Settings().overridden({key: value}, folder)[1]  # model = "模型" is a term

    kept: dict[str, object] = {}
    problems = []
    for name, value in keys.items():
        if name in KEYS and KEYS[name].metadata.get("editor_only"):
            problems.append(_("{key!r} can be set only in the editor", key=name))
        elif name in KEYS and isinstance(value, dict):
            strays = [key for key in value if is_setting(key, value[key])]
            kept[name] = {key: value[key] for key in value if key not in strays}
            problems += [
                _(
                    "{key!r} is below [{table}], so TOML puts it in that table; move it above",
                    key=key,
                    table=name,
                )
                for key in strays
            ]
        else:
            kept[name] = value
    return kept, problems


def _typing_hint(toml: str) -> str:
    """Point out what an input method typed where TOML takes only ASCII."""
    stray = _BEYOND_ASCII.search(_STRING_OR_COMMENT.sub("", toml))
    if stray is None:
        return ""
    if stray["word"]:
        return _('; "{word}" needs its quotes', word=stray[0])
    return _("; TOML takes only ASCII punctuation and spaces, not {mark!r}", mark=stray[0])
