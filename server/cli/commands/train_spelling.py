"""Rank spelling suggestions by the words and word pairs of a team's own text.

The counts go to .csc/ in the project of the working folder, and replace earlier ones.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.project.settings_files import SETTINGS_FILE, settings_for
from csc_core.spelling.checker import checked_languages
from csc_core.spelling.dictionary import require_extra
from csc_core.spelling.languages import LANGUAGES
from csc_core.spelling.ngrams import ngrams_file
from csc_lsp.cli.inputs import Inputs
from csc_lsp.cli.options import add_input_arguments
from csc_lsp.cli.terminal import notify
from csc_lsp.cli.training_text import training_text

FEWEST_WORDS = 200


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser, stdin=True)
    parser.add_argument(
        "--language",
        action="append",
        choices=list(LANGUAGES),
        help=_("may be repeated; default: those whose spelling the project checks"),
    )


def run(args: Namespace) -> int:
    require_extra()
    from csc_core.training.spelling import count_ngrams

    settings, problems = settings_for(Path(SETTINGS_FILE))  # those of any file in this folder
    if problems:
        raise CscError("; ".join(problems))
    languages = [LANGUAGES[code] for code in args.language or ()] or checked_languages(settings)
    if not languages:
        raise CscError(
            _(
                "this project checks no language's spelling; give --language, or set languages "
                '= ["de"] or ["ar"] in {file}',
                file=SETTINGS_FILE,
            )
        )
    passages = training_text(Inputs(args))
    too_few = []
    for language in languages:
        counts = count_ngrams(passages, language)
        words = _(
            "{count:,} words of {language}", count=counts.words.total(), language=_(language.name)
        )
        if counts.words.total() < FEWEST_WORDS:
            too_few.append(words)
        else:
            file = ngrams_file(language).store(settings.root or Path(), counts.to_bytes())
            notify(_("wrote {file} from {words}", file=file, words=words))
    if too_few:
        raise CscError(
            _(
                "too little text: {names}; training takes {fewest_words}",
                names=", ".join(too_few),
                fewest_words=FEWEST_WORDS,
            )
        )
    return 0
