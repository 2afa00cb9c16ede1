"""What a finding says to its reader."""

from csc_core.catalogue import N_, _
from csc_core.chinese.tables.readings import reading
from csc_core.finding import Finding
from csc_core.prose.quoting import unescaped
from csc_core.rules import Rule
from csc_core.text.characters import real_characters

_NOT_OF_SOUND = frozenset({Rule.CHARACTER, Rule.DATE, Rule.PUNCTUATION, Rule.SPACING})


def message(finding: Finding, text: str) -> str:
    """Describe a finding in one line. `text` is the flagged text."""
    about = finding.rule.about
    fix = finding.suggestions[0] if finding.suggestions else finding.withheld
    if fix is None:
        claim = about.claim_without_fix
    else:
        claim = about.claim if fix else N_("{text} may be one too many")
    said = _(
        "{claim}: {rule}, {confidence:.0%} sure",
        claim=_(claim, text=_quoted(finding, text), fix=_quoted(finding, fix or "")),
        rule=_(about.name),
        confidence=finding.confidence,
    )
    if finding.withheld is not None:
        said += _(" (change it by hand: the program may depend on this string)")
    words = " ".join(f"“{printable(word)}”" for word in finding.evidence)
    return said + _(", judging by {words}", words=words) if words else said


def suggestion(fix: str) -> str:
    """A suggestion as it is listed: a deletion, which has no text, is named."""
    return printable(fix) if fix else _("(delete)")


def pinyin(finding: Finding, text: str) -> str:
    """How a finding's flagged text, or one of its suggestions, is read."""
    if finding.rule in _NOT_OF_SOUND:
        return ""
    return reading(
        unescaped(text).translate(real_characters()), particles=finding.rule == Rule.PARTICLE
    )


def printable(text: str) -> str:
    """Spell out line breaks and control characters, so that `text` stays one harmless line."""
    return "".join(
        c if c.isprintable() else c.encode("unicode_escape").decode() for c in unescaped(text)
    )


def _quoted(finding: Finding, text: str) -> str:
    if finding.rule == Rule.CHARACTER and len(text) == 1:  # nothing else tells the two apart
        said = f"U+{ord(text):04X}"
    else:
        said = pinyin(finding, text)
    if said:
        return _("“{text}” ({reading})", text=printable(text), reading=said)
    return _("“{text}”", text=printable(text))
