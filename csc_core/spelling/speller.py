"""Judging one word: is it likelier meant as written, or a slip for another?"""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from pathlib import Path

from csc_core.spelling.clitics import Clitics
from csc_core.spelling.compounds import ENGLISH_JOINING, GERMAN_JOINING, Compounds
from csc_core.spelling.dictionary import Dictionary
from csc_core.spelling.doubt import Candidate, Doubt, Place
from csc_core.spelling.edits import EditCosts
from csc_core.spelling.languages import ARABIC, ENGLISH, GERMAN, Language
from csc_core.spelling.vocabulary import UNLISTED, Vocabulary, frequencies

# All chosen on the development parts of `csc-lsp eval spelling`.
# The word as written:
NAME = 5.0  # the likelihood of an unlisted name, less this for each letter:
NAME_LETTER = 0.75
NOT_A_NAME = 1.5  # the cost of being in lower case
CASELESS = 0.5  # the cost of being in a script that does not mark names
ABBREVIATION = 1.0  # the bonus for having only three letters
PLURAL = 1.5  # the cost of an s after a listed word
LOAN = 0.3  # English in German text is this much rarer than in English
REJECTED_COMPOUND = 2.0  # the cost of a compound that the dictionary cannot build
ACCEPTED_COMPOUND = 0.7  # the likelihood of an unlisted one that it can
COMMON_NOUN = 3.7  # a rarer one in lower case may be an adjective that the dictionary lacks
HABIT = 1.3  # the cost of looking like a common misspelling
# The word as a slip:
NO_CANDIDATE = 0.7  # against a name, the cost of a slip whose word the search did not find
UNLISTED_CANDIDATE = -0.3  # the likelihood of a dictionary's word that has no frequency
WRONG_CASE = 1.0  # also the cost of taking a German capital within a sentence for no noun's
MISSING_SPACE = 1.2
STUTTER = 2.5  # a syllable typed twice

_BELOW_WRITTEN = 1.5  # no sensitivity flags a word for a candidate that is less likely than this
_BEAM = 3.0  # nor is one offered that is this far below the best
_SHORTEST_HABIT = 7
_USUAL_SLIP = 2.0
_HABIT_LEAD = 0.7  # of the right spelling over a common misspelling
_ROUGH_EDIT = 1.7  # stands in for an edit's cost until a candidate is worth weighing
_MOST_WEIGHED = 12
_MOST_TRIED = 60
_MOST_PIECES = 16
_COMMON_PIECE = 2.5
_REPEATED_SYLLABLE = re.compile(r"(?=(.{2,5})\1)")


