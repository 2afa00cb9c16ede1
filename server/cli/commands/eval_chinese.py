"""Score the Chinese checker on written/correct pairs, and count its flags on published documents.

A .tsv file holds a pair on each line: the written text, a tab and the correct text. A .sgml file
holds pairs as SIGHAN writes them. A .jsonl file holds whole documents with their typos marked. Any
other file is a document.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from statistics import mean

from tqdm import tqdm

from csc_core.catalogue import N_, _
from csc_core.corpora.chinese import Pair, files_in, holds_pairs, read_pairs
from csc_core.corpora.marked import han_in_prose, holds_marked, read_marked
from csc_core.engine import Engine
from csc_core.evaluation.chinese import (
    check_pairs,
    score,
    score_characters,
    score_documents,
    typos_in,
)
from csc_core.prose import language_of
from csc_core.text_file import read_text
from csc_lsp.cli.options import add_settings_arguments, flags_of
from csc_lsp.cli.terminal import printable

_HEADER = N_("    F1   FPR     P     R  Pairs  Detect     P     R Correct     P     R  Set")
_ROW = "{:6.1f}" * 4 + "{pairs:>7}" + "{:8.1f}{:6.1f}{:6.1f}" * 2 + " "


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help=_(".tsv or .sgml pairs, documents or folders"),
    )
    parser.add_argument(
        "--equal-length", action="store_true", help=_("skip pairs that differ in length")
    )
    add_settings_arguments(parser)


def run(args: Namespace) -> int:
    engine = Engine(flags_of(args))  # no project's settings or words, so that scores compare
    files = files_in(args.paths)
    sets = {path: read_pairs(path) for path in files if holds_pairs(path)}
    if args.equal_length:
        for pairs in sets.values():
            pairs[:] = [pair for pair in pairs if len(pair.written) == len(pair.correct)]
    if sets:
        _score_sets(engine, sets)
    for path in filter(holds_marked, files):
        _score_marked(engine, path)
    han = flags = 0
    documents = [path for path in files if path not in sets and not holds_marked(path)]
    for path in tqdm(documents, leave=False, disable=None):
        source, language = read_text(path).text, language_of(path.name) or "plaintext"
        han += han_in_prose(source, language)
        flags += len(typos_in(engine, source, language))
    if documents:
        rate = f"{han / flags:,.0f}" if flags else _("no flags")
        print(
            _(
                "Han per flag: {rate} ({han:,} Han, {flags:,} flags, {documents} documents)",
                rate=rate,
                han=han,
                flags=flags,
                documents=len(documents),
            )
        )
    return 0


def _score_marked(engine: Engine, path: Path) -> None:
    scores = score_documents(engine, tqdm(read_marked(path), leave=False, disable=None))
    rows = [(kind, scores.mended[kind], typos) for kind, typos in scores.typos.most_common()]
    print(_("Mended in {file} ({han:,} Han):", file=printable(str(path)), han=scores.han))
    for kind, mended, typos in [*rows, (_("all"), scores.mended.total(), scores.typos.total())]:
        share = _("{mended:6} of{typos:6}", mended=mended, typos=typos)
        print(f"{mended / max(typos, 1):7.1%}{share}  {printable(kind)}")
    flags = scores.unmarked
    print(_("Flags outside the marks, and how many in 10,000 Han:"))
    real = flags["right"] + flags["typo"]
    for label, count in (
        (_("real typos"), real),
        (_("false"), flags["false"]),
        (_("no label"), flags[None]),
    ):
        print(f"{count:7}{1e4 * count / max(scores.han, 1):7.2f}  {label}")


def _score_sets(engine: Engine, sets: dict[Path, list[Pair]]) -> None:
    print(_(_HEADER))
    rows = []
    for path, pairs in sets.items():
        checked = list(
            tqdm(check_pairs(engine, pairs), total=len(pairs), leave=False, disable=None)
        )
        one = score(checked)
        rows.append([one.f1, one.false_positive_rate, one.precision, one.recall])
        for part in score_characters(checked):
            rows[-1] += part.f1, part.precision, part.recall
        print(_ROW.format(*(100 * x for x in rows[-1]), pairs=len(pairs)), printable(str(path)))
    if len(rows) > 1:
        means = (100 * mean(column) for column in zip(*rows, strict=True))
        print(_ROW.format(*means, pairs=""), _("mean"))
