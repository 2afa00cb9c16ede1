"""For code scanning: a SARIF 2.1.0 log."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from csc_core.catalogue import _
from csc_core.rules import Rule, Severity
from csc_lsp.cli.formats.json_lines import json_line
from csc_lsp.cli.report import Report

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {
    Severity.ERROR: "error",
    Severity.WARNING: "warning",
    Severity.INFORMATION: "note",
    Severity.HINT: "note",
}


def render(reports: Iterable[Report], errors: Collection[str]) -> Iterator[str]:
    from importlib.metadata import version

    results = [_result(report) for report in reports]
    rules = [_rule(rule) for rule in Rule]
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


def _rule(rule: Rule) -> dict[str, object]:
    about = rule.about
    advice = _(
        "If the text is right, add the word to .csc-words.txt, write csc:ignore in a comment on "
        "its line, or add “{rule}” to `disable` in .csc.toml.",
        rule=rule,
    )
    return {
        "id": rule,
        "shortDescription": _message(_(about.name)),
        "fullDescription": _message(_(about.finds)),
        "help": _message(f"{_(about.explanation)}\n\n{advice}"),
        "defaultConfiguration": {"enabled": about.on, "level": _LEVELS[about.severity]},
    }


def _result(report: Report) -> dict[str, object]:
    name, finding = report.document.repository_name, report.finding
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
        "level": _LEVELS[finding.severity],
        "message": _message(report.message),
        "locations": [{"physicalLocation": location}],
        "fixes": [{"artifactChanges": [change]} for change in changes],
        "properties": {"confidence": round(finding.confidence, 4)},
    }


def _message(text: str) -> dict[str, str]:
    """Even in plain text, SARIF reads braces as placeholders and brackets as links."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", re.sub("[{}]", r"\g<0>\g<0>", text))}
