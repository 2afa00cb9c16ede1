"""Adapt a Chinese model to a team's proofread text or pairs, or train one from scratch."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from csc_core.errors import CscError
from csc_lsp.cli.terminal import notify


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
    add("--tokens", type=int, metavar="N", help="how many symbols to train on in all")
    add("--device", default="auto", choices=["auto", "cpu", "cuda", "mps"])


def run(args: Namespace) -> int:
    from csc_core.training.chinese import prepare

    if args.tokens is not None and args.tokens < 1:
        raise CscError("--tokens must be 1 or more")
    training = prepare(
        args.paths,
        args.out,
        args.model,
        from_scratch=args.from_scratch,
        tokens=args.tokens,
        device=args.device,
    )
    trainer, total = training.trainer, training.schedule.tokens
    with tqdm(
        total=total, initial=min(trainer.seen, total), unit="token", unit_scale=True, mininterval=1
    ) as bar:
        for losses in training.steps():
            bar.set_postfix(loss=f"{losses['pointer']:.4f}", refresh=False)
            bar.update(min(trainer.seen, total) - bar.n)
    if args.from_scratch:
        notify(f"next: python -m csc_core.training.decision {args.out} DATA")
    else:
        notify(f"use it with --model {args.out}")
    return 0
