"""A finding as a squiggle, and as the hover that explains it."""

import re
import string

from lsprotocol import types as lsp

from csc_core.catalogue import N_, _
from csc_core.finding import Finding
from csc_lsp.lsp.document import Document
from csc_lsp.messages import message, pinyin, printable

_OTHERS = N_("Also possible: {text}")
_NOTHING = N_("delete it")
_MARKDOWN_SIGN = re.compile(f"[{re.escape(string.punctuation)}]")


def diagnostic_in(document: Document, finding: Finding) -> lsp.Diagnostic:
    where = document.text.range(finding.start, finding.end)
    return to_diagnostic(finding, document.flagged(finding), where)


def to_diagnostic(finding: Finding, flagged: str, where: lsp.Range) -> lsp.Diagnostic:
    return lsp.Diagnostic(
        range=where,
        message=message(finding, flagged),
        severity=lsp.DiagnosticSeverity[finding.severity.capitalize()],
        code=finding.rule.value,
        source="csc",
    )


def to_hover(document: Document, finding: Finding, kind: lsp.MarkupKind) -> lsp.Hover:
    """What the diagnostic does not say, since editors show the two together."""

    def literal(text: str) -> str:
        """Keep words from the document and the settings from being read as markup."""
        text = printable(text)
        return _MARKDOWN_SIGN.sub(r"\\\g<0>", text) if kind is lsp.MarkupKind.Markdown else text

    def with_reading(text: str) -> str:
        return f"{literal(text)} {pinyin(finding, text)}".rstrip() if text else _(_NOTHING)

    paragraphs = [_(finding.rule.about.explanation)]
    if others := finding.suggestions[1:]:
        paragraphs.append(_(_OTHERS, text=" / ".join(map(with_reading, others))))
    contents = lsp.MarkupContent(kind, "\n\n".join(paragraphs))
    return lsp.Hover(contents, document.text.range(finding.start, finding.end))
