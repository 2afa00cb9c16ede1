"""The flags that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.finding import Rule
from csc_core.settings import DEVICES, LANGUAGES, SENSITIVITIES, Settings

_KEYS = ("model", "device", "sensitivity", "enable", "disable", "languages")


def add_input_arguments(parser: ArgumentParser, *, stdin: bool) -> None:
    what = "files, folders, or - for standard input" if stdin else "files or folders"
    parser.add_argument("paths", nargs="+", metavar="PATH", help=what)
    parser.add_argument(
        "--encoding", type=_encoding, metavar="NAME", help="read documents in this encoding"
    )
    if stdin:
        parser.add_argument(
            "--stdin-name",
            metavar="NAME",
            help="the file name of standard input, which picks its format and its settings",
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
    group = parser.add_argument_group("settings", "These override the project's settings file.")
    group.add_argument("--model", metavar="auto|small|base|DIR", help="default: auto")
    group.add_argument("--device", choices=DEVICES, help="default: auto")
    group.add_argument("--sensitivity", choices=SENSITIVITIES, help="default: normal")
    for flag, metavar, description in (
        ("--enable", "RULES", f"rules to turn on, with commas: {', '.join(Rule)}"),
        ("--disable", "RULES", "rules to turn off"),
        ("--languages", ",".join(LANGUAGES), "those checked beside Chinese; default: en"),
    ):
        group.add_argument(flag, type=_items, action="extend", metavar=metavar, help=description)


def flags_of(args: Namespace) -> dict[str, object]:
    """The settings that were given as flags; raise CscError if one is bad."""
    flags = {key: value for key in _KEYS if (value := getattr(args, key, None)) is not None}
    if problems := Settings().overridden(flags, Path())[1]:
        raise CscError(f"command line: {'; '.join(problems)}")
    return flags


def _items(value: str) -> list[str]:
    return value.replace(",", " ").replace("，", " ").split()


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError) as error:
        raise ArgumentTypeError(f"{name!r} is not a text encoding; try utf-8 or gb18030") from error
    return name
