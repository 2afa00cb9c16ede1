"""Check files as they are on disk, many at a time."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from lsprotocol import types as lsp

from csc_core.catalogue import N_, _
from csc_core.containers import Container, open_container
from csc_core.errors import CheckError, CscError, describe_crash
from csc_core.finding import Finding, Progress, Source
from csc_core.project.baseline import without_dismissed
from csc_core.prose.quoting import mentions_han
from csc_core.settings import Settings
from csc_core.text_file import read_bytes
from csc_lsp.lsp.checking import Checking, engine_for
from csc_lsp.lsp.diagnostics import to_diagnostic
from csc_lsp.lsp.document import MOST_FINDINGS
from csc_lsp.lsp.positions import Counting, Text
from csc_lsp.lsp.survey import Survey
from csc_lsp.messages import printable

_NOT_CHECKED = N_("Not checked: {cause}")
_TOP = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))


@dataclass(slots=True)
class Result:
    path: Path
    findings: int = 0
    diagnostics: list[lsp.Diagnostic] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # of rules, which other files share
    is_unread: bool = False
    is_faulty: bool = False  # its syntax is, so strings may have been missed


async def check_files(
    checking: Checking,
    survey: Survey,
    paths: Sequence[Path],
    counting: Counting,
    progress: Progress,
) -> list[Result]:
    results: list[Result] = []

    def read() -> list[tuple[Settings, list[Container]]]:
        files = []
        for path in paths:
            progress(0, len(paths))
            try:
                files.append(open_container(path, read_bytes(path)))
            except Exception as error:
                results.append(_unread(path, error))
        groups = groupby(files, lambda file: survey.settings(file.path))
        return [(settings, list(group)) for settings, group in groups]

    def check(settings: Settings, files: list[Container], failures: list[str]) -> None:
        sources = [Source(file.text, file.sections, on_disk=True) for file in files]
        outcomes = engine_for(settings).check_many(sources, progress)
        for file, outcome in zip(files, outcomes, strict=True):
            results.append(result := _result(file, outcome, counting))
            result.failures += failures
            if settings.strings and not result.is_unread and (fault := file.fault()):
                result.diagnostics.insert(0, _notice(printable(fault)))
                result.is_faulty = True

    for settings, files in await checking.on_worker(read):
        has_han = any(mentions_han(file.text) for file in files)
        usable, failures = await checking.usable(settings, files[0].path, has_han=has_han)
        await checking.on_worker(check, usable, files, failures)
    return results


def _result(file: Container, outcome: list[Finding] | CscError, counting: Counting) -> Result:
    result = Result(file.path)
    if isinstance(outcome, CheckError):
        result.failures, outcome = [*map(str, outcome.causes)], outcome.findings
    if isinstance(outcome, CscError):
        return _unread(file.path, outcome)
    with suppress(CscError):  # the survey reports a broken baseline
        outcome = without_dismissed(file.path, file.text, outcome)
    if outcome:
        source = Text(counting).replaced(0, 0, file.source)
        result.findings = len(outcome)
        for finding in outcome[:MOST_FINDINGS]:
            placed, typo = file.to_source(finding), file.text[finding.start : finding.end]
            where = source.range(placed.start, placed.end)
            result.diagnostics.append(to_diagnostic(finding, typo, where))
    return result


def _unread(path: Path, error: Exception) -> Result:
    cause = str(error) if isinstance(error, CscError) else describe_crash(error)
    message = _(_NOT_CHECKED, cause=printable(cause.removeprefix(f"{path}: ")))
    return Result(path, diagnostics=[_notice(message)], is_unread=True)


def _notice(message: str) -> lsp.Diagnostic:
    """A file with no diagnostics would pass for clean."""
    return lsp.Diagnostic(_TOP, message, lsp.DiagnosticSeverity.Warning, source="csc")
