"""Adapt a Chinese model to a team's proofread text or pairs, or train one from scratch."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.settings import DEVICES
from csc_lsp.cli.terminal import notify


def token_count(value: str) -> int:
    if not value.isdecimal():
        raise ArgumentTypeError(_("must be a whole number"))
    return int(value)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help=_("clean documents, .tsv pairs or folders"),
    )
    add(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help=_("where the model goes; run again to resume"),
    )
    add(
        "--model",
        default="base",
        metavar="small|base|DIR",
        help=_("the model to start from (default: base)"),
    )
    add(
        "--from-scratch",
        action="store_true",
        help=_("take only the sizes of --model, not its weights"),
    )
    add(
        "--recipe",
        metavar="shipped|FILE",
        help=_("build a general model, from the data that this names in the folder PATH"),
    )
    add("--tokens", type=token_count, metavar="N", help=_("how many symbols to train on in all"))
    add("--device", default="auto", choices=DEVICES)


def run(args: Namespace) -> int:
    from csc_core.training.chinese.recipe import SHIPPED_RECIPE, Recipe
    from csc_core.training.chinese.run import prepare

    adapts = not (args.recipe or args.from_scratch)
    if not args.recipe:
        recipe = Recipe.of_files(args.paths, held_out=0.0 if adapts else 0.4)
    elif len(args.paths) == 1:
        file = SHIPPED_RECIPE if args.recipe == "shipped" else Path(args.recipe)
        recipe = Recipe.read(file, args.paths[0])
    else:
        raise CscError(_("with --recipe, name one folder: the one that holds its data"))
    prepare(
        recipe,
        args.out,
        args.model,
        adapts=adapts,
        from_scratch=args.from_scratch,
        tokens=args.tokens,
        device=args.device,
    ).complete()
    notify(_("use it with --model {folder}", folder=args.out))
    return 0
