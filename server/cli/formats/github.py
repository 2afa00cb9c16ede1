"""For GitHub Actions: workflow commands, which become annotations."""

from collections.abc import Collection, Iterable, Iterator

from csc_core.catalogue import plural
from csc_core.rules import Severity
from csc_lsp.cli.report import Report
from csc_lsp.cli.terminal import printable

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning"}
_DATA = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY = {**_DATA, ":": "%3A", ",": "%2C"}


def render(reports: Iterable[Report], errors: Collection[str]) -> Iterator[str]:
    total = 0
    for report in reports:
        total += 1
        properties = {
            "file": report.document.repository_name,
            "line": report.line,
            "endLine": report.line,
            "col": report.column,
            "endColumn": report.column + len(report.text),
            "title": f"csc-lsp ({report.finding.rule})",
        }
        listed = ",".join(f"{key}={_escape(value, _PROPERTY)}" for key, value in properties.items())
        level = _LEVELS.get(report.finding.severity, "notice")
        yield f"::{level} {listed}::{_escape(report.message, _DATA)}"
    if total:  # GitHub shows only ten annotations of a level for each step
        yield "csc-lsp: " + plural("{count} finding in all", "{count} findings in all", total)
    for error in errors:
        yield f"::error title=csc-lsp::{_escape(error, _DATA)}"


def _escape(value: object, escapes: dict[str, str]) -> str:
    return printable(str(value).translate(str.maketrans(escapes)))