class Speller:
    """Keys are case-folded words, as in the frequency lists."""

    def __init__(self, language: Language, dictionary_file: Path) -> None:
        self.language = language
        self._dictionary = Dictionary(dictionary_file)
        self._listed = frequencies(language.code)
        self._vocabulary = Vocabulary(language, self._dictionary.stems)
        self._costs = EditCosts(language)
        self._spellings = lru_cache(100_000)(self._find_spellings)
        self._morphology: Compounds | Clitics
        if language is ARABIC:
            self._morphology = Clitics(self._listed)
        else:
            joining = GERMAN_JOINING if language is GERMAN else ENGLISH_JOINING
            self._morphology = Compounds(joining, self._listed, lambda k: bool(self._spellings(k)))
        self.doubt = lru_cache(100_000)(self._doubt)

    def _doubt(self, word: str, place: Place) -> Doubt | None:
        """None if the word is right, or not ours to judge."""
        if len(word) < self.language.shortest or _is_identifier(word):
            return None
        key = word.casefold()
        if self._dictionary.accepts(word):
            return self._doubt_accepted(word, key)
        hyphenated = place.before_hyphen or place.after_hyphen
        if self._dictionary.accepts(word.capitalize()):
            if self.language is not GERMAN:  # grey is no slip for Grey
                return None
            if hyphenated or self._listed.get(key, UNLISTED) < COMMON_NOUN:
                return self._doubt_lower_case(word, key)
        if (place.before_hyphen or self.language is ARABIC) and self._morphology.is_first_part(key):
            return None
        if "'" in word and self.language is GERMAN:  # geht's, d'Artagnan
            return None
        noun = self.language is GERMAN and word[0].isupper() and not place.opens_sentence
        return self._doubt_rejected(word, key, hyphenated, noun)

    def _doubt_accepted(self, word: str, key: str) -> Doubt | None:
        """A dictionary that builds words from parts also builds some typos."""
        if self.language is GERMAN and key not in self._listed:
            as_written, edits = ACCEPTED_COMPOUND, 1
        elif self.language is ARABIC and (key.endswith(("ه", "ي")) or "ا" in key[:4]):
            as_written, edits = self._listed.get(key, 2 * UNLISTED), 0
        else:
            return None
        candidates = self._candidates(word, self._listed_near(key, edits), as_written)
        undotted = self._undotted(word, candidates)
        if not candidates or (self.language is ARABIC and not undotted):
            return None
        as_slip = candidates[0].likelihood
        return Doubt(candidates, as_slip, as_written, accepted=True, undotted=undotted)

    def _doubt_lower_case(self, word: str, key: str) -> Doubt | None:
        """Only a noun is spelt so: a missing adjective, or a slip such as beziehungsweide."""
        as_written = self._listed.get(key, ACCEPTED_COMPOUND) - self.language.distrust
        others = {other: edits for other, edits in self._listed_near(key, 1).items() if edits}
        candidates = self._candidates(word, others, as_written)
        return Doubt(candidates, candidates[0].likelihood, as_written) if candidates else None

    def _doubt_rejected(self, word: str, key: str, hyphenated: bool, noun: bool) -> Doubt:
        as_word = self._as_word(key)
        as_name = min(NAME - NAME_LETTER * len(word), UNLISTED)
        name_like = word[0].isupper() or hyphenated or any(map(str.isdigit, word))
        unmarked = CASELESS if self.language is ARABIC else NOT_A_NAME
        as_written = max(as_word, as_name - unmarked * (not name_like))
        as_english = -math.inf
        if self.language is GERMAN and word.isascii():
            as_english = frequencies(ENGLISH.code).get(key, -math.inf) - LOAN

        candidates = self._candidates(word, self._proposals(key), as_written, noun=noun)
        if self.language is GERMAN and candidates and self._is_habit(key, candidates[0]):
            as_written -= HABIT
        unexplained = as_name - NO_CANDIDATE if as_word == -math.inf else -math.inf
        as_slip = max([unexplained, *(candidate.likelihood for candidate in candidates)])
        undotted = self._undotted(word, candidates)
        return Doubt(candidates, as_slip, as_written, as_english, undotted=undotted)

    def _is_habit(self, key: str, meant: Candidate) -> bool:
        """Whether a word is listed only because so many misspell another that way: seperat."""
        return (
            len(key) >= _SHORTEST_HABIT
            and meant.cost <= self.language.slip + _USUAL_SLIP
            and meant.frequency >= self._listed.get(key, math.inf) + _HABIT_LEAD
        )

    def _as_word(self, key: str) -> float:
        """The likelihood that what the dictionary rejects is a word all the same."""
        if self._spellings(key):  # the frequency is that of the right spelling: Straße for Strasse
            return -math.inf
        if key in self._listed:
            short = len(key) == 3 and self.language.script == "latin"
            return self._listed[key] - self.language.distrust + ABBREVIATION * short
        built = self._morphology.likelihood(key) - REJECTED_COMPOUND * (self.language is GERMAN)
        return max(built, min(self._listed.get(key.removesuffix("s"), -math.inf) - PLURAL, 0))

    def _listed_near(self, key: str, edits: int) -> dict[str, int]:
        near = self._vocabulary.near(key, edits)
        return {other: distance for other, distance in near if other in self._listed}

    def _proposals(self, key: str) -> dict[str, int]:
        """The keys that may have been meant, with their distances."""
        edits = 1 if len(key) < 4 else 2 if len(key) < 10 else 3
        proposals = dict(self._vocabulary.near(key, edits))
        if key not in self._listed:
            for start, end in islice(self._morphology.pieces(key), _MOST_PIECES):
                for piece, distance in self._vocabulary.near(key[start:end], 1):
                    if self._listed.get(piece, UNLISTED) >= _COMMON_PIECE:
                        proposals.setdefault(key[:start] + piece + key[end:], distance)
        return proposals | dict.fromkeys(_without_stutter(key), 1)

    def _candidates(
        self, word: str, proposals: dict[str, int], as_written: float, *, noun: bool = False
    ) -> tuple[Candidate, ...]:
        """Weigh the most promising of the proposals that are words."""
        found = list(self._splits(word))
        floor = as_written - _BELOW_WRITTEN
        promises = {
            key: self._frequency(key) - _ROUGH_EDIT * distance - self.language.slip
            for key, distance in proposals.items()
        }
        for key in sorted(promises, key=promises.__getitem__, reverse=True)[:_MOST_TRIED]:
            if len(found) >= _MOST_WEIGHED or promises[key] < floor - 1:
                break
            for spelling, frequency in self._readings(key, word):
                if spelling != word:
                    cost = self._cost(word, spelling, proposals[key])
                    cost += WRONG_CASE * (noun and self._dictionary.accepts(spelling.lower()))
                    found.append(Candidate(spelling, frequency, cost))
                    floor = max(floor, found[-1].likelihood - _BEAM)
        likely = (candidate for candidate in found if candidate.likelihood >= floor)
        return tuple(sorted(likely, key=lambda candidate: -candidate.likelihood))

    def _cost(self, written: str, meant: str, distance: int) -> float:
        written, meant = written.lower(), meant.lower()
        if written == meant:
            return self.language.slip + WRONG_CASE
        if meant in _without_stutter(written):
            return self.language.slip + STUTTER
        discount = self.language.further_edit * max(distance - 1, 0)
        return self.language.slip + self._costs.between(written, meant) - discount

    def _frequency(self, key: str) -> float:
        if key in self._listed:
            return self._listed[key]
        built = self._morphology.likelihood(key)
        return built if built > -math.inf else UNLISTED_CANDIDATE

    def _readings(self, key: str, like: str) -> Iterator[tuple[str, float]]:
        """The right ways to write a key in place of the word `like`, each with its frequency."""
        spellings, frequency = self._spellings(key), self._frequency(key)
        if (
            not spellings
            and self.language is GERMAN
            and self._morphology.likelihood(key) > -math.inf
        ):
            spellings, frequency = (_with_sharp_s(key, like),), frequency - REJECTED_COMPOUND
        for spelling in spellings:
            yield (spelling[0].upper() + spelling[1:] if like[0].isupper() else spelling), frequency

    def _splits(self, word: str) -> Iterator[Candidate]:
        """Two words, one of them very common, that lost the space between them."""
        for at in range(1 if self.language is ENGLISH else 2, len(word) - 1):
            parts = word[:at], word[at:]
            rarer, commoner = sorted(self._listed.get(part.casefold(), 0.0) for part in parts)
            is_word = self._dictionary.accepts
            if (
                rarer >= 3
                and commoner >= 6.3
                and all(map(is_word, parts))
                and (at > 1 or parts[0] in "aAI")
            ):
                cost = self.language.slip + MISSING_SPACE
                yield Candidate(" ".join(parts), rarer + commoner - 9, cost)

    def _undotted(self, word: str, candidates: tuple[Candidate, ...]) -> str:
        if not candidates or candidates[0].cost > self.language.slip:
            return ""
        return next((a for a, b in zip(word, candidates[0].word, strict=False) if a != b), "")

    def _find_spellings(self, key: str) -> tuple[str, ...]:
        """What the dictionary accepts of the words that fold to a key: Maße and Masse for masse."""
        if not key.replace("'", "").isalpha():
            return ()
        first, *rest = key.split("ss", 3) if self.language is GERMAN else [key]
        spellings: list[str] = []
        for joints in product(("ss", "ß"), repeat=len(rest)):
            lower = first + "".join(joint + part for joint, part in zip(joints, rest, strict=True))
            forms = dict.fromkeys((lower, lower.capitalize()))
            spellings.extend(islice(filter(self._dictionary.accepts, forms), 1))
        return tuple(spellings)


