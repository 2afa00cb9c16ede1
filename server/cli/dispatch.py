"""From arguments to a command's module, and from its failures to messages and exit codes."""

import errno
import logging
import os
import sys
from argparse import SUPPRESS, Action, ArgumentParser
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import NamedTuple

from csc_core.catalogue import N_, _
from csc_core.errors import CscError, describe_crash, os_cause
from csc_lsp.cli.argparse_texts import translate_argparse
from csc_lsp.cli.help_layout import HelpLayout
from csc_lsp.cli.terminal import NoticeHandler, notify, prepare_streams

ERROR = 2


class _Command(NamedTuple):
    summary: str
    module: str = ""  # in `commands`, with `add_arguments(parser)` and `run(args)`
    members: "Mapping[str, _Command] | None" = None  # of a group, which has no module


_COMMANDS = {
    "check": _Command(N_("Report the typos in files, folders or standard input."), "check"),
    "fix": _Command(N_("Mend typos, asking before each change."), "fix"),
    "baseline": _Command(N_("Set today's findings aside, to report only new ones."), "baseline"),
    "words": _Command(N_("Propose dictionary entries: terms that files repeat."), "words"),
    "sets": _Command(N_("Propose confusion sets from a word list."), "sets"),
    "model": _Command(
        N_("Download the base model's encoder, or show which models are here."), "model"
    ),
    "train": _Command(
        N_("Train a model, or adapt one to a team's own text."),
        members={
            "chinese": _Command(N_("Adapt a Chinese model, or train one anew."), "train_chinese"),
            "sets": _Command(N_("Train the project's `confusion_sets` on its text."), "train_sets"),
            "spelling": _Command(
                N_("Rank spelling suggestions by a team's text."), "train_spelling"
            ),
            "proofreading": _Command(
                N_("Rebuild the tables of the rules that need no model."), "train_proofreading"
            ),
            "tables": _Command(N_("Rebuild one of the shipped Chinese tables."), "train_tables"),
        },
    ),
    "eval": _Command(
        N_("Measure a model on labelled data."),
        members={
            "chinese": _Command(
                N_("Score the Chinese checker on pairs or documents."), "eval_chinese"
            ),
            "confusables": _Command(
                N_("Score the methods for confusable words."), "eval_confusables"
            ),
            "paper": _Command(
                N_("Train and score the pointer-network paper's methods."), "eval_paper"
            ),
            "spelling": _Command(
                N_("Score the spelling rule beside plain Hunspell."), "eval_spelling"
            ),
        },
    ),
}


def dispatch(arguments: Sequence[str]) -> int:
    prepare_streams()
    translate_argparse()
    logging.basicConfig(handlers=[NoticeHandler()], format="%(message)s")
    try:
        args = _parser(arguments).parse_args(arguments)
        status: int = args.run_command(args)
        sys.stdout.flush()
        return status
    except CscError as error:
        notify(str(error))
    except OSError as error:
        _drop_unwritable_output()
        is_windows_pipe = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
        if isinstance(error, BrokenPipeError) or is_windows_pipe:
            return 141
        notify(f"{error.filename}: {os_cause(error)}" if error.filename else os_cause(error))
    except Exception as error:
        if os.environ.get("CSC_TRACEBACK"):
            raise
        if isinstance(error, ModuleNotFoundError) and arguments[0] in ("train", "eval"):
            notify(_('{error}; in a clone of csc-lsp, run: pip install ".[train]"', error=error))
        else:
            notify(
                _(
                    "internal error: {error}; CSC_TRACEBACK=1 shows more",
                    error=describe_crash(error),
                )
            )
    return ERROR


def _drop_unwritable_output() -> None:
    """Python flushes the streams at exit, and would complain."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_args: object, **_keywords: object) -> None:
        from importlib.metadata import version

        print(f"csc-lsp {version('csc-lsp')}")
        parser.exit()


def _parser(arguments: Sequence[str]) -> ArgumentParser:
    parser = ArgumentParser(
        prog="csc-lsp",
        description=_("Find wrong Chinese characters and confused words."),
        formatter_class=HelpLayout,
    )
    parser.add_argument("--stdio", action="store_true", help=_("run the language server"))
    parser.add_argument(
        "--version", action=_Version, nargs=0, default=SUPPRESS, help=_("print the version")
    )
    _add_commands(parser, _COMMANDS, arguments)
    return parser


def _add_commands(
    parser: ArgumentParser, commands: Mapping[str, _Command], arguments: Sequence[str]
) -> None:
    """List every command, but import only the one that the arguments name."""
    subparsers = parser.add_subparsers(title=_("commands"), metavar="COMMAND", required=True)
    for name, command in commands.items():
        summary = _(command.summary)
        subparser = subparsers.add_parser(
            name, help=summary, description=summary, formatter_class=HelpLayout
        )
        if name not in arguments[:1]:
            continue
        if command.members:
            _add_commands(subparser, command.members, arguments[1:])
        else:
            module = import_module(f"{__package__}.commands.{command.module}")
            module.add_arguments(subparser)
            subparser.set_defaults(run_command=module.run)
