"""Report the typos in files, folders or standard input."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator

from csc_core.errors import CscError
from csc_lsp.cli.changes import Changes
from csc_lsp.cli.formats import FORMATS
from csc_lsp.cli.inputs import Inputs
from csc_lsp.cli.options import add_input_arguments, add_settings_arguments
from csc_lsp.cli.progress import Bar
from csc_lsp.cli.report import Report, Reporter
from csc_lsp.cli.terminal import clear_bars, counted, notify


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser, stdin=True)
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: text")
    parser.add_argument("--since", metavar="GIT_REF", help="report only lines changed since then")
    add_settings_arguments(parser)
    parser.epilog = "Exits with 0 if there are no findings, 1 if there are, and 2 on an error."


def run(args: Namespace) -> int:
    inputs, tally = Inputs(args), Counter[str]()
    changes = None if args.since is None else Changes(args.since, args.encoding)
    for output in FORMATS[args.format](_reports(inputs, changes, tally), inputs.errors):
        clear_bars()
        print(output, flush=True)
    unread = _unread(inputs.unread_kinds())
    if args.format == "text":
        errors = f", {counted(len(inputs.errors), 'error')}" if inputs.errors else ""
        found = f"{counted(tally['findings'], 'finding')} in {counted(tally['files'], 'file')}"
        notify("; ".join(filter(None, (found + errors, unread))))
    elif unread:
        notify(unread)
    return inputs.exit_status(tally["failing"])


def _unread(kinds: Counter[str]) -> str:
    if not kinds:
        return ""
    listed = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    return f"{counted(kinds.total(), 'file')} not read ({listed})"


def _reports(inputs: Inputs, changes: Changes | None, tally: Counter[str]) -> Iterator[Report]:
    bar = Bar("checking")
    reporter = Reporter(inputs.fail, bar)
    for document in inputs.documents(bar):
        try:
            lines = changes.changed_lines(document) if changes else None
        except CscError as error:
            inputs.fail(str(error))
            continue
        tally["files"] += 1
        if lines is None or lines:
            reports = [r for r in reporter.check(document) if lines is None or r.line in lines]
            tally["findings"] += len(reports)
            tally["failing"] += sum(report.found.severity.fails for report in reports)
            yield from reports
