"""The rule table. Defaults, messages, the schema, VS Code's settings and SARIF all follow it.

After a change, run tools/messages.py and tools/manifests.py.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from csc_core.catalogue import N_

CHINESE = "Chinese"  # the checker that needs a model, which the engine makes itself


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFORMATION = "information"
    HINT = "hint"

    @property
    def fails(self) -> bool:
        """Whether a finding of this severity fails `csc-lsp check`."""
        return self in (Severity.ERROR, Severity.WARNING)


@dataclass(frozen=True, slots=True)
class About:
    """A row of the table. Its texts are English: show them through `_`."""

    name: str  # a few words, within a finding's message
    finds: str  # a line, in lists of rules
    explanation: str  # why the text is likely wrong
    checkers: Sequence[str]  # CHINESE, or the "module:name" of what makes one from settings
    on: bool = True
    severity: Severity = Severity.WARNING
    mechanical: bool = False  # its fixes need no judgement, so all in a file can be made at once
    claim: str = N_("{text} may be a typo for {fix}")  # of a finding that has a replacement
    claim_without_fix: str = N_("{text} is not a known word")


class Rule(StrEnum):
    about: About

    def __new__(cls, name: str, *row: About) -> Self:
        rule = str.__new__(cls, name)
        rule._value_, (rule.about,) = name, row
        return rule

    # fmt: off
    SOUND = "sound", About(
        name=N_("like sound"),
        finds=N_("A character of like sound"),
        explanation=N_(
            "They sound the same or nearly so, and an input method easily picks the wrong one."
        ),
        checkers=[CHINESE],
    )
    SHAPE = "shape", About(
        name=N_("like shape"),
        finds=N_("A character of like form"),
        explanation=N_("They look alike."),
        checkers=[CHINESE],
    )
    PARTICLE = "particle", About(
        name=N_("wrong particle"),
        finds=N_("的, 地 and 得"),
        explanation=N_(
            "All three are read “de”: 的 comes before a noun, 地 before a verb, 得 after one."
        ),
        checkers=[CHINESE],
    )
    PRONOUN = "pronoun", About(
        name=N_("wrong pronoun"),
        finds=N_("他, 她 and 它"),
        explanation=N_("All three are read “tā”: 他 is he, 她 is she, 它 is it."),
        checkers=[CHINESE],
    )
    MISSING = "missing", About(
        name=N_("missing character"),
        finds=N_("A dropped character"),
        explanation=N_("A character seems to have been dropped."),
        checkers=[CHINESE],
    )
    EXTRA = "extra", About(
        name=N_("extra character"),
        finds=N_("An added or doubled character"),
        explanation=N_("A character seems to have been added or doubled."),
        checkers=[CHINESE, "csc_core.proofreading.extras:ExtraChecker"],
    )
    ORDER = "order", About(
        name=N_("swapped characters"),
        finds=N_("Swapped characters"),
        explanation=N_("Two characters seem to have changed places."),
        checkers=[CHINESE],
    )
    WORD = "word", About(
        name=N_("wrong character"),
        finds=N_("A wrong character of neither like sound nor like form"),
        explanation=N_("Another character fits this sentence far better."),
        checkers=[CHINESE],
    )
    MISSPELLING = "misspelling", About(
        name=N_("misspelling"),
        finds=N_("A form that is wrong wherever it stands: 谈笑风声, 阀值"),
        explanation=N_("This is a common misspelling of a word or an idiom."),
        checkers=["csc_core.proofreading.misspellings:MisspellingChecker"],
    )
    CONFUSABLE = "confusable", About(
        name=N_("confusable word"),
        finds=N_("English their/there and the like, and your own confusion sets"),
        explanation=N_(
            "These words are often mixed up, and the words nearby favour the other one."
        ),
        checkers=["csc_core.confusables.checker:ConfusableChecker"],
    )
    TERM = "term", About(
        name=N_("preferred term"),
        finds=N_("A spelling that the replace setting rules out"),
        explanation=N_("The “replace” setting rules this spelling out."),
        checkers=["csc_core.proofreading.terms:TermChecker.of"],
        mechanical=True,
        claim=N_("{text} is written {fix} here"),
    )
    SPELLING = "spelling", About(
        name=N_("spelling"),
        finds=N_("Non-words in German and Arabic, and in English if enabled"),
        explanation=N_("It is in none of the dictionaries."),
        checkers=["csc_core.spelling.checker:SpellingChecker"],
    )
    CHARACTER = "character", About(
        name=N_("stand-in character"),
        finds=N_("A look-alike of the real character, or a zero-width space in a word"),
        explanation=N_(
            "It looks right, but a search misses it and a screen reader may too. "
            "Text copied from a PDF or a web page often has such characters."
        ),
        checkers=["csc_core.proofreading.stand_ins:StandInChecker"],
        mechanical=True,
        claim=N_("{text} only looks like {fix}"),
    )
    SCRIPT = "script", About(
        name=N_("wrong script"),
        finds=N_("Simplified in Traditional text or the reverse, and wrong conversions: 頭發"),
        explanation=N_(
            "The character belongs to the other script, or is the wrong one of several "
            "Traditional characters that Simplified writes alike."
        ),
        checkers=["csc_core.proofreading.scripts:ScriptChecker"],
        mechanical=True,
        claim=N_("{text} should probably be {fix}"),
    )
    DATE = "date", About(
        name=N_("impossible date"),
        finds=N_("A day that does not exist, or a weekday that is not that date's"),
        explanation=N_("The calendar has no such day, or has it on another day of the week."),
        checkers=["csc_core.proofreading.dates:DateChecker"],
        claim=N_("{text} does not match the date, which is a {fix}"),
        claim_without_fix=N_("{text} is not in the calendar"),
    )
    PUNCTUATION = "punctuation", About(
        name=N_("punctuation"),
        finds=N_("Doubled or unpaired marks, and half-width marks among full-width ones"),
        explanation=N_(
            "The mark is doubled, lacks its partner, or is half-width in a document "
            "that otherwise uses full-width marks."
        ),
        checkers=["csc_core.proofreading.punctuation:PunctuationChecker"],
        severity=Severity.INFORMATION,
        mechanical=True,
        claim=N_("{text} should probably be {fix}"),
        claim_without_fix=N_("{text} lacks its partner"),
    )
    CONSISTENCY = "consistency", About(
        name=N_("inconsistent spelling"),
        finds=N_("The rare spelling of a term that is written another way elsewhere"),
        explanation=N_("This document, or your dictionary, spells the term another way."),
        checkers=["csc_core.proofreading.consistency:ConsistencyChecker"],
        severity=Severity.INFORMATION,
        mechanical=True,
        claim=N_("{text} is written {fix} elsewhere"),
    )
    SPACING = "spacing", About(
        name=N_("spacing"),
        finds=N_("The space between Chinese and Latin letters or digits (off unless enabled)"),
        explanation=N_("The rest of this document spaces Chinese and Latin text the other way."),
        checkers=["csc_core.proofreading.spacing:SpacingChecker"],
        on=False,
        severity=Severity.INFORMATION,
        mechanical=True,
        claim=N_("{text} should probably be {fix}"),
    )
    # fmt: on


CHINESE_RULES = frozenset(rule for rule in Rule if CHINESE in rule.about.checkers)

UNBROKEN_RULES = frozenset({Rule.CHARACTER, Rule.PUNCTUATION, Rule.SPACING})
"""They judge what stands side by side, so a finding that spans markup or a line break is void."""
