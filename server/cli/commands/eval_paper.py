"""Train the pointer-network paper's four methods, and score them on SIGHAN 13, 14 and 15."""

import random
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from itertools import islice
from pathlib import Path

from csc_core.catalogue import _
from csc_core.settings import DEVICES
from csc_lsp.cli.commands.train_chinese import token_count
from csc_lsp.cli.terminal import notify


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "folder",
        type=Path,
        help=_("holds confusion.txt, and sighan13_train to sighan15_test as .tsv or .sgml"),
    )
    source = parser.add_mutually_exclusive_group(required=True).add_argument
    source(
        "--synthetic", type=Path, metavar="FILE", help=_("the paper's 271K pairs, .sgml or .tsv")
    )
    source(
        "--text", type=Path, metavar="PATH", help=_("clean text to make a stand-in for them from")
    )
    add("--out", type=Path, required=True, metavar="DIR", help=_("run again to resume from here"))
    add("--sizes", choices=["paper", "small"], help=_("default: paper on a GPU, else small"))
    add(
        "--tokens", type=token_count, metavar="N", help=_("how many symbols each network trains on")
    )
    add("--device", default="auto", choices=DEVICES)


def run(args: Namespace) -> int:
    from csc_core.chinese.network.device import pick_device
    from csc_core.corpora.chinese import Corpus, files_in, read_pairs, read_paragraphs
    from csc_core.evaluation.paper import data
    from csc_core.evaluation.paper.experiment import (
        PUBLISHED,
        SIZES,
        Experiment,
        measure,
        training_set,
    )
    from csc_core.training.chinese.examples import example_of

    device = pick_device(args.device)
    config, schedule = SIZES[args.sizes or ("small" if device.type == "cpu" else "paper")]
    schedule = replace(schedule, tokens=args.tokens or schedule.tokens)
    confusions = data.PaperConfusions(args.folder / "confusion.txt")
    sighan = data.Sighan.read(args.folder)
    if args.synthetic:
        synthetic = list(map(example_of, read_pairs(args.synthetic)))
    else:
        corpus = Corpus((read_paragraphs(path), 1.0) for path in files_in([args.text]))
        made = data.stand_in(corpus, confusions, random.Random(0))
        synthetic = list(islice(made, min(data.SYNTHETIC_PAIRS, schedule.tokens)))
        del corpus, made
    examples = training_set(sighan, synthetic, schedule.tokens)
    notify(
        _(
            "{examples:,} pairs; each network reads {tokens:,} symbols",
            examples=len(examples),
            tokens=schedule.tokens,
        )
    )
    experiment = Experiment(examples, confusions, config, schedule, device, args.out)

    print(" " * 25 + _("Detection                   Correction"))
    print(_("Method   SIGHAN ") + _("      P      R     F1  Paper") * 2)
    for name, published in PUBLISHED.items():
        for i, (year, scores) in enumerate(measure(experiment.trained(name), sighan).items()):
            cells = (
                f"{100 * own.precision:7.1f}{100 * own.recall:7.1f}{100 * own.f1:7.1f}{f1[i]:7.1f}"
                for own, f1 in zip(scores, published, strict=True)
                if f1
            )
            print(f"{name:9}{year:<7}{''.join(cells)}", flush=True)
    return 0
