"""Judging one word: is it likelier meant as written, or a slip for another?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product
from pathlib import Path

from csc_core.spelling.clitics import Clitics
from csc_core.spelling.compounds import Compounds
from csc_core.spelling.dictionary import Dictionary
from csc_core.spelling.edits import EditCosts
from csc_core.spelling.languages import ARABIC, ENGLISH, GERMAN, Language
from csc_core.spelling.vocabulary import UNLISTED, Vocabulary, frequencies

# Chosen on the development parts of `csc-lsp eval spelling`; docs/spelling.md has the results.
NON_WORD = -4.0  # the likelihood of a word that nothing speaks for
NO_CANDIDATE = -3.5  # and of its being a slip for something that the search did not find
NAME = 2.0  # an unlisted name of no length
NAME_LETTER = 0.35  # and the cost of each of its letters
LOAN = 0.3  # English in German text is this much rarer than in English
WRONG_CASE = 1.0
MISSING_SPACE = 1.2
ACCEPTED_COMPOUND = 1.0  # an unlisted compound that the dictionary can build
ACCEPTED_VARIANT = 0.0

_ROUGH_EDIT = 2.0  # stands in for an edit's cost until a candidate is worth weighing
_WEIGHED = 12
_TRIED = 60
_BEAM = 3.0


@dataclass(frozen=True, slots=True)
class Candidate:
    word: str
    frequency: float
    cost: float  # of the slip

    @property
    def likelihood(self) -> float:
        return self.frequency - self.cost


@dataclass(frozen=True, slots=True)
class Doubt:
    as_written: float  # the likelihood that the word is what was meant
    candidates: tuple[Candidate, ...]  # best first

    @property
    def as_slip(self) -> float:
        return max([NO_CANDIDATE, *(candidate.likelihood for candidate in self.candidates[:1])])


class Speller:
    def __init__(self, language: Language, dictionary_file: Path) -> None:
        self.language = language
        self._dictionary = Dictionary(dictionary_file)
        self._listed = frequencies(language.code)
        self._vocabulary = Vocabulary(language, self._dictionary.stems)
        self._costs = EditCosts(language)
        self._spellings = lru_cache(100_000)(self._find_spellings)
        self._morphology: Compounds | Clitics | None = None
        if language is GERMAN:
            self._morphology = Compounds(self._listed, lambda part: bool(self._spellings(part)))
        elif language is ARABIC:
            self._morphology = Clitics(self._listed)
        self.doubt = lru_cache(100_000)(self._doubt)

    def _doubt(self, word: str, before_hyphen: bool, after_hyphen: bool) -> Doubt | None:
        """None if the word is right, or not ours to judge."""
        if len(word) < 2 or _is_identifier(word):
            return None
        key = word.casefold()
        if self._dictionary.accepts(word):
            return self._doubt_accepted(word, key)
        hyphenated = before_hyphen or after_hyphen
        if hyphenated and self._dictionary.accepts(word.capitalize()):
            return None
        may_lead = before_hyphen or self.language is ARABIC
        if may_lead and self._morphology and self._morphology.is_first_part(key):
            return None
        if "'" in word:
            stem, _, ending = word.rpartition("'")
            if self.language is GERMAN or (ending == "s" and not self._doubt(stem, False, False)):
                return None

        as_written = self._as_written(word, key, hyphenated)
        return Doubt(as_written, self._candidates(word, self._proposals(key), as_written - 1.5))

    def _doubt_accepted(self, word: str, key: str) -> Doubt | None:
        """A dictionary that builds words from parts also builds some typos."""
        if self.language is GERMAN and key not in self._listed:
            as_written, edits = ACCEPTED_COMPOUND, 1
        elif self.language is ARABIC and (key.endswith("ه") or "ا" in key[:3]):
            as_written, edits = self._listed.get(key, 1.0) + ACCEPTED_VARIANT, 0
        else:
            return None
        near = dict(self._vocabulary.near(key, edits))
        proposals = {other: near[other] for other in near if other in self._listed and other != key}
        candidates = self._candidates(word, proposals, as_written - 1.5)
        return Doubt(as_written, candidates) if candidates else None

    def _as_written(self, word: str, key: str, hyphenated: bool) -> float:
        readings = [NON_WORD]
        if not self._spellings(key):  # or else the frequency is that of the right spelling
            distrust = self.language.distrust
            readings.append(self._frequency(key) - distrust * (key in self._listed))
        if word[0].isupper() or hyphenated or any(map(str.isdigit, word)):
            readings.append(max(NAME - NAME_LETTER * len(word), NO_CANDIDATE + 0.5))
        if self.language is GERMAN and word.isascii():
            readings.append(frequencies(ENGLISH.code).get(key, -math.inf) - LOAN)
        return max(readings)

    def _frequency(self, key: str) -> float:
        if key in self._listed:
            return self._listed[key]
        return self._morphology.likelihood(key) if self._morphology else -math.inf

    def _proposals(self, key: str) -> dict[str, int]:
        """Case-folded words that may have been meant, with their distances."""
        edits = 1 if len(key) < 4 else 2 if len(key) < 10 else 3
        proposals = dict(self._vocabulary.near(key, edits))
        if self._morphology and key not in self._listed:
            for start, end in islice(self._morphology.pieces(key), 16):
                for piece, distance in self._vocabulary.near(key[start:end], 1):
                    if self._listed.get(piece, 0) >= 2.5:
                        proposals.setdefault(key[:start] + piece + key[end:], distance)
        return proposals

    def _candidates(
        self, word: str, proposals: dict[str, int], floor: float
    ) -> tuple[Candidate, ...]:
        """The proposals that are words, weighed. None is sought below the likelihood `floor`."""
        slip = self.language.slip

        def promise(key: str) -> float:
            return self._listed.get(key, UNLISTED) - _ROUGH_EDIT * proposals[key]

        found = list(self._splits(word))
        best = -math.inf
        for key in sorted(proposals, key=promise, reverse=True)[:_TRIED]:
            if len(found) >= _WEIGHED or promise(key) - slip < max(floor - 1, best - _BEAM):
                break
            for spelling, frequency in self._readings(key, word):
                cost = self._costs.between(word.lower(), spelling.lower())
                cost += WRONG_CASE * (word[0].islower() and spelling[0].isupper() and not cost)
                if spelling != word:
                    found.append(Candidate(spelling, frequency, slip + cost))
                    best = max(best, found[-1].likelihood)
        found.sort(key=lambda candidate: -candidate.likelihood)
        return tuple(c for c in found if c.likelihood >= max(floor, found[0].likelihood - _BEAM))

    def _readings(self, key: str, like: str) -> Iterator[tuple[str, float]]:
        """The right ways to write a case-folded word in place of `like`, with its frequency."""
        spellings = self._spellings(key)
        frequency = self._frequency(key)
        if spellings:
            frequency = max(frequency, UNLISTED - 1.5)
        elif self.language is GERMAN and self._is_compound(key):
            spellings = (_with_sharp_s(key, like),)
        for spelling in spellings:
            yield (spelling[0].upper() + spelling[1:] if like[0].isupper() else spelling), frequency

    def _is_compound(self, key: str) -> bool:
        assert self._morphology
        return self._morphology.likelihood(key) > -1.5

    def _splits(self, word: str) -> Iterator[Candidate]:
        """Two words that lost the space between them."""
        for at in range(2, len(word) - 1):
            parts = word[:at], word[at:]
            first, second = (self._listed.get(part.casefold(), 0.0) for part in parts)
            if min(first, second) >= 3 and max(first, second) >= 5.5:
                if all(map(self._dictionary.accepts, parts)):
                    cost = self.language.slip + MISSING_SPACE
                    yield Candidate(" ".join(parts), first + second - 9, cost)

    def _find_spellings(self, key: str) -> tuple[str, ...]:
        """What the dictionary accepts of the words that fold to `key`: Maße and Masse for masse."""
        if not key.replace("'", "").isalpha():
            return ()
        first, *rest = key.split("ss", 3) if self.language is GERMAN else [key]
        spellings = []
        for joints in product(("ss", "ß"), repeat=len(rest)):
            lower = first + "".join(joint + part for joint, part in zip(joints, rest, strict=True))
            forms = dict.fromkeys((lower, lower.capitalize()))
            spellings.extend(islice(filter(self._dictionary.accepts, forms), 1))
        return tuple(spellings)


def _is_identifier(word: str) -> bool:
    """An acronym, camelCase, or a name with digits. One digit in a long word may be a slip."""
    digits = sum(map(str.isdigit, word))
    return any(map(str.isupper, word[1:])) or digits > (len(word) > 6)


def _with_sharp_s(key: str, like: str) -> str:
    """Put back the ß that case folding took out of a compound, where the typed word has one."""
    lower = like.lower()
    for at, letter in enumerate(lower):
        if letter == "ß":
            for context in (lower[max(at - 2, 0) : at + 1], lower[at : at + 3]):
                if context.casefold() in key:
                    key = key.replace(context.casefold(), context, 1)
                    break
    return key


def load_speller(language: Language, dictionary_file: Path) -> Speller:
    """One speller a process for each dictionary, made again when the dictionary changes."""
    return _load(language, dictionary_file, dictionary_file.stat().st_mtime_ns)


@lru_cache(6)
def _load(language: Language, dictionary_file: Path, _modified: int) -> Speller:
    return Speller(language, dictionary_file)
