"""Mend typos, asking before each change."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace

from csc_core.catalogue import _, plural
from csc_core.containers.container import Fix
from csc_core.errors import CscError
from csc_core.fixing import TextEdit
from csc_core.project.baseline import follow_edits
from csc_lsp.cli.dialogue import Dialogue
from csc_lsp.cli.inputs import STDIN, Document, Inputs
from csc_lsp.cli.options import add_input_arguments, add_report_arguments, add_settings_arguments
from csc_lsp.cli.patch import print_patch
from csc_lsp.cli.report import Report
from csc_lsp.cli.reporter import Reporter
from csc_lsp.cli.terminal import clear_bars, notify


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser, stdin=False)
    parser.add_argument(
        "--diff", action="store_true", help=_("print the best fixes as a patch, and write nothing")
    )
    add_report_arguments(parser)
    add_settings_arguments(parser)
    parser.epilog = _("Exits with 0 if no finding is left, 1 if some are, and 2 on an error.")


def run(args: Namespace) -> int:
    if STDIN in args.paths:
        raise CscError(_("fix needs files, since answers come from standard input; see `check -`"))
    inputs, dialogue = Inputs(args), Dialogue(args.encoding)
    found = fixed = failing = 0
    for document, reports in Reporter(inputs, args).checked(read_ahead=args.diff):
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
                _save(document, fixes, inputs.fail)
                fixed += len(fixes)
                failing -= sum(finding.severity.fails for finding, _fix in fixes)
        except CscError as error:
            inputs.fail(str(error))
        if dialogue.ended:
            break
    if not args.diff:
        notify(
            plural(
                "fixed {fixed} of {count} finding",
                "fixed {fixed} of {count} findings",
                found,
                fixed=fixed,
            )
        )
    return inputs.exit_status(failing - dialogue.allowed)


def _save(document: Document, fixes: list[Fix], fail: Callable[[str], None]) -> None:
    if (saved := document.file.save(fixes)) != document.path:
        notify(
            plural(
                "wrote {file}, with {count} tracked change",
                "wrote {file}, with {count} tracked changes",
                len(fixes),
                file=saved,
            )
        )
        return
    edits = [TextEdit(finding.start, finding.end, fix) for finding, fix in fixes]
    try:
        follow_edits(document.path, document.file.text, edits)
    except CscError as error:
        fail(str(error))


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


def _best(reports: list[Report]) -> list[Fix]:
    return [(r.found, r.found.suggestions[0]) for r in reports if r.found.suggestions]
