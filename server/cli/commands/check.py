"""Report the typos in files, folders or standard input."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator

from csc_core.catalogue import _, plural
from csc_lsp.cli.formats import FORMATS
from csc_lsp.cli.inputs import Inputs
from csc_lsp.cli.options import add_input_arguments, add_report_arguments, add_settings_arguments
from csc_lsp.cli.report import Report
from csc_lsp.cli.reporter import Reporter
from csc_lsp.cli.terminal import clear_bars, notify


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser, stdin=True)
    parser.add_argument(
        "--format", choices=FORMATS, default="text", help=_("default: {value}", value="text")
    )
    add_report_arguments(parser)
    parser.add_argument(
        "--pre-commit",
        action="store_true",
        help=_("as a hook: report the lines being committed, in the files that a walk would read"),
    )
    add_settings_arguments(parser)
    parser.epilog = _("Exits with 0 if there are no findings, 1 if there are, and 2 on an error.")


def run(args: Namespace) -> int:
    inputs, tally = Inputs(args), Counter[str]()
    reporter = Reporter(inputs, args)
    for output in FORMATS[args.format](_reports(reporter, tally), inputs.errors):
        clear_bars()
        print(output, flush=True)
    summary = [_unread(inputs.unread_kinds())]
    if args.format == "text":
        summary.insert(0, _found(tally["findings"], reporter.files, len(inputs.errors)))
    if any(summary):
        notify("; ".join(filter(None, summary)))
    return inputs.exit_status(tally["failing"])


def _found(findings: int, files: int, errors: int) -> str:
    where = plural("{count} file", "{count} files", files)
    found = plural(
        "{count} finding in {files}", "{count} findings in {files}", findings, files=where
    )
    if not errors:
        return found
    return plural("{found}, {count} error", "{found}, {count} errors", errors, found=found)


def _unread(kinds: Counter[str]) -> str:
    if not kinds:
        return ""
    listed = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    return plural(
        "{count} file not read ({kinds})",
        "{count} files not read ({kinds})",
        kinds.total(),
        kinds=listed,
    )


def _reports(reporter: Reporter, tally: Counter[str]) -> Iterator[Report]:
    for _document, reports in reporter.checked():
        tally["findings"] += len(reports)
        tally["failing"] += sum(report.found.severity.fails for report in reports)
        yield from reports
