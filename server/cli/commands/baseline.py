"""Set today's findings aside, and drop the entries whose text is gone."""

import os
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path

from csc_core.catalogue import _
from csc_core.errors import CscError
from csc_core.project import baseline
from csc_core.project.settings_files import BASELINE_FILE, absolute
from csc_lsp.cli.inputs import STDIN, Document, Inputs
from csc_lsp.cli.options import add_cache_argument, add_input_arguments, add_settings_arguments
from csc_lsp.cli.progress import Bar
from csc_lsp.cli.report import Report
from csc_lsp.cli.reporter import Reporter
from csc_lsp.cli.terminal import notify


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser, stdin=False)
    parser.add_argument(
        "--prune", action="store_true", help=_("only drop the entries whose text is gone")
    )
    add_cache_argument(parser)
    add_settings_arguments(parser)
    parser.epilog = _("Commit .csc-baseline.json. `check`, `fix` and editors hide what it lists.")


def run(args: Namespace) -> int:
    if STDIN in args.paths:
        raise CscError(_("a baseline lists the findings of files, not of standard input"))
    inputs = Inputs(args)
    changes = _Changes([absolute(Path(name)) for name in args.paths if os.path.isdir(name)])  # noqa: PTH112
    checked = (
        ((document, []) for document in inputs.documents(Bar(_("reading"))))
        if args.prune
        else Reporter(inputs, args).checked()
    )
    for document, reports in checked:
        try:
            changes.prune(document)
            if not args.prune:
                changes.add(document, reports)
        except CscError as error:
            inputs.fail(str(error))
    for file in changes.baselines():
        try:
            changes.write(file)
        except CscError as error:
            inputs.fail(str(error))
    return inputs.exit_status(0)


class _Changes:
    """By baseline. Each is written once, at the end."""

    def __init__(self, folders: list[Path]) -> None:
        self._folders = folders
        self._new = defaultdict[Path, list[baseline.Entry]](list)
        self._gone = defaultdict[Path, set[baseline.Entry]](set)
        self._homes: dict[Path, Path] = {}  # by a document's folder

    def add(self, document: Document, reports: list[Report]) -> None:
        path, findings = absolute(document.path), [report.found for report in reports]
        if path.parent not in self._homes:
            workspace = next(filter(path.is_relative_to, [Path.cwd(), *self._folders, path.parent]))
            home = baseline.baseline_for(path) or baseline.require_baseline_for(path, workspace)
            self._homes[path.parent] = home
        home = self._homes[path.parent]
        self._new[home] += baseline.new_entries(home, path, document.file.text, findings)

    def prune(self, document: Document) -> None:
        for file in baseline.baselines_above(document.path):
            entries = baseline.entries_of(file, document.path)
            self._gone[file] |= set(entries) - baseline.located(entries, document.file.text).keys()

    def baselines(self) -> list[Path]:
        above = (baseline.baselines_above(folder / BASELINE_FILE) for folder in self._folders)
        return sorted(set().union(self._new, self._gone, *above))

    def write(self, file: Path) -> None:
        for name, entries in baseline.entries_by_file(file).items():
            path = file.parent / name
            if any(map(path.is_relative_to, self._folders)) and _is_gone(path):
                self._gone[file].update(entries)
        new, gone = self._new[file], self._gone[file]
        baseline.update(file, add=new, remove=gone)
        notify(_("{file}: {new} added, {gone} pruned", file=file, new=len(new), gone=len(gone)))


def _is_gone(path: Path) -> bool:
    """A file in a folder that cannot be read is not."""
    try:
        path.lstat()
    except (OSError, ValueError) as error:
        return not isinstance(error, PermissionError)
    return False
