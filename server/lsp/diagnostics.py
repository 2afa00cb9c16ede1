"""A finding as a squiggle, and as the hover that explains it."""

import re
import string

from lsprotocol import types as lsp

from csc_core.chinese.tables.readings import reading
from csc_core.finding import Finding, Rule
from csc_lsp.lsp.document import Document
from csc_lsp.messages import RULE_NAMES, Phrase, message, printable

_HEADING = Phrase(
    "{name} ({rule}), {confidence:.0%} sure", "{name}（{rule}），置信度 {confidence:.0%}"
)
_WRITTEN = Phrase("Written: {text}", "原文：{text}")
_SUGGESTED = Phrase("Suggested: {text}", "建议：{text}")
_NOTHING = Phrase("delete it", "删除")
_EVIDENCE = Phrase("Decided by: {words}", "依据：{words}")
_REASONS = {
    Rule.SOUND: Phrase(
        "They sound the same or nearly so, and an input method easily picks the wrong one.",
        "两者读音相同或相近，输入法容易选错。",
    ),
    Rule.SHAPE: Phrase("They look alike.", "两者字形相近，容易看错。"),
    Rule.PARTICLE: Phrase(
        "All three are read “de”: 的 comes before a noun, 地 before a verb, 得 after one.",
        "三者都读 de：“的”用在名词前，“地”用在动词前，“得”用在动词后。",
    ),
    Rule.PRONOUN: Phrase(
        "All three are read “tā”: 他 is he, 她 is she, 它 is it.",
        "三者都读 tā：“他”指男性，“她”指女性，“它”指事物。",
    ),
    Rule.MISSING: Phrase("A character seems to have been dropped.", "这里似乎漏了一个字。"),
    Rule.EXTRA: Phrase("A character seems to have been added or doubled.", "这里似乎多打了字。"),
    Rule.ORDER: Phrase("Two characters seem to have changed places.", "两个字的顺序似乎颠倒了。"),
    Rule.WORD: Phrase("Another character fits this sentence far better.", "换一个字更符合上下文。"),
    Rule.CONFUSABLE: Phrase(
        "These words are often mixed up, and the words nearby favour the other one.",
        "这些词容易混用，根据上下文应为另一个。",
    ),
    Rule.TERM: Phrase(
        "The “replace” setting rules this spelling out.", "“replace”设置规定了写法。"
    ),
    Rule.SPELLING: Phrase("It is in none of the dictionaries.", "词典中没有这个词。"),
}
_MARKDOWN_SIGN = re.compile(f"[{re.escape(string.punctuation)}]")


def to_diagnostic(document: Document, finding: Finding, locale: str | None) -> lsp.Diagnostic:
    return lsp.Diagnostic(
        range=document.text.range(finding.start, finding.end),
        message=message(finding, document.flagged(finding), locale),
        severity=lsp.DiagnosticSeverity.Warning,
        code=finding.rule.value,
        source="csc",
    )


def to_hover(
    document: Document, finding: Finding, locale: str | None, kind: lsp.MarkupKind
) -> lsp.Hover:
    def literal(text: str) -> str:
        """Keep words from the document and the settings from being read as markup."""
        text = printable(text)
        return _MARKDOWN_SIGN.sub(r"\\\g<0>", text) if kind is lsp.MarkupKind.Markdown else text

    def with_reading(text: str) -> str:
        return f"{literal(text)} {reading(text)}".rstrip() if text else _NOTHING.say(locale)

    name = RULE_NAMES[finding.rule].say(locale).capitalize()
    paragraphs = [
        _HEADING.say(locale, name=name, rule=finding.rule, confidence=finding.confidence),
        _WRITTEN.say(locale, text=with_reading(document.flagged(finding))),
    ]
    if finding.suggestions:
        fixes = " / ".join(map(with_reading, finding.suggestions))
        paragraphs.append(_SUGGESTED.say(locale, text=fixes))
    paragraphs.append(_REASONS[finding.rule].say(locale))
    if finding.evidence:
        paragraphs.append(_EVIDENCE.say(locale, words=", ".join(map(literal, finding.evidence))))
    contents = lsp.MarkupContent(kind, "\n\n".join(paragraphs))
    return lsp.Hover(contents, document.text.range(finding.start, finding.end))
