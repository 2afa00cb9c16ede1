"""Propose dictionary entries: the terms that files repeat and the lexicon lacks."""

from argparse import ArgumentParser, Namespace

from csc_lsp.cli.inputs import Inputs
from csc_lsp.cli.options import add_input_arguments
from csc_lsp.cli.progress import Bar


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser, stdin=True)
    parser.add_argument("--counts", action="store_true", help="add how often each term is used")
    parser.epilog = "Read the list before adding it to .csc-words.txt: typos get repeated too."


def run(args: Namespace) -> int:
    from csc_core.chinese.words import repeated_terms

    inputs = Inputs(args)
    texts: list[str] = []
    settled: set[str] = set()
    for document in inputs.documents(Bar("reading")):
        settings = document.settings
        settled.update(settings.words, settings.replace, settings.replace.values())
        texts += inputs.prose(document)
    for term, count in repeated_terms(texts):
        if term not in settled:
            print(f"{term}\t{count}" if args.counts else term)
    return inputs.exit_status(0)
