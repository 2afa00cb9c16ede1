"""Score the Chinese checker on written/correct pairs, and count its flags on published documents.

A .tsv file holds a pair on each line: the written text, a tab and the correct text. Any other file
is a document.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from csc_core.engine import Engine
from csc_core.evaluation.chinese import check_pairs, han_in_prose, score
from csc_core.prose import language_of
from csc_core.text_file import read_text
from csc_core.training.corpus import files_in, read_pairs
from csc_lsp.cli.options import add_settings_arguments, flags_of
from csc_lsp.cli.terminal import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help=".tsv pairs, documents or folders"
    )
    parser.add_argument(
        "--equal-length", action="store_true", help="skip pairs that differ in length"
    )
    add_settings_arguments(parser)


def run(args: Namespace) -> int:
    engine = Engine(flags_of(args))  # no project's settings or words, so that scores compare
    files = files_in(args.paths)
    sets = {path: read_pairs(path) for path in files if path.suffix.lower() == ".tsv"}
    scores = []
    if sets:
        print(f"{'F1':>6}{'FPR':>6}{'Precision':>11}{'Recall':>8}{'Pairs':>7}  Set")
    for path, pairs in sets.items():
        if args.equal_length:
            pairs = [pair for pair in pairs if len(pair.written) == len(pair.correct)]
        one = score(tqdm(check_pairs(engine, pairs), total=len(pairs), leave=False, disable=None))
        scores.append((100 * one.f1, 100 * one.false_positive_rate))
        print(
            f"{scores[-1][0]:6.1f}{scores[-1][1]:6.1f}{100 * one.precision:11.1f}"
            f"{100 * one.recall:8.1f}{len(pairs):7}  {printable(str(path))}"
        )
    if len(scores) > 1:
        means = (sum(column) / len(scores) for column in zip(*scores, strict=True))
        print("".join(f"{mean:6.1f}" for mean in means), f"{'':26} mean")
    han = flags = 0
    documents = [path for path in files if path not in sets]
    for path in tqdm(documents, leave=False, disable=None):
        source, language = read_text(path).text, language_of(path.name) or "plaintext"
        han += han_in_prose(source, language)
        flags += len(engine.check(source, language))
    if documents:
        rate = f"{han / flags:,.0f}" if flags else "no flags"
        print(f"Han per flag: {rate} ({han:,} Han, {flags:,} flags, {len(documents)} documents)")
    return 0
