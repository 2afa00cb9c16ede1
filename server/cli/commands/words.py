"""Propose dictionary entries: the terms that files repeat and the lexicon lacks."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path

from csc_core.catalogue import _, plural
from csc_core.errors import CscError
from csc_core.project.dictionary import add_words
from csc_core.project.settings_files import dictionary_for, user_dictionary
from csc_core.settings import Settings
from csc_core.text_file import decode_with_hint, read_bytes
from csc_lsp.cli.inputs import Inputs
from csc_lsp.cli.options import add_input_arguments
from csc_lsp.cli.progress import Bar
from csc_lsp.cli.terminal import notify


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser, stdin=True)
    parser.add_argument("--counts", action="store_true", help=_("add how often each term is used"))
    parser.add_argument("--add", action="store_true", help=_("add the terms to the dictionary too"))
    parser.epilog = _("Read the list before adding it to .csc-words.txt: typos get repeated too.")


def run(args: Namespace) -> int:
    from csc_core.chinese.tables.new_terms import repeated_terms
    from csc_core.proofreading.misspellings import MisspellingChecker

    inputs = Inputs(args)
    texts: dict[Path, list[str]] = defaultdict(list)  # by the dictionary that takes their terms
    settled: set[str] = set()
    for document in inputs.documents(Bar(_("reading"))):
        settings = document.settings
        settled.update(settings.words, settings.replace, settings.replace.values())
        texts[_dictionary_of(document.path)] += inputs.prose(document)
    repeated = repeated_terms([text for group in texts.values() for text in group])
    misspelt = MisspellingChecker(Settings()).check([term for term, _count in repeated])
    counts = {
        term: count
        for (term, count), found in zip(repeated, misspelt, strict=True)
        if not found and term not in settled
    }
    if args.add:
        for dictionary, group in texts.items():
            prose = "\n".join(group)
            try:
                _add(dictionary, [term for term in counts if term in prose], args.encoding, inputs)
            except CscError as error:
                inputs.fail(str(error))
    for term, count in counts.items():
        print(f"{term}\t{count}" if args.counts else term)
    return inputs.exit_status(0)


def _dictionary_of(path: Path) -> Path:
    return dictionary_for(path, None) or dictionary_for(path, Path()) or user_dictionary()


def _add(dictionary: Path, terms: list[str], encoding: str | None, inputs: Inputs) -> None:
    if dictionary.exists():
        file = decode_with_hint(read_bytes(dictionary), str(dictionary), encoding)
        for term in filter(file.lacks, terms):
            inputs.fail(
                _(
                    "{file}: {term} was not added: {cause}",
                    file=dictionary,
                    term=term,
                    cause=file.lacks(term),
                )
            )
        terms = [term for term in terms if not file.lacks(term)]
    if terms:
        add_words(dictionary, terms, encoding)
    notify(
        plural(
            "added {count} word to {file}",
            "added {count} words to {file}",
            len(terms),
            file=dictionary,
        )
    )
