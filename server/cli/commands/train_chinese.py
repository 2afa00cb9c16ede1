"""Adapt a Chinese model to a team's proofread text or pairs, or train one from scratch."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from csc_core.settings import DEVICES
from csc_lsp.cli.terminal import notify


def token_count(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise ArgumentTypeError("must be a whole number, 1 or more")
    return int(value)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths", nargs="+", type=Path, metavar="PATH", help="clean documents, .tsv pairs or folders"
    )
    add(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="where the model goes; run again to resume",
    )
    add(
        "--model",
        default="base",
        metavar="small|base|DIR",
        help="the model to start from (default: base)",
    )
    add(
        "--from-scratch",
        action="store_true",
        help="take only the sizes of --model, not its weights",
    )
    add("--tokens", type=token_count, metavar="N", help="how many symbols to train on in all")
    add("--device", default="auto", choices=DEVICES)


def run(args: Namespace) -> int:
    from csc_core.training.chinese.run import prepare

    training = prepare(
        args.paths,
        args.out,
        args.model,
        from_scratch=args.from_scratch,
        tokens=args.tokens,
        device=args.device,
    )
    training.trainer.train(training.examples, training.schedule)
    if args.from_scratch:
        notify(f"next: python -m csc_core.training.chinese.decision {args.out} DATA")
    else:
        notify(f"use it with --model {args.out}")
    return 0
