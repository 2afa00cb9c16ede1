"""From arguments to a command's module, and from its failures to messages and exit codes."""

import ast
import errno
import logging
import os
import pkgutil
import sys
from argparse import SUPPRESS, Action, ArgumentParser
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from csc_core.errors import CscError, describe_crash
from csc_lsp.cli.terminal import NoticeHandler, notify, prepare_streams

ERROR = 2
_FOLDER = Path(__file__).with_name("commands")
_COMMANDS = ("check", "fix", "words", "sets", "model")
# `csc-lsp train X` is the module train_X.
_GROUPS = {
    "train": "Train a model, or adapt one to a team's own text.",
    "eval": "Measure a model on labelled data.",
}


def dispatch(arguments: Sequence[str]) -> int:
    prepare_streams()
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
        notify(str(error))
    except Exception as error:
        if os.environ.get("CSC_TRACEBACK"):
            raise
        if isinstance(error, ModuleNotFoundError) and arguments[0] in _GROUPS:
            notify(f'{error}; in a clone of csc-lsp, run: pip install ".[train]"')
        else:
            notify(f"internal error: {describe_crash(error)}; CSC_TRACEBACK=1 shows more")
    return ERROR


def _drop_unwritable_output() -> None:
    """Python flushes the streams at exit, and would complain."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"csc-lsp {version('csc-lsp')}")
        parser.exit()


def _parser(arguments: Sequence[str]) -> ArgumentParser:
    parser = ArgumentParser(
        prog="csc-lsp", description="Find wrong Chinese characters and confused words."
    )
    parser.add_argument("--stdio", action="store_true", help="run the language server")
    parser.add_argument(
        "--version", action=_Version, nargs=0, default=SUPPRESS, help="print the version"
    )
    _add_commands(parser, {name: name for name in (*_COMMANDS, *_GROUPS)}, arguments)
    return parser


def _add_commands(
    parser: ArgumentParser, modules: Mapping[str, str], arguments: Sequence[str]
) -> None:
    """Import only the command that the arguments name; with none, list them all."""
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    if not arguments or arguments[0] not in modules:
        for name, module in modules.items():
            commands.add_parser(name, help=_summary(module))
        return
    module = modules[arguments[0]]
    command = commands.add_parser(arguments[0], description=_summary(module))
    if module in _GROUPS:
        names = (info.name for info in pkgutil.iter_modules([str(_FOLDER)]))
        members = {n.partition("_")[2]: n for n in names if n.startswith(f"{module}_")}
        _add_commands(command, members, arguments[1:])
    else:
        loaded = import_module(f"{__package__}.commands.{module}")
        loaded.add_arguments(command)
        command.set_defaults(run_command=loaded.run)


def _summary(module: str) -> str:
    """The first line of a command's docstring, read without importing it."""
    if module in _GROUPS:
        return _GROUPS[module]
    docstring = ast.get_docstring(ast.parse((_FOLDER / f"{module}.py").read_bytes())) or ""
    return docstring.partition("\n")[0]
