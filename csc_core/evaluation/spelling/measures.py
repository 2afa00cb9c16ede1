"""Scoring the `spelling` rule beside plain Hunspell with the same dictionary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

from csc_core.corpora.scores import f1
from csc_core.corpora.spelling import Passage, same_word
from csc_core.engine import Engine
from csc_core.finding import Rule
from csc_core.settings import Sensitivity, Settings
from csc_core.spelling.dictionary import Dictionary
from csc_core.spelling.languages import Language
from csc_core.spelling.tokens import Token, normalise, tokens


class System(Protocol):
    def count_flags(self, text: str) -> int: ...

    def flagged(self, passage: Passage) -> list[bool]:
        """For each case, whether it is flagged."""
        ...

    def fixes(self, passage: Passage) -> list[str]:
        """For each error, the first suggestion; empty if it is missed or has none."""
        ...


class Ours:
    """The engine, with no other rule on. `root` is a project that has trained n-grams."""

    def __init__(
        self, language: Language, dictionary: Path, sensitivity: Sensitivity, root: Path | None
    ) -> None:
        settings = Settings(
            sensitivity=sensitivity,
            enable=(Rule.SPELLING,),
            disable=tuple(rule for rule in Rule if rule != Rule.SPELLING),
            languages=(language.code,),
            dictionaries={language.code: str(dictionary)},
            root=root,
        )
        self._engine = Engine(settings)

    def count_flags(self, text: str) -> int:
        return len(self._suggestions(text))

    def flagged(self, passage: Passage) -> list[bool]:
        found = self._suggestions(passage.text)
        return [case.start in found for case in passage.cases]

    def fixes(self, passage: Passage) -> list[str]:
        found = self._suggestions(passage.text)
        return [next(iter(found.get(case.start, ())), "") for case in passage.errors]

    def _suggestions(self, text: str) -> dict[int, tuple[str, ...]]:
        return {each.start: each.suggestions for each in self._engine.check(text, "plaintext")}


class PlainHunspell:
    """In running text it gets our tokenizer's words, so that code is not held against it."""

    def __init__(self, language: Language, dictionary: Path) -> None:
        hunspell = Dictionary(dictionary)
        self._script = language.script
        self.accepts = hunspell.accepts
        self._suggest = cache(hunspell.suggestions)

    def count_flags(self, text: str) -> int:
        own = (token for token in tokens(text) if token.script == self._script)
        return sum(not self._accepts_in(text, token) for token in own)

    def flagged(self, passage: Passage) -> list[bool]:
        return [not self.accepts(normalise(case.written)) for case in passage.cases]

    def fixes(self, passage: Passage) -> list[str]:
        words = (normalise(case.written) for case in passage.errors)
        return ["" if self.accepts(w) else next(iter(self._suggest(w)), "") for w in words]

    def _accepts_in(self, text: str, token: Token) -> bool:
        """Dictionaries list abbreviations with their dot, and first parts with their hyphen."""
        mark = text[token.end : token.end + 1]
        return self.accepts(token.word) or (mark in ".-" and self.accepts(token.word + mark))


@dataclass(frozen=True, slots=True)
class Detection:
    recall: float
    precision: float
    f1: float


def detection(system: System, passages: Iterable[Passage]) -> Detection:
    errors = flags = hits = 0
    for passage in passages:
        for case, flagged in zip(passage.cases, system.flagged(passage), strict=True):
            errors += case.is_error
            flags += flagged
            hits += case.is_error and flagged
    recall, precision = hits / max(errors, 1), hits / max(flags, 1)
    return Detection(recall, precision, f1(precision, recall))


def right_first(system: System, passages: Iterable[Passage]) -> float:
    """The share of all errors, missed ones too, whose first suggestion is the word meant."""
    outcomes = [
        same_word(fix, case.meant)
        for passage in passages
        for case, fix in zip(passage.errors, system.fixes(passage), strict=True)
    ]
    return sum(outcomes) / max(len(outcomes), 1)


def count_words(texts: Sequence[str], language: Language) -> int:
    return sum(token.script == language.script for text in texts for token in tokens(text))
