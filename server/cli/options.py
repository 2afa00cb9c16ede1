"""The flags that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.finding import Rule
from csc_core.settings import DEVICES, LANGUAGES, SENSITIVITIES, Settings

_KEYS = ("model", "device", "sensitivity", "enable", "disable", "languages")


def add_input_arguments(parser: ArgumentParser, *, stdin: bool) -> None:
    what = _("files, folders, or - for standard input") if stdin else _("files or folders")
    parser.add_argument("paths", nargs="+", metavar="PATH", help=what)
    parser.add_argument(
        "--encoding", type=_encoding, metavar="NAME", help=_("read documents in this encoding")
    )
    if stdin:
        parser.add_argument(
            "--stdin-name",
            metavar="NAME",
            help=_("the file name of standard input, which picks its format and its settings"),
        )


def add_report_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", metavar="GIT_REF", help=_("report only lines changed since then"))
    add("--no-baseline", action="store_true", help=_("also report what has been set aside"))
    add_cache_argument(parser)


def add_cache_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-cache", action="store_true", help=_("neither read nor write the result cache")
    )


def add_settings_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        _("settings"), _("These override the project's settings file.")
    )
    group.add_argument(
        "--model", metavar="auto|small|base|DIR", help=_("default: {value}", value="auto")
    )
    group.add_argument("--device", choices=DEVICES, help=_("default: {value}", value="auto"))
    group.add_argument(
        "--sensitivity", choices=SENSITIVITIES, help=_("default: {value}", value="normal")
    )
    for flag, metavar, description in (
        ("--enable", "RULES", _("rules to turn on, with commas: {rules}", rules=", ".join(Rule))),
        ("--disable", "RULES", _("rules to turn off")),
        ("--languages", ",".join(LANGUAGES), _("those checked beside Chinese; default: en")),
    ):
        group.add_argument(flag, type=_items, action="extend", metavar=metavar, help=description)


def flags_of(args: Namespace) -> dict[str, object]:
    """The settings that were given as flags; raise CscError if one is bad."""
    flags = {key: value for key in _KEYS if (value := getattr(args, key, None)) is not None}
    if problems := Settings().overridden(flags, Path())[1]:
        raise CscError(_("command line: {names}", names="; ".join(problems)))
    return flags


def _items(value: str) -> list[str]:
    return value.replace(",", " ").replace("，", " ").split()


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError) as error:
        raise ArgumentTypeError(
            _("{name!r} is not a text encoding; try utf-8 or gb18030", name=name)
        ) from error
    return name
