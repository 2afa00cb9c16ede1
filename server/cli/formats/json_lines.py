"""For scripts: one JSON object a line."""

import json
from collections.abc import Collection, Iterable, Iterator

from csc_lsp.cli.report import Report
from csc_lsp.cli.terminal import UNPRINTABLE


def render(reports: Iterable[Report], errors: Collection[str]) -> Iterator[str]:
    for report in reports:
        finding = report.finding
        yield json_line(
            {
                "path": report.document.name,
                "line": report.line,
                "column": report.column,
                "start": finding.start,
                "end": finding.end,
                "text": report.text,
                "rule": finding.rule,
                "confidence": round(finding.confidence, 4),
                "suggestions": finding.suggestions,
                "severity": finding.severity,
            }
        )


def json_line(value: object) -> str:
    """Chinese stays readable, while what could end a line or steer a terminal is escaped."""
    return UNPRINTABLE.sub(lambda m: f"\\u{ord(m[0]):04x}", json.dumps(value, ensure_ascii=False))
