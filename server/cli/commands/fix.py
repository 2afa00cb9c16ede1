"""Mend typos, asking before each change."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from unicodedata import normalize

from csc_core.containers.container import Fix
from csc_core.errors import CscError
from csc_core.project.dictionary import add_word
from csc_core.project.settings_files import dictionary_for, user_dictionary
from csc_lsp.cli.formats.text import describe
from csc_lsp.cli.inputs import STDIN, Inputs
from csc_lsp.cli.options import add_input_arguments, add_settings_arguments
from csc_lsp.cli.patch import print_patch
from csc_lsp.cli.progress import Bar
from csc_lsp.cli.report import Report, Reporter
from csc_lsp.cli.terminal import clear_bars, counted, notify
from csc_lsp.messages import suggestion


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser, stdin=False)
    parser.add_argument(
        "--diff", action="store_true", help="print the best fixes as a patch, and write nothing"
    )
    add_settings_arguments(parser)
    parser.epilog = "Exits with 0 if no finding is left, 1 if some are, and 2 on an error."


def run(args: Namespace) -> int:
    if STDIN in args.paths:
        raise CscError("fix needs files, since answers come from standard input; see `check -`")
    inputs, bar, dialogue = Inputs(args), Bar("checking"), _Dialogue(args.encoding)
    reporter = Reporter(inputs.fail, bar)
    found = fixed = failing = 0
    for document in inputs.documents(bar):
        reports = reporter.check(document)
        found += len(reports)
        failing += sum(report.found.severity.fails for report in reports)
        if not reports:
            continue
        clear_bars()
        try:
            file = document.file
            if args.diff:
                patched = file.fixed(_best(_fixable(reports, inputs.fail)))
                print_patch(document, patched, args.encoding)
                continue
            file.require_savable()
            if fixes := list(dialogue.accepted(_fixable(reports, inputs.fail))):
                if (saved := file.save(fixes)) != document.path:
                    notify(f"wrote {saved}, with {counted(len(fixes), 'tracked change')}")
                fixed += len(fixes)
                failing -= sum(finding.severity.fails for finding, _ in fixes)
        except CscError as error:
            inputs.fail(str(error))
        if dialogue.ended:
            break
    if not args.diff:
        notify(f"fixed {fixed} of {counted(found, 'finding')}")
    return inputs.exit_status(failing - dialogue.allowed)


def _fixable(reports: list[Report], fail: Callable[[str], None]) -> list[Report]:
    """Leave out what the file's encoding cannot hold, and say so before anything is asked."""
    document, kept = reports[0].document, []
    file = document.file
    for report in reports:
        finding = report.found
        if finding.suggestions and (cause := file.lacks(finding.suggestions[0])):
            fail(f"{document.name}:{report.line}: {cause}")
        else:
            offers = tuple(fix for fix in finding.suggestions if not file.lacks(fix))
            kept.append(replace(report, found=replace(finding, suggestions=offers)))
    file.fixed(_best(kept))  # raises now what saving would
    return kept


class _Dialogue:
    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self.ended = False
        self.allowed = 0  # failing findings that the user's new words did away with
        self._words: set[str] = set()

    def accepted(self, reports: Iterable[Report]) -> Iterator[Fix]:
        for report in reports:
            if not self._is_allowed(report):
                print(describe(report))
                if (answer := self._ask(report)) is not None:
                    yield report.found, answer
            self.allowed += report.found.severity.fails and self._is_allowed(report)
            if self.ended:
                return

    def _is_allowed(self, report: Report) -> bool:
        return bool(self._words) and _whole_word(report) in self._words

    def _ask(self, report: Report) -> str | None:
        """Return the suggestion that the user takes, if any."""
        offers = {str(n) if n > 1 else "y": s for n, s in enumerate(report.found.suggestions, 1)}
        choices = [f"[{key}] {suggestion(fix)}" for key, fix in offers.items()]
        prompt = "  ".join([*choices, "[n] skip", "[w] add to dictionary", "[q] quit: "])
        while True:
            print(prompt, end="", flush=True)
            line = sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace")
            if not (line and sys.stdin.isatty()):
                print()
            # An input method that is still in Chinese mode types full-width letters.
            answer = normalize("NFKC", line).strip().lower() if line else "q"
            answer = {"1": "y", "yes": "y", "no": "n", "quit": "q"}.get(answer, answer)
            if answer in offers:
                return offers[answer]
            self.ended = answer == "q"
            if answer in ("", "n", "q") or (answer == "w" and self._add_word(report)):
                return None

    def _add_word(self, report: Report) -> bool:
        word = _whole_word(report)
        if word is None:
            notify("a lone character in the dictionary would hide typos everywhere")
            return False
        dictionary = dictionary_for(report.document.path, None) or user_dictionary()
        try:
            add_word(dictionary, word, self._encoding)
        except CscError as error:
            notify(str(error))
            return False
        notify(f"added {word} to {dictionary}")
        self._words.add(word)
        return True


def _whole_word(report: Report) -> str | None:
    from csc_core.fixing.excerpt import Excerpt

    file, found = report.document.file, report.found
    start, end, language = next(section for section in file.sections if found.start < section.end)
    moved = replace(found, start=found.start - start, end=found.end - start)
    return Excerpt.around(file.text[start:end], moved, language).whole_word()


def _best(reports: list[Report]) -> list[Fix]:
    return [(r.found, r.found.suggestions[0]) for r in reports if r.found.suggestions]