def _is_identifier(word: str) -> bool:
    """An acronym, camelCase, or a name with digits. One digit in a long word may be a slip."""
    digits = sum(map(str.isdigit, word))
    return any(map(str.isupper, word[1:])) or digits > (len(word) > 6)


def _without_stutter(word: str) -> list[str]:
    return [
        word[: each.start()] + word[each.end(1) :] for each in _REPEATED_SYLLABLE.finditer(word)
    ]


def _with_sharp_s(key: str, like: str) -> str:
    """Put back the ß that case folding took out of a compound, where the typed word has one."""
    lower = like.lower()
    for at in (at for at, letter in enumerate(lower) if letter == "ß"):
        for context in (lower[max(at - 2, 0) : at + 1], lower[at : at + 3]):
            if context.casefold() in key:
                key = key.replace(context.casefold(), context, 1)
                break
    return key


def load_speller(language: Language, dictionary_file: Path) -> Speller:
    """One speller a process for each dictionary, made again when the dictionary changes."""
    files = dictionary_file, dictionary_file.with_suffix(".aff")
    return _load(language, dictionary_file, *(file.stat().st_mtime_ns for file in files))


@lru_cache(6)
def _load(language: Language, dictionary_file: Path, *_modified: int) -> Speller:
    return Speller(language, dictionary_file)
