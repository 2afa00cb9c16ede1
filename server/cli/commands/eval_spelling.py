"""Score the spelling rule beside plain Hunspell, on typos, essays and published text.

Tab-separated files may be compressed with xz.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.settings import SENSITIVITIES
from csc_core.spelling.dictionary import find_dictionary
from csc_core.spelling.languages import LANGUAGES
from csc_lsp.cli.terminal import printable


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("language", choices=list(LANGUAGES))
    add("--typos", type=Path, metavar="FILE", help=_("typo<TAB>correction rows"))
    add("--essays", type=Path, metavar="FILE", help=_("ZAEBUC's aligned tokens"))
    add(
        "--ngrams",
        type=Path,
        metavar="FILE",
        help=_(
            "id<TAB>text rows; score the essays again with n-grams of these and of their "
            "own training part"
        ),
    )
    add(
        "--clean",
        type=Path,
        nargs="+",
        default=[],
        metavar="PATH",
        help=_("published text: files of id<TAB>text rows, or folders of documents"),
    )
    add("--part", choices=["dev", "test"], default="test", help=_("default: {value}", value="test"))
    add("--most", type=int, metavar="N", help=_("take at most N typos or documents of each source"))
    add(
        "--suggest", type=int, metavar="N", help=_("score suggestions on N typos; Hunspell is slow")
    )
    add(
        "--sensitivity",
        choices=SENSITIVITIES,
        default="normal",
        help=_("default: {value}", value="normal"),
    )
    add("--dictionary", type=Path, metavar="PATH", help=_("default: the system's"))


def run(args: Namespace) -> int:
    if not (args.typos or args.essays or args.clean):
        raise CscError(_("nothing to score: give --typos, --essays or --clean"))
    if args.ngrams and not args.essays:
        raise CscError(_("--ngrams needs --essays"))
    if any(count is not None and count < 1 for count in (args.most, args.suggest)):
        raise CscError(_("--most and --suggest must be 1 or more"))
    language = LANGUAGES[args.language]
    dictionary = find_dictionary(language, args.dictionary)
    from csc_core.evaluation.spelling.report import Comparison

    comparison = Comparison(language, dictionary, args.sensitivity, args.part, args.most)
    print(_("Hunspell    Ours  Measure"))
    with TemporaryDirectory() as project:
        sections = (
            comparison.typos(args.typos, args.suggest) if args.typos else (),
            comparison.essays(args.essays, args.ngrams, Path(project)) if args.essays else (),
            *(comparison.clean(path, args.suggest) for path in args.clean),
        )
        for section in sections:
            for measure, theirs, ours in section:
                print(f"{theirs:>8}{ours:>8}  {printable(measure)}", flush=True)
    return 0
