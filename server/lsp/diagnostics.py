"""A finding as a squiggle, and as the hover that explains it."""

import re
import string

from lsprotocol import types as lsp

from csc_core.catalogue import N_, _
from csc_core.finding import Finding
from csc_lsp.lsp.document import Document
from csc_lsp.messages import message, pinyin, printable

_HEADING = N_("{name} ({rule}), {confidence:.0%} sure")
_WRITTEN = N_("Written: {text}")
_SUGGESTED = N_("Suggested: {text}")
_NOTHING = N_("delete it")
_EVIDENCE = N_("Decided by: {words}")
_MARKDOWN_SIGN = re.compile(f"[{re.escape(string.punctuation)}]")


def to_diagnostic(document: Document, finding: Finding) -> lsp.Diagnostic:
    return lsp.Diagnostic(
        range=document.text.range(finding.start, finding.end),
        message=message(finding, document.flagged(finding)),
        severity=lsp.DiagnosticSeverity[finding.severity.capitalize()],
        code=finding.rule.value,
        source="csc",
    )


def to_hover(document: Document, finding: Finding, kind: lsp.MarkupKind) -> lsp.Hover:
    def literal(text: str) -> str:
        """Keep words from the document and the settings from being read as markup."""
        text = printable(text)
        return _MARKDOWN_SIGN.sub(r"\\\g<0>", text) if kind is lsp.MarkupKind.Markdown else text

    def with_reading(text: str) -> str:
        return f"{literal(text)} {pinyin(finding, text)}".rstrip() if text else _(_NOTHING)

    name = _(finding.rule.about.name).capitalize()
    paragraphs = [
        _(_HEADING, name=name, rule=finding.rule, confidence=finding.confidence),
        _(_WRITTEN, text=with_reading(document.flagged(finding))),
    ]
    if finding.suggestions:
        fixes = " / ".join(map(with_reading, finding.suggestions))
        paragraphs.append(_(_SUGGESTED, text=fixes))
    paragraphs.append(_(finding.rule.about.explanation))
    if finding.evidence:
        paragraphs.append(_(_EVIDENCE, words=", ".join(map(literal, finding.evidence))))
    contents = lsp.MarkupContent(kind, "\n\n".join(paragraphs))
    return lsp.Hover(contents, document.text.range(finding.start, finding.end))
