"""The `misspelling` rule: forms that are wrong wherever they stand as words."""

import re
from collections.abc import Iterator
from functools import cache

from csc_core.chinese.tables.lexicon import LONGEST_WORD
from csc_core.chinese.tables.words import cuts_a_word
from csc_core.chinese.text.edit import Edit, Scored, choose
from csc_core.chinese.text.region import CANTONESE, Habits
from csc_core.chinese.text.script import is_japanese, to_simplified, traditional_lean
from csc_core.chinese.text.symbols import PARTICLES, PRONOUNS, Ids, grams
from csc_core.chinese.usage.forms import swaps_forms
from csc_core.chinese.usage.regional import reweighed
from csc_core.finding import Finding, Rule, shared_ends
from csc_core.proofreading.counted import encode, gains
from csc_core.proofreading.english_typos import english_typos
from csc_core.proofreading.idioms import near_idioms
from csc_core.proofreading.key_index import KeyIndex
from csc_core.proofreading.pinyin import leftover_pinyin
from csc_core.proofreading.script_tables import CHARACTERS
from csc_core.proofreading.stock_errors import stock_errors
from csc_core.proofreading.whole import BREAK, WholeChecker, sentence_around
from csc_core.text.characters import HAN_CHARACTER

TABLE = CHARACTERS.with_name("misspellings.tsv")
AT_END = "$"  # after a form that is wrong only at the end of a sentence
_END = re.compile(f"[…⋯。.！!～~{BREAK}]")
_QUOTES = ("“”", "‘’", "「」", "『』", "《》", '""')  # a form alone in these is a pun, or is cited
_SLOGAN = 8  # characters before the form that ends one
_LISTED, _GUESSED = 0.9, 0.85
_REACH = 30  # characters on each side, by which the script and the language are judged


@cache
def _forms() -> tuple[list[list[str]], KeyIndex]:
    """Each wrong form with the right one, and an index of their first two characters."""
    forms = [line.split("\t") for line in TABLE.read_text("utf-8").splitlines()]
    return forms, KeyIndex(grams(encode("".join(wrong[:2] for wrong, _ in forms)), 2)[::2])


@cache
def _accepted() -> frozenset[str]:
    lines = TABLE.with_name("accepted.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines for word in line.partition("#")[0].split())


class MisspellingChecker(WholeChecker):
    def find(self, document: str) -> Iterator[Finding]:
        if HAN_CHARACTER.search(document):
            ids = encode(document)
            found = [*_listed(document, ids), *self._guessed(document, ids)]
            if "en" in self.settings.languages:
                found += english_typos(document)
            yield from (f for f in found if document[f.start - 1] + document[f.end] not in _QUOTES)

    def _guessed(self, document: str, ids: Ids) -> Iterator[Finding]:
        guesses = [*stock_errors(ids), *near_idioms(ids), *leftover_pinyin(document)]
        if not guesses:
            return
        spare = gains(document, [guess.edit for guess in guesses]) - [g.least for g in guesses]
        for _spare, edit in choose(map(Scored, spare.tolist(), (g.edit for g in guesses)), 0):
            before, after = sentence_around(document, edit.start, edit.end, _REACH)
            text = before + document[edit.start : edit.end] + after
            local = Edit(len(before), len(text) - len(after), edit.new)
            if not _is_slogan(before, after) and (fix := self._fix(text, local, document)):
                yield Finding(edit.start, edit.end, Rule.MISSPELLING, _GUESSED, (fix,))

    def _fix(self, text: str, edit: Edit, document: str) -> str | None:
        """The edit's words in the script of `text`; None if the text may stand as it is."""
        if is_japanese(text) or CANTONESE.search(text):
            return None
        written, region = text[edit.start : edit.end], self.settings.region
        lean = traditional_lean(text) or traditional_lean("".join(set(document)))
        plain = to_simplified(text) if lean > 0 else text
        old = plain[edit.start : edit.end]
        head, tail = shared_ends([old, edit.new])
        change = Edit(edit.start + head, edit.end - tail, edit.new[head : len(edit.new) - tail])
        regional = region in ("tw", "hk") or (lean > 0 and region == "auto")
        if not written.isascii() and (
            old in _accepted()
            or has_own_rule(old, edit.new)
            or swaps_forms(plain, change)
            or cuts_a_word(edit.apply(plain), edit.start, edit.end, inner=False)
            or (len(old) == LONGEST_WORD and cuts_a_word(plain, edit.start, edit.end))
            or (regional and reweighed(plain, Scored(_GUESSED, change)).confidence < _GUESSED)
        ):
            return None
        new = change.new
        if lean > 0:
            habits = Habits([document])
            own = region if region in ("tw", "hk") else habits.region
            new = habits.to_traditional(change.apply(plain), own)[change.start :][: len(new)]
        fix = written[:head] + new + written[len(written) - tail :]
        return fix if fix != written else None


def _is_slogan(before: str, after: str) -> bool:
    """Whether a form begins a quotation, or ends a short one. Those often hold a pun."""
    return any(
        before.endswith(opener) or (after.startswith(closer) and opener in before[-_SLOGAN:])
        for opener, closer in map(tuple, _QUOTES)
    )


def _listed(document: str, ids: Ids) -> Iterator[Finding]:
    forms, index = _forms()
    starts, entries = index.matches(grams(ids, 2))
    for start, entry in zip(starts.tolist(), entries.tolist(), strict=True):
        wrong, right = forms[entry]
        end = start + len(right)
        if (
            document[start:end] == wrong.removesuffix(AT_END)
            and (not wrong.endswith(AT_END) or _END.match(document, end))
            and not cuts_a_word(document, start, end)
        ):
            yield Finding(start, end, Rule.MISSPELLING, _LISTED, (right,))


def has_own_rule(old: str, new: str) -> bool:
    """Whether all that changes is 的 for 地, or 他 for 它, which users turn on and off by name."""
    changed = {c for pair in zip(old, new, strict=True) if pair[0] != pair[1] for c in pair}
    return changed <= set(PARTICLES) or changed <= set(PRONOUNS)
