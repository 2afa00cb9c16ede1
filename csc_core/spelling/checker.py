"""The `spelling` rule. Nothing of the hunspell extra is imported until a language needs it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from csc_core.finding import Finding, Progress, Rule
from csc_core.settings import Settings
from csc_core.spelling.dictionary import find_dictionary
from csc_core.spelling.languages import ENGLISH, LANGUAGES, Language
from csc_core.spelling.ngrams import Ngrams, load_ngrams, ngrams_file
from csc_core.spelling.tokens import Token, dressed_like, tokens

if TYPE_CHECKING:
    from csc_core.spelling.speller import Speller

# By how much a slip must be likelier than the word as written; see docs/spelling.md.
MARGINS = {"low": 1.0, "normal": 0.0, "high": -1.0}
REPETITION = 2.0  # for a word, for each tenfold of its occurrences in the document
MOST_REPETITION = 1.5
MOST_SUGGESTIONS = 5


def checked_languages(settings: Settings) -> list[Language]:
    """German and Arabic when listed; English, listed by default, only with the rule named too."""
    if Rule.SPELLING not in settings.rules:
        return []
    listed = [language for code, language in LANGUAGES.items() if code in settings.languages]
    return [each for each in listed if each is not ENGLISH or Rule.SPELLING in settings.enable]


def dictionary_file(language: Language, settings: Settings) -> Path:
    configured = settings.dictionaries.get(language.code)
    if configured is None:
        return find_dictionary(language)
    return find_dictionary(language, (settings.root or Path()) / Path(configured).expanduser())


class SpellingChecker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._languages = checked_languages(settings)

    def check(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[Finding]]:
        if not self._languages:
            return [[] for _ in texts]
        files = {each: dictionary_file(each, self._settings) for each in self._languages}
        from csc_core.spelling.speller import load_speller

        passages = [list(tokens(text)) for text in texts]
        scripts = {token.script for passage in passages for token in passage}
        occurrences = Counter(token.word for passage in passages for token in passage)
        root = self._settings.root
        judges = [
            _Judge(
                load_speller(language, file),
                load_ngrams(ngrams_file(root, language.code)) if root else None,
                occurrences,
                MARGINS[self._settings.sensitivity],
            )
            for language, file in files.items()
            if language.script in scripts
        ]
        findings = []
        for done, (text, passage) in enumerate(zip(texts, passages, strict=True)):
            if progress:
                progress(done, len(texts))
            findings.append(sorted(_findings(text, passage, judges), key=lambda f: f.start))
        return findings


@dataclass(frozen=True, slots=True)
class _Verdict:
    likelihood: float  # of the slip
    margin: float
    suggestions: list[str]


@dataclass(frozen=True, slots=True)
class _Judge:
    """A speller, with what the document and the team's text add to its view of a word."""

    speller: "Speller"
    ngrams: Ngrams | None
    occurrences: Counter[str]
    needed_margin: float

    def verdict(self, before: str, token: Token, after: str) -> _Verdict | None:
        doubt = self.speller.doubt(token.word, token.before_hyphen, token.after_hyphen)
        if doubt is None:
            return None
        repetition = min(REPETITION * math.log10(self.occurrences[token.word]), MOST_REPETITION)
        margin = doubt.as_slip - doubt.as_written - repetition * (token.script == "latin")
        if margin <= self.needed_margin:
            return None
        candidates = list(doubt.candidates)
        if ngrams := self.ngrams:
            candidates.sort(
                key=lambda c: (
                    -c.likelihood - ngrams.gain(before, c.word.casefold(), after, c.frequency)
                )
            )
        return _Verdict(doubt.as_slip, margin, [c.word for c in candidates[:MOST_SUGGESTIONS]])


def _findings(text: str, passage: list[Token], judges: list[_Judge]) -> Iterator[Finding]:
    """A word is flagged when it is wrong in every checked language that its sentence may be in."""
    from csc_core.spelling.sentence_language import possible_languages

    by_script = sorted(passage, key=lambda token: token.script)
    for (script, _), group in groupby(by_script, lambda token: (token.script, token.sentence)):
        sentence = list(group)
        words = ["", *(token.word.casefold() for token in sentence), ""]
        panel = [judge for judge in judges if judge.speller.language.script == script]
        if panel and script == "latin":
            possible = possible_languages(words)
            panel = [judge for judge in panel if judge.speller.language.code in possible]
        for before, token, after in zip(words, sentence, words[2:], strict=False):
            verdicts = [v for judge in panel if (v := judge.verdict(before, token, after))]
            if verdicts and len(verdicts) == len(panel):
                best = max(verdicts, key=lambda verdict: verdict.likelihood)
                typed = text[token.start : token.end]
                suggestions = tuple(dressed_like(typed, word) for word in best.suggestions)
                confidence = 1 / (1 + math.exp(-1 - best.margin))
                yield Finding(token.start, token.end, Rule.SPELLING, confidence, suggestions)
