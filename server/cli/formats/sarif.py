"""For code scanning: a SARIF 2.1.0 log."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from csc_core.finding import Rule
from csc_lsp.cli.formats.json_lines import json_line
from csc_lsp.cli.report import Report
from csc_lsp.messages import RULE_NAMES

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def render(reports: Iterable[Report], errors: Collection[str]) -> Iterator[str]:
    from importlib.metadata import version

    results = [_result(report) for report in reports]
    rules = [{"id": r, "shortDescription": {"text": RULE_NAMES[r].english}} for r in Rule]
    notifications = [{"level": "error", "message": _message(error)} for error in errors]
    run = {
        "tool": {"driver": {"name": "csc-lsp", "version": version("csc-lsp"), "rules": rules}},
        "invocations": [
            {"executionSuccessful": not errors, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": results,
    }
    yield json_line({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _result(report: Report) -> dict[str, object]:
    name, finding = report.document.relative_name, report.finding
    uri = Path(name).as_uri() if Path(name).is_absolute() else quote(name, errors="surrogateescape")
    region = {
        "startLine": report.line,
        "startColumn": report.column,
        "endLine": report.line,
        "endColumn": report.column + len(report.text),
    }
    location = {
        "artifactLocation": {"uri": uri},
        "region": {**region, "snippet": {"text": report.text}},
    }
    changes = (
        {
            "artifactLocation": {"uri": uri},
            "replacements": [{"deletedRegion": region, "insertedContent": {"text": suggestion}}],
        }
        for suggestion in finding.suggestions
    )
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(Rule).index(finding.rule),
        "level": "warning",
        "message": _message(report.message),
        "locations": [{"physicalLocation": location}],
        "fixes": [{"artifactChanges": [change]} for change in changes],
        "properties": {"confidence": round(finding.confidence, 4)},
    }


def _message(text: str) -> dict[str, str]:
    """Even in plain text, SARIF reads braces as placeholders and brackets as links."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", re.sub("[{}]", r"\g<0>\g<0>", text))}
