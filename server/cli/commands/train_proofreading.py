"""Rebuild the tables of the rules that need no model, in a checkout."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    """There are none: the inputs ship with the package."""


def run(args: Namespace) -> int:
    from csc_core.training.proofreading.misspellings import write_misspellings

    write_misspellings()
    return 0
