"""Rebuild one of the shipped Chinese tables, in a checkout."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from csc_core.catalogue import _

STEPS = ("alphabet", "characters", "lexicon", "ngrams", "errors", "variants", "regions", "radicals")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("step", choices=STEPS)
    parser.add_argument(
        "data", type=Path, help=_("the folder that holds text/, train/ and lexicon/")
    )
    parser.add_argument("--unihan", type=Path, default=Path("/usr/share/unicode"))
    parser.add_argument(
        "--font", type=Path, default=Path("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc")
    )


def run(args: Namespace) -> int:
    from csc_core.training.chinese.tables import WRITERS, Sources

    WRITERS[args.step](Sources(args.data, args.unihan, args.font))
    return 0
