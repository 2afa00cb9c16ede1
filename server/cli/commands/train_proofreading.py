"""Rebuild the tables of the rules that need no model, in a checkout."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from csc_core.catalogue import _


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help=_("the folder that holds text/, train/ and wild/"))
    parser.add_argument("codespell", type=Path, help=_("codespell's dictionary.txt"))


def run(args: Namespace) -> int:
    from csc_core.training.proofreading.tables import write_tables

    write_tables(args.data, args.codespell)
    return 0
