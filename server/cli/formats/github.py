"""For GitHub Actions: workflow commands, which become annotations."""

from collections.abc import Collection, Iterable, Iterator

from csc_lsp.cli.report import Report
from csc_lsp.cli.terminal import printable

_DATA = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY = {**_DATA, ":": "%3A", ",": "%2C"}


def render(reports: Iterable[Report], errors: Collection[str]) -> Iterator[str]:
    for report in reports:
        properties = {
            "file": report.document.relative_name,
            "line": report.line,
            "endLine": report.line,
            "col": report.column,
            "endColumn": report.column + len(report.text),
            "title": f"csc-lsp ({report.finding.rule})",
        }
        listed = ",".join(f"{key}={_escape(value, _PROPERTY)}" for key, value in properties.items())
        yield f"::warning {listed}::{_escape(report.message, _DATA)}"
    for error in errors:
        yield f"::error title=csc-lsp::{_escape(error, _DATA)}"


def _escape(value: object, escapes: dict[str, str]) -> str:
    return printable(str(value).translate(str.maketrans(escapes)))
