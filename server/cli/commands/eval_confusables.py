"""Score the methods for confusable words, the shipped rule, or the training of a team's sets."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm
from wcwidth import wcswidth

from csc_core.catalogue import _
from csc_core.confusables.model import shipped_model
from csc_core.confusables.sets import set_name, team_sets
from csc_core.corpora.tagged import TaggedSentence, as_typed, read_tagged, split
from csc_core.errors import CscError
from csc_core.evaluation.confusables.methods import PUBLISHED, Comparison, published_percents
from csc_core.evaluation.confusables.rule import RuleScore, score_shipped, score_team
from csc_core.settings import SENSITIVITIES
from csc_core.training.confusables.english import SHIPPED_SPLIT
from csc_core.training.confusables.text import prose_in
from csc_lsp.cli.terminal import printable

_MOST_USES = 2_000  # of a set, at which errors are planted


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        type=Path,
        metavar="CORPUS",
        help=_("Brown or People's Daily, as rows of an id, a tab and word/TAG tokens; may be .xz"),
    )
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--packages",
        type=Path,
        metavar="DIR",
        help=_("also train our method with these unpacked packages, as the shipped model is"),
    )
    what.add_argument(
        "--rule",
        action="store_true",
        help=_(
            "score the shipped rule on the fifth of Brown that it has not seen; CORPUS may "
            "instead be a folder of HTML pages"
        ),
    )
    what.add_argument(
        "--sets", nargs="+", metavar="WORD/WORD", help=_("train these Chinese sets, and score them")
    )
    parser.add_argument(
        "--splits", type=int, default=5, metavar="N", help=_("default: {value}", value="5")
    )
    parser.add_argument("--sensitivity", choices=SENSITIVITIES, default="normal")


def run(args: Namespace) -> int:
    if args.splits < 1:
        raise CscError(_("--splits must be 1 or more"))
    seeds = range(args.splits)
    if args.rule:
        sets = [s.members for s in shipped_model().sets if s.quiet or args.sensitivity == "high"]
        _print_rule(score_shipped(sets, _unseen_texts(args.corpus), args.sensitivity, _MOST_USES))
    elif args.sets:
        sets = list(team_sets(name.split("/") for name in args.sets))
        _print_rule(score_team(sets, read_tagged(args.corpus), args.sensitivity, seeds))
    else:
        _compare_methods(read_tagged(args.corpus), args.packages, seeds)
    return 0


def _unseen_texts(path: Path) -> list[str]:
    if path.is_dir():
        return prose_in(path)
    return [as_typed(sentence.words) for sentence in split(read_tagged(path), SHIPPED_SPLIT)[1]]


def _compare_methods(corpus: list[TaggedSentence], packages: Path | None, seeds: range) -> None:
    comparison = Comparison(corpus, packages)
    for seed in tqdm(seeds, leave=False, disable=None):
        comparison.add_split(seed)
    published = published_percents()
    columns = [
        [_("Set"), *map(set_name, PUBLISHED), _("Mean")],
        [_("Cases"), *(str(comparison.cases[members]) for members in PUBLISHED), ""],
    ]
    for name, percents in comparison.percents().items():
        beside = [f" ({theirs:.1f})" for theirs in published.get(name, [])] or [""] * len(percents)
        columns.append([_(name), *map("{:.1f}{}".format, percents, beside)])
    _print_table(list(zip(*columns, strict=True)))
    print()
    print(_("Percent right. In brackets: Golding and Schabes 1996."))


def _print_rule(score: RuleScore) -> None:
    rows = [(_("Set"), _("Planted"), _("Found"), _("False alarms"))]
    for members in score.sets:
        planted = score.planted[members]
        found = f"{score.found[members] / planted:.1%}" if planted else ""
        rows.append((printable(set_name(members)), str(planted), found, str(score.alarms[members])))
    _print_table(rows)
    alarms = score.alarms.total()
    rate = 10_000 * alarms / max(score.words, 1)
    print()
    print(
        _(
            "False alarms in 10,000 words: {rate:.2f} ({alarms} in {words:,})",
            rate=rate,
            alarms=alarms,
            words=score.words,
        )
    )


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    """As Markdown, with the columns aligned."""
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    for row in (rows[0], ["-" * width for width in widths], *rows[1:]):
        cells = (c + " " * (width - wcswidth(c)) for c, width in zip(row, widths, strict=True))
        print("|", " | ".join(cells), "|")
