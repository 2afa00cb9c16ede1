"""Deciding which doubtful words to flag, with the rest of the document as evidence."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from csc_core.errors import CscError
from csc_core.finding import Finding, Progress, Rule
from csc_core.settings import Sensitivity
from csc_core.spelling.doubt import Candidate, Doubt, Place
from csc_core.spelling.languages import ENGLISH, Language
from csc_core.spelling.ngrams import Ngrams
from csc_core.spelling.sentence_language import possible_languages
from csc_core.spelling.speller import Speller, load_speller
from csc_core.spelling.tokens import Token, dressed_like, sentences, tokens

# Chosen on the development parts of `csc-lsp eval spelling`.
MARGINS = {"low": 1.0, "normal": 0.0, "high": -1.0}  # of a slip over the word as written
REPETITION = 2.0  # speaks for a word, for each tenfold of its occurrences
MOST_REPETITION = 1.5
USUAL_HABIT = 0.01  # the share of words that lack a hamza, or dots, in the frequency list's texts
HABIT_RANGE = (-1.5, 1.0)
COST_IN_CONTEXT = 1.5  # sparse counts overstate a word, so a slip weighs more against them
MOST_SUGGESTIONS = 5


@dataclass(frozen=True, slots=True)
class _Suspect:
    passage: int
    token: Token
    before: str  # the neighbouring words, case-folded
    after: str
    language: Language  # the one that best explains it as a slip
    doubt: Doubt
    margin: float


def check_document(
    texts: Sequence[str],
    dictionaries: Mapping[Language, Path],
    ngrams: Mapping[Language, Ngrams | None],
    sensitivity: Sensitivity,
    progress: Progress | None,
    fail: Callable[[str], None],
) -> list[list[Finding]]:
    """`fail` is told of a dictionary that cannot be loaded, and the other languages go on."""
    suspects: list[_Suspect] = []
    occurrences: Counter[str] = Counter()
    words: Counter[str] = Counter()  # by script
    spellers: dict[Language, Speller] = {}
    usable = list(dictionaries)
    for index, text in enumerate(texts):
        for sentence in sentences(tokens(text)):
            if progress:
                progress(index, len(texts))
            occurrences.update(token.word for token in sentence)
            words[sentence[0].script] += len(sentence)
            languages = _languages_of(sentence, usable)
            for language in [each for each in languages if each not in spellers]:
                try:
                    spellers[language] = load_speller(language, dictionaries[language])
                except CscError as error:
                    fail(str(error))
                    usable.remove(language)
                    languages.remove(language)
            suspects.extend(_suspects(index, sentence, [spellers[each] for each in languages]))

    habits = Counter(suspect.doubt.undotted for suspect in suspects if not suspect.doubt.accepted)
    findings: list[list[Finding]] = [[] for _ in texts]
    for suspect in sorted(suspects, key=lambda suspect: suspect.token.start):
        token, doubt, margin = suspect.token, suspect.doubt, suspect.margin
        if token.script == "latin":  # a writer of Arabic leaves out the same hamza every time
            margin -= min(REPETITION * math.log10(occurrences[token.word]), MOST_REPETITION)
        elif doubt.accepted:  # فكره is "his idea", unless this writer often has ه for ة
            margin += _habit(habits[doubt.undotted] / words[token.script])
        if margin > MARGINS[sensitivity]:
            typed = texts[suspect.passage][token.start : token.end]
            ranked = _ranked(suspect, ngrams.get(suspect.language))[:MOST_SUGGESTIONS]
            suggestions = tuple(dressed_like(typed, candidate.word) for candidate in ranked)
            confidence = 1 / (1 + math.exp(-1 - margin))
            finding = Finding(token.start, token.end, Rule.SPELLING, confidence, suggestions)
            findings[suspect.passage].append(finding)
    return findings


def _languages_of(sentence: list[Token], checked: list[Language]) -> list[Language]:
    """The checked languages that a sentence may be in."""
    script = sentence[0].script
    languages = [language for language in checked if language.script == script]
    if not languages:
        return []
    possible = possible_languages(sentence)
    return [language for language in languages if language.code in possible]


def _suspects(passage: int, sentence: list[Token], spellers: list[Speller]) -> Iterator[_Suspect]:
    """The words that every one of the spellers doubts."""
    checks_english = any(speller.language is ENGLISH for speller in spellers)
    words = ["", *(token.word.casefold() for token in sentence), ""]
    for before, token, after in zip(words, sentence, words[2:], strict=False):
        place = Place(token is sentence[0], token.before_hyphen, token.after_hyphen)
        doubts = {
            speller.language: doubt
            for speller in spellers
            if (doubt := speller.doubt(token.word, place))
        }
        if doubts and len(doubts) == len(spellers):
            language, doubt = max(doubts.items(), key=lambda item: item[1].as_slip)
            as_written = max(each.as_written for each in doubts.values())
            if not checks_english:
                as_written = max(as_written, doubt.as_english)
            margin = doubt.as_slip - as_written
            yield _Suspect(passage, token, before, after, language, doubt, margin)


def _habit(share: float) -> float:
    least, most = HABIT_RANGE
    return max(least, min(math.log10(share / USUAL_HABIT), most)) if share else least


def _ranked(suspect: _Suspect, ngrams: Ngrams | None) -> Sequence[Candidate]:
    if ngrams is None:
        return suspect.doubt.candidates

    def in_context(candidate: Candidate) -> float:
        word = candidate.word.casefold()
        gain = ngrams.gain(suspect.before, word, suspect.after, candidate.frequency)
        return candidate.frequency + gain - COST_IN_CONTEXT * candidate.cost

    return sorted(suspect.doubt.candidates, key=in_context, reverse=True)
