"""What a finding says to its reader, in Chinese or English."""

from typing import NamedTuple

from csc_core.chinese.tables.readings import reading
from csc_core.finding import Finding, Rule


class Phrase(NamedTuple):
    """One text in both languages, with `str.format` fields."""

    english: str
    chinese: str

    def say(self, locale: str | None, **fields: object) -> str:
        """Give the Chinese for locales such as `zh-cn` and `zh_TW.UTF-8`, else the English."""
        chinese = (locale or "").lower().startswith("zh")
        return (self.chinese if chinese else self.english).format(**fields)


RULE_NAMES = {
    Rule.SOUND: Phrase("like sound", "音近字"),
    Rule.SHAPE: Phrase("like shape", "形近字"),
    Rule.PARTICLE: Phrase("wrong particle", "“的地得”误用"),
    Rule.PRONOUN: Phrase("wrong pronoun", "“他她它”误用"),
    Rule.MISSING: Phrase("missing character", "漏字"),
    Rule.EXTRA: Phrase("extra character", "多字"),
    Rule.ORDER: Phrase("swapped characters", "字序颠倒"),
    Rule.WORD: Phrase("wrong character", "别字"),
    Rule.CONFUSABLE: Phrase("confusable word", "易混词"),
    Rule.TERM: Phrase("preferred term", "术语不统一"),
    Rule.SPELLING: Phrase("spelling", "拼写错误"),
}
_REPLACE = Phrase("{text} may be a typo for {fix}", "{text}可能应为{fix}")
_PREFER = Phrase("{text} is written {fix} here", "{text}应统一写作{fix}")
_DELETE = Phrase("{text} may be one too many", "{text}可能是多余的")
_UNKNOWN = Phrase("{text} is not a known word", "{text}不在词典中")
_MESSAGE = Phrase(
    "{claim}: {rule}, {confidence:.0%} sure", "{claim}：{rule}，置信度 {confidence:.0%}"
)
_JUDGED_BY = Phrase(", judging by {words}", "，依据{words}")
_WITH_READING = Phrase("“{text}” ({reading})", "“{text}”（{reading}）")


def message(finding: Finding, text: str, locale: str | None) -> str:
    """Describe a finding in one line. `text` is the flagged text."""
    fix = finding.suggestions[0] if finding.suggestions else None
    if fix is None:
        claim = _UNKNOWN
    elif not fix:
        claim = _DELETE
    else:
        claim = _PREFER if finding.rule is Rule.TERM else _REPLACE
    said = _MESSAGE.say(
        locale,
        claim=claim.say(locale, text=_quoted(text, locale), fix=_quoted(fix or "", locale)),
        rule=RULE_NAMES[finding.rule].say(locale),
        confidence=finding.confidence,
    )
    words = " ".join(f"“{printable(word)}”" for word in finding.evidence)
    return said + _JUDGED_BY.say(locale, words=words) if words else said


def printable(text: str) -> str:
    """Spell out line breaks and control characters, so that `text` stays one harmless line."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _quoted(text: str, locale: str | None) -> str:
    if pinyin := reading(text):
        return _WITH_READING.say(locale, text=printable(text), reading=pinyin)
    return f"“{printable(text)}”"
