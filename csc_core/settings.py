"""The settings of a check: their keys, their values, and how one source overrides another."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, get_args

from csc_core.catalogue import N_, _
from csc_core.errors import CscError
from csc_core.rules import Rule, Severity
from csc_core.validation import validated

Sensitivity = Literal["low", "normal", "high"]
Device = Literal["auto", "cpu", "cuda", "mps"]
LanguageCode = Literal["en", "de", "ar"]
Region = Literal["auto", "cn", "tw", "hk"]

SENSITIVITIES: tuple[str, ...] = get_args(Sensitivity)
MODELS = ("auto", "small", "base")
DEVICES: tuple[str, ...] = get_args(Device)
LANGUAGES: tuple[str, ...] = get_args(LanguageCode)


def _key(default: object, description: str, **more: object) -> Any:
    """A field that users set. The JSON schema and VS Code's settings are made from these."""
    about = {"description": description, **more}
    if isinstance(default, dict):
        return field(default_factory=dict, hash=False, metadata=about)
    return field(default=default, metadata=about)


@dataclass(frozen=True, slots=True)
class Settings:
    sensitivity: Sensitivity = _key(
        "normal",
        N_("How sure the checker must be before it underlines a word."),
        choices={
            "low": N_("Fewest false alarms; misses more typos"),
            "normal": N_("For everyday writing"),
            "high": N_("For proofreading: finds more, with more false alarms"),
        },
    )
    model: str = _key(
        "auto",
        N_(
            "`small` is built in and never uses the network. `base` is more accurate and needs "
            "a 411 MB download. `auto` checks with `small` until `base` has downloaded. "
            "Anything else is the path of a model folder."
        ),
        examples=MODELS,
    )
    device: Device = _key(
        "auto",
        N_("Where the model runs."),
        choices={
            "auto": N_("A GPU if there is one, else the CPU"),
            "cpu": N_("The CPU"),
            "cuda": N_("An NVIDIA GPU"),
            "mps": N_("The GPU of an Apple silicon Mac"),
        },
    )
    words: tuple[str, ...] = _key((), N_("Words that are right. Nothing inside them is flagged."))
    exclude: tuple[str, ...] = _key((), N_("Files not to check, as `.gitignore` patterns."))
    enable: tuple[Rule, ...] = _key(
        (), N_("Rules to turn on, beside those that are on by default.")
    )
    disable: tuple[Rule, ...] = _key((), N_("Rules to turn off."))
    languages: tuple[LanguageCode, ...] = _key(
        ("en",),
        N_(
            "Languages to check beside Chinese: `en`, `de`, `ar`. German and Arabic need the "
            "server's `hunspell` extra and a Hunspell dictionary."
        ),
    )
    confusion_sets: tuple[tuple[str, ...], ...] = _key(
        (),
        N_('Your own sets of words that get mixed up, such as `[["affect", "effect"]]`.'),
        items={"minItems": 2},
    )
    replace: Mapping[str, str] = _key(
        {}, N_("Spellings to rule out, each with the one to use, such as 帐号 → 账号.")
    )
    dictionaries: Mapping[LanguageCode, str] = _key(
        {},
        N_("The path of a Hunspell dictionary for each language, if it is not in a usual place."),
    )
    root: Path | None = None  # not a key: the project's folder, whose .csc/ holds what it trained
    exclude_root: Path | None = None  # not a key: the folder that `exclude` is relative to
    include_root: Path | None = None  # not a key: likewise for `include`
    severity: Mapping[Rule, Severity] = _key(
        {},
        N_("How serious each rule's findings are. Only errors and warnings fail `csc-lsp check`."),
    )
    region: Region = _key(
        "auto",
        N_("Whose usage of Chinese is right."),
        choices={
            "auto": N_("Judged from the document"),
            "cn": N_("Mainland China"),
            "tw": N_("Taiwan"),
            "hk": N_("Hong Kong"),
        },
    )
    include: tuple[str, ...] = _key(
        (), N_("Files to check although their kind is not known, as `.gitignore` patterns.")
    )
    strings: bool = _key(True, N_("Check string literals that hold Chinese prose."))
    paused: bool = _key(False, N_("Check nothing for now."), editor_only=True)

    @property
    def rules(self) -> frozenset[Rule]:
        """The rules that are on."""
        on = (rule for rule in Rule if rule.about.on or rule in self.enable)
        return frozenset(rule for rule in on if rule not in self.disable)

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
        for table in ("replace", "dictionaries", "severity"):
            values[table] = {**getattr(self, table), **values.get(table, {})}
        values |= {f"{key}_root": folder for key in ("exclude", "include") if key in values}
        return dataclasses.replace(self, **values), problems


KEYS = {key.name: key for key in dataclasses.fields(Settings) if key.metadata}


def _validate(keys: Mapping[str, object], folder: Path | None) -> tuple[dict[str, Any], list[str]]:
    beyond_type: dict[str, Callable[[Any], object]] = {
        "model": lambda name: _model(folder, name),
        "exclude": _patterns,
        "include": _patterns,
        "confusion_sets": lambda sets: tuple(map(_confusion_set, sets)),
        "dictionaries": lambda paths: {code: _path(folder, name) for code, name in paths.items()},
    }
    values, problems = {}, []
    for key, value in keys.items():
        if key not in KEYS:
            problems.append(_unknown(key))
        elif value is not None:  # editors send null for a key that is not set
            try:
                value = validated(value, KEYS[key].type)
                values[key] = beyond_type[key](value) if key in beyond_type else value
            except (ValueError, OSError) as error:
                problems.append(_("bad value for {key!r}: {error}", key=key, error=error))
    return values, problems


def _unknown(key: object) -> str:
    from difflib import get_close_matches

    if close := get_close_matches(str(key), KEYS, 1):
        return _("unknown key {key!r}; did you mean {close!r}?", key=key, close=close[0])
    return _("unknown key {key!r}; the keys are {keys}", key=key, keys=", ".join(KEYS))


def _confusion_set(members: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(members)) < 2:
        raise ValueError(_("a set needs two different words, not {value!r}", value=list(members)))
    return members


def _patterns(patterns: tuple[str, ...]) -> tuple[str, ...]:
    from csc_core.text.patterns import setting_patterns

    for pattern in patterns:
        try:
            setting_patterns((pattern,))
        except ValueError as error:
            raise ValueError(_("{value!r} is not a .gitignore pattern", value=pattern)) from error
    return patterns


def _path(folder: Path | None, name: str) -> str:
    if PureWindowsPath(name).drive.startswith("\\\\"):  # on Windows, even a look at it connects
        raise ValueError(_("{name!r} is on the network; name a local path", name=name))
    try:
        return str((folder or Path()) / Path(name).expanduser())
    except RuntimeError as error:
        raise ValueError(_("{name!r} names an unknown home folder", name=name)) from error


def _model(folder: Path | None, name: str) -> str:
    if name in MODELS:
        return name
    path = Path(_path(folder, name))
    if not path.is_dir():
        models = ", ".join(MODELS)
        raise ValueError(
            _("{name!r} is neither {models} nor a model folder", name=name, models=models)
        )
    return str(path.absolute())
