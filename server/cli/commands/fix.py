"""Mend typos, asking before each change."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from difflib import diff_bytes, unified_diff
from unicodedata import normalize

from csc_core.errors import CscError
from csc_core.finding import Finding
from csc_core.fixing import TextEdit, apply_edits, edits_for
from csc_core.project.dictionary import add_word
from csc_core.project.settings_files import dictionary_for, user_dictionary
from csc_core.text.atomic_write import require_writable, write_file
from csc_lsp.cli.formats.text import describe
from csc_lsp.cli.inputs import STDIN, Document, Inputs
from csc_lsp.cli.options import add_input_arguments, add_settings_arguments
from csc_lsp.cli.progress import Bar
from csc_lsp.cli.report import Report, Reporter
from csc_lsp.cli.terminal import clear_bars, counted, notify, printable

_Fix = tuple[Finding, str]
_NO_LINE_END = b"\\ No newline at end of file\n"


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
    found = fixed = 0
    for document in inputs.documents(bar):
        reports = reporter.check(document)
        found += len(reports)
        if not reports:
            continue
        clear_bars()
        try:
            if args.diff:
                _print_patch(document, _fixable(reports, inputs.fail))
                continue
            require_writable(document.path)
            if fixes := list(dialogue.accepted(_fixable(reports, inputs.fail))):
                data = document.file.edited(_edits(document, fixes))
                write_file(document.path, data, over=document.file.data)
                fixed += len(fixes)
        except CscError as error:
            inputs.fail(str(error))
        if dialogue.ended:
            break
    if not args.diff:
        notify(f"fixed {fixed} of {counted(found, 'finding')}")
    return inputs.exit_status(found - fixed - dialogue.allowed)


def _fixable(reports: list[Report], fail: Callable[[str], None]) -> list[Report]:
    """Leave out what the file's encoding cannot hold, and say so before anything is asked."""
    document, kept = reports[0].document, []
    file = document.file
    for report in reports:
        finding = report.finding
        if finding.suggestions and (cause := file.lacks(finding.suggestions[0])):
            fail(f"{document.name}:{report.line}: {cause}")
        else:
            offers = tuple(fix for fix in finding.suggestions if not file.lacks(fix))
            kept.append(replace(report, finding=replace(finding, suggestions=offers)))
    file.edited(_edits(document, _best(kept)))  # raises now what saving would
    return kept


class _Dialogue:
    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self.ended = False
        self.allowed = 0  # findings that the user's new words did away with
        self._words: set[str] = set()

    def accepted(self, reports: Iterable[Report]) -> Iterator[_Fix]:
        for report in reports:
            if not self._is_allowed(report):
                print(describe(report))
                suggestion = self._ask(report)
                if suggestion is not None:
                    yield report.finding, suggestion
            self.allowed += self._is_allowed(report)
            if self.ended:
                return

    def _is_allowed(self, report: Report) -> bool:
        return bool(self._words) and _whole_word(report) in self._words

    def _ask(self, report: Report) -> str | None:
        """Return the suggestion that the user takes, if any."""
        offers = {str(n) if n > 1 else "y": s for n, s in enumerate(report.finding.suggestions, 1)}
        choices = [f"[{key}] {printable(fix) or 'delete'}" for key, fix in offers.items()]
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
    from csc_lsp.lsp.excerpt import Excerpt

    document = report.document
    return Excerpt.around(document.file.text, report.finding, document.language).whole_word()


def _best(reports: list[Report]) -> list[_Fix]:
    return [(r.finding, r.finding.suggestions[0]) for r in reports if r.finding.suggestions]


def _edits(document: Document, fixes: Iterable[_Fix]) -> list[TextEdit]:
    return edits_for(document.file.text, document.language, fixes)


def _print_patch(document: Document, reports: list[Report]) -> None:
    """Print the file's own bytes, so that the patch applies; but to a terminal, readable text."""
    file = document.file
    edits = _edits(document, _best(reports))
    if sys.stdout.isatty():
        text = apply_edits(file.text, edits)
        for line in _patch(document, file.text.encode(), text.encode()):
            print(printable(line.decode(errors="replace").rstrip("\r\n")))
    else:
        sys.stdout.buffer.writelines(_patch(document, file.data, file.edited(edits)))


def _patch(document: Document, old: bytes, new: bytes) -> Iterator[bytes]:
    name = document.relative_name.lstrip("/").encode(errors="surrogateescape")
    if b" " in name:
        name += b"\t"  # tells `patch` where the name ends
    versions = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()  # a patch ends lines at LF
    for line in diff_bytes(unified_diff, *versions, b"a/" + name, b"b/" + name):
        yield from [line] if line.endswith(b"\n") else [line + b"\n", _NO_LINE_END]
