"""The settings of a check: their keys, their values, and how one source overrides another."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, get_args

from csc_core.errors import CscError
from csc_core.finding import Rule

Sensitivity = Literal["low", "normal", "high"]

SENSITIVITIES: tuple[str, ...] = get_args(Sensitivity)
MODELS = ("auto", "small", "base")
DEVICES = ("auto", "cpu", "cuda", "mps")
LANGUAGES = ("en", "de", "ar")


@dataclass(frozen=True, slots=True)
class Settings:
    sensitivity: Sensitivity = "normal"
    model: str = "auto"
    device: str = "auto"
    words: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    enable: tuple[str, ...] = ()
    disable: tuple[str, ...] = ()
    languages: tuple[str, ...] = ("en",)
    confusion_sets: tuple[tuple[str, ...], ...] = ()
    replace: Mapping[str, str] = field(default_factory=dict, hash=False)
    dictionaries: Mapping[str, str] = field(default_factory=dict, hash=False)  # Hunspell files
    root: Path | None = None  # not a key: the project's folder, whose .csc/ holds what it trained
    exclude_root: Path | None = None  # not a key: the folder that `exclude` is relative to

    @property
    def rules(self) -> frozenset[Rule]:
        """The rules that are on."""
        on = set(Rule) - {Rule.PRONOUN} | {Rule(name) for name in self.enable}
        return frozenset(on - {Rule(name) for name in self.disable})

    @staticmethod
    def parse(keys: Mapping[str, object]) -> "Settings":
        """Make settings from flat keys; raise CscError for an unknown key or a bad value."""
        settings, problems = Settings().overridden(keys, None)
        if problems:
            raise CscError("; ".join(problems))
        return settings

    def overridden(
        self, keys: Mapping[str, object], folder: Path | None
    ) -> tuple["Settings", list[str]]:
        """Lay `keys`, whose paths are relative to `folder`, over these settings.

        Also return a message for each bad key, which changes nothing.
        """
        values, problems = _validate(keys, folder)
        enable, disable = values.get("enable", ()), values.get("disable", ())
        values["enable"] = (*(rule for rule in self.enable if rule not in disable), *enable)
        values["disable"] = (*(rule for rule in self.disable if rule not in enable), *disable)
        values["words"] = self.words + values.get("words", ())
        values["replace"] = {**self.replace, **values.get("replace", {})}
        values["dictionaries"] = {**self.dictionaries, **values.get("dictionaries", {})}
        if "exclude" in values:
            values["exclude_root"] = folder
        return dataclasses.replace(self, **values), problems


def _validate(keys: Mapping[str, object], folder: Path | None) -> tuple[dict[str, Any], list[str]]:
    parsers: dict[str, Callable[[object], object]] = {
        "sensitivity": partial(_choice, SENSITIVITIES),
        "model": partial(_model, folder),
        "device": partial(_choice, DEVICES),
        "words": partial(_list, _text),
        "exclude": partial(_list, _pattern),
        "enable": partial(_list, partial(_choice, tuple(Rule))),
        "disable": partial(_list, partial(_choice, tuple(Rule))),
        "languages": partial(_list, partial(_choice, LANGUAGES)),
        "confusion_sets": partial(_list, _confusion_set),
        "replace": partial(_table, _text, _text),
        "dictionaries": partial(_table, partial(_choice, LANGUAGES), partial(_path, folder)),
    }
    values, problems = {}, []
    for key, value in keys.items():
        if key not in parsers:
            close = get_close_matches(str(key), parsers, 1)
            hint = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(parsers)}"
            problems.append(f"unknown key {key!r}; {hint}")
        elif value is not None:  # editors send null for a key that is not set
            try:
                values[key] = parsers[key](value)
            except (ValueError, OSError) as error:
                problems.append(f"bad value for {key!r}: {error}")
    return values, problems


def _choice(choices: Sequence[str], value: object) -> str:
    if value not in choices:
        raise ValueError(f"{value!r} is not one of {', '.join(choices)}")
    return str(value)


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or re.search("[\r\n\0]", value):
        raise ValueError(f"expected one line of text, not {value!r}")
    return value.strip()


def _list(parse: Callable[[object], object], value: object) -> tuple[object, ...]:
    if not isinstance(value, list | tuple):
        raise ValueError(f"expected a list in [brackets], not {value!r}")
    return tuple(map(parse, value))


def _table(
    parse_key: Callable[[object], str], parse: Callable[[object], str], value: object
) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise ValueError(f"expected a table, not {value!r}")
    return {parse_key(key): parse(item) for key, item in value.items()}


def _confusion_set(value: object) -> tuple[object, ...]:
    members = _list(_text, value)
    if len(set(members)) < 2:
        raise ValueError(f"a set needs two different words, not {value!r}")
    return members


def _pattern(value: object) -> str:
    from pathspec import GitIgnoreSpec

    pattern = _text(value)
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error) as error:
        raise ValueError(f"{value!r} is not a .gitignore pattern") from error
    return pattern


def _path(folder: Path | None, value: object) -> str:
    name = _text(value)
    if PureWindowsPath(name).drive.startswith("\\\\"):  # on Windows, even a look at it connects
        raise ValueError(f"{name!r} is on the network; name a local path")
    try:
        return str((folder or Path()) / Path(name).expanduser())
    except RuntimeError as error:
        raise ValueError(f"{name!r} names an unknown home folder") from error


def _model(folder: Path | None, value: object) -> str:
    if value in MODELS:
        return str(value)
    path = Path(_path(folder, value))
    if not path.is_dir():
        raise ValueError(f"{value!r} is neither {', '.join(MODELS)} nor a model folder")
    return str(path.absolute())
