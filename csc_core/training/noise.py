"""Put errors into clean sentences, as input methods and eyes make them."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from csc_core.chinese.confusion import Sound, confusion_sets
from csc_core.chinese.edit import Edit, apply_edits
from csc_core.chinese.error_model import error_model
from csc_core.chinese.lexicon import LONGEST_WORD, PERSON, lexicon
from csc_core.chinese.ngrams import NGrams
from csc_core.chinese.symbols import FIRST_HAN, ID_BITS, PAD, Ids, alphabet, grams

# Of the characters in train/ that sound like the right one, these shares have each grade.
_SOUND_SHARES = {Sound.SAME: 0.86, Sound.FUZZY: 0.07, Sound.NEAR: 0.07}
_TYPED_WORD = 1.7  # the log count below which an input method would not offer a word
_SEEN_TWICE = 2  # rarer real errors are left unseen, so that train/ can still calibrate

Maker = Callable[[str, Ids, int], Edit | None]  # from a sentence, its ids and a place


class ErrorGenerator:
    def __init__(self, ngrams: NGrams, rng: random.Random) -> None:
        self._ngrams, self._rng = ngrams, rng
        self._alphabet, self._sets = alphabet(), confusion_sets()
        self._frequency = ngrams.unigrams.astype(np.float64) ** 0.75
        self._frequency[:FIRST_HAN] = 0
        self._cumulative_frequency = np.cumsum(self._frequency).tolist()
        self._index_words()
        self._index_real_errors()
        self._sounding = cache(self._characters_sounding)
        makers: dict[Maker, float] = {
            self._homophone_word: 0.36,
            self._homophone_character: 0.20,
            self._real_error: 0.17,
            self._look_alike: 0.07,
            self._related_word: 0.025,
            self._any_character: 0.015,
            self._missing: 0.07,
            self._extra: 0.06,
            self._swapped: 0.03,
        }
        self._makers, self._maker_shares = list(makers), list(makers.values())

    def _index_words(self) -> None:
        self._words: dict[str, float] = {}
        self._people: set[str] = set()
        self._by_sound: dict[tuple[int, ...], list[str]] = defaultdict(list)
        self._by_part: dict[str, list[str]] = defaultdict(list)  # "问_" holds 问题 and 问候
        for size in range(2, LONGEST_WORD + 1):
            ids, log_counts = lexicon().of_length(size)
            ids, log_counts = ids[log_counts > _TYPED_WORD], log_counts[log_counts > _TYPED_WORD]
            kinds = lexicon().name_kinds[lexicon().find(grams(ids, size)[:, 0])].tolist()
            readings = self._sets.readings[ids, 0].tolist()
            for row, log_count, kind, sound in zip(
                ids.tolist(), log_counts.tolist(), kinds, readings, strict=True
            ):
                word = self._alphabet.decode(row)
                self._words[word] = log_count
                self._by_sound[tuple(sound)].append(word)
                if size == 2:
                    self._by_part[word[0] + "_"].append(word)
                    self._by_part["_" + word[1]].append(word)
                elif size == 3 and kind == PERSON:
                    self._people.add(word)

    def _index_real_errors(self) -> None:
        model = error_model()
        self._real: dict[int, dict[int, float]] = defaultdict(dict)
        self._real_rate = np.full(len(self._alphabet), 1e-9)
        for written, meant, count in zip(
            model.written.tolist(), model.meant.tolist(), model.counts.tolist(), strict=True
        ):
            if count >= _SEEN_TWICE:
                self._real[meant][written] = count
                self._real_rate[meant] += count / (self._frequency[meant] + 2000)

    def corrupt(self, sentence: str, errors: int) -> tuple[str, list[Edit]]:
        """Return the sentence with up to `errors` errors, and the edits that mend it."""
        return self._make(sentence, self._rng.choices(self._makers, self._maker_shares, k=errors))

    def move(self, sentence: str) -> str:
        """The sentence with a character dropped, added or swapped."""
        makers = [self._missing, self._extra, self._swapped]
        return self._make(sentence, self._rng.choices(makers, [2, 2, 1]))[0]

    def _make(self, sentence: str, makers: list[Maker]) -> tuple[str, list[Edit]]:
        ids = self._alphabet.encode(f"\x01{sentence}\x02")
        # A character in unseen company is in a name, or a typo already: nobody could restore it.
        pairs = self._ngrams.counts(grams(ids, 2)) * (np.minimum(ids[1:], ids[:-1]) >= FIRST_HAN)
        places = np.flatnonzero(np.maximum(pairs[1:], pairs[:-1]) >= 3).tolist()
        made: list[Edit] = []
        for maker in makers if places else ():
            weights = (
                self._real_rate[ids[1:][places]].tolist() if maker == self._real_error else None
            )
            for place in self._rng.choices(places, weights, k=6):
                if any(
                    sentence[i : i + 3] in self._people for i in range(max(place - 2, 0), place + 1)
                ):
                    continue
                edit = maker(sentence, ids, place)
                if edit and edit.apply(sentence) != sentence and not any(map(edit.collides, made)):
                    made.append(edit)
                    break
        mends, shift = [], 0
        for edit in sorted(made):
            start = edit.start + shift
            mends.append(Edit(start, start + len(edit.new), sentence[edit.start : edit.end]))
            shift += edit.growth
        return apply_edits(sentence, made), mends

    def habit(self, word: str) -> str:
        """A misspelling of `word` that is no word itself, or else `word`."""
        ids = self._alphabet.encode(f"\x01{word}\x02")
        maker = self._rng.choice([self._real_error, self._homophone_character, self._look_alike])
        edits = (maker(word, ids, self._rng.randrange(len(word))) for _ in range(6))
        spellings = (edit.apply(word) for edit in edits if edit and edit.new)
        return next((spelling for spelling in spellings if spelling not in self._words), word)

    def _word_at(self, sentence: str, place: int, size: int) -> int | None:
        """The start of the commonest word of `size` characters over `place`."""
        starts = range(max(place - size + 1, 0), min(place, len(sentence) - size) + 1)
        found = [(self._words.get(sentence[i : i + size], 0), i) for i in starts]
        log_count, start = max(found, default=(0, 0))
        return start if log_count else None

    def _slip_of_sound(self, symbol: int) -> int:
        """The syllable typed for a character: mostly its own."""
        readings = [r for r in self._sets.readings[symbol].tolist() if r]
        syllable = (
            readings[0]
            if self._rng.random() < 0.7 and readings
            else self._rng.choice(readings or [0])
        )
        grade = self._rng.choices(list(_SOUND_SHARES), list(_SOUND_SHARES.values()))[0]
        like = np.flatnonzero(self._sets.syllable_grades[syllable] == grade).tolist()
        return int(self._rng.choice(like or [syllable]))

    def _characters_sounding(self, syllable: int) -> Ids:
        return (
            np.flatnonzero((self._sets.readings == syllable).any(1))[:24]
            if syllable
            else np.zeros(0, np.int64)
        )

    def _pick_word(self, start: int, right: str, words: Sequence[str]) -> Edit | None:
        words = [word for word in words if word != right]
        # Most real wrong words keep a character of the right one, which is why they go unnoticed.
        weights = [
            np.exp(0.55 * self._words[w]) * (5 if any(map(str.__eq__, w, right)) else 1)
            for w in words
        ]
        # A rare word is a poor match for the errors that the other makers give.
        if not words or sum(weights) < 30 * self._rng.random():
            return None
        return Edit(start, start + len(right), self._rng.choices(words, weights)[0])

    def _pick_character(
        self, ids: Ids, place: int, choices: Ids, weights: Sequence[float]
    ) -> Edit | None:
        """Prefer, as an input method does, a character that goes with a neighbour."""
        before, own, after = ids[place : place + 3].tolist()
        keys = np.stack([before << ID_BITS | choices, choices << ID_BITS | after])
        fit = (1 + self._ngrams.counts(keys).max(0)) ** 0.3 * weights * (choices != own)
        if not fit.any():
            return None
        chosen = self._rng.choices(choices.tolist(), fit.tolist())[0]
        return Edit(place, place + 1, self._alphabet.symbols[chosen] if chosen != PAD else "")

    def _homophone_word(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        size = self._rng.choices([2, 3, 4], [12, 1, 1])[0]
        start = self._word_at(sentence, place, size)
        if start is None:
            return None
        sound = self._sets.readings[ids[start + 1 : start + size + 1], 0].tolist()
        sound[place - start] = self._slip_of_sound(ids[place + 1])
        return self._pick_word(
            start, sentence[start : start + size], self._by_sound.get(tuple(sound), ())
        )

    def _homophone_character(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        own = ids[place + 1]
        choices = self._sounding(self._slip_of_sound(own))
        alike = 1 + 6 * self._sets.shape(choices, np.full_like(choices, own))
        alike += self._sets.tones[choices] == self._sets.tones[own]
        return self._pick_character(
            ids, place, choices, (self._frequency[choices] ** 0.7 * alike).tolist()
        )

    def _real_error(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        seen = self._real.get(int(ids[place + 1]))
        return (
            self._pick_character(ids, place, np.array(list(seen)), list(seen.values()))
            if seen
            else None
        )

    def _look_alike(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        own = ids[place + 1]
        choices = self._sets.look_alikes[own]
        weights = np.exp(9 * self._sets.likeness[own]) * self._frequency[choices] ** 0.3
        return self._pick_character(ids, place, choices, weights.tolist())

    def _related_word(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        """An input method's next-word offer, or initials typed for a word, taken by mistake."""
        start = self._word_at(sentence, place, 2)
        if start is None:
            return None
        right = sentence[start : start + 2]
        part = right[0] + "_" if place > start else "_" + right[1]
        return self._pick_word(start, right, self._by_part[part])

    def _common_character(self) -> str:
        return self._rng.choices(self._alphabet.symbols, cum_weights=self._cumulative_frequency)[0]

    def _any_character(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        return Edit(place, place + 1, self._common_character())

    def _missing(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        if self._word_at(sentence, place, 2) is None and self._rng.random() < 0.6:
            return None  # most one-character words can go without harm
        return Edit(place, place + 1, "")

    def _extra(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        kind, start = self._rng.random(), self._word_at(sentence, place, 2)
        if kind < 0.22:
            return Edit(place + 1, place + 1, sentence[place])
        if kind < 0.36:
            return (
                None if start is None else Edit(start + 2, start + 2, sentence[start : start + 2])
            )
        if kind < 0.7:  # a longer word than was meant
            words = self._by_part.get(sentence[place] + "_", ())
            longer = self._pick_word(place, sentence[place : place + 2], words)
            return longer and Edit(place + 1, place + 1, longer.new[1])
        if kind < 0.82:
            seen = self._real[PAD]
            return Edit(
                place,
                place,
                self._alphabet.decode(self._rng.choices(list(seen), list(seen.values()))),
            )
        return Edit(place, place, self._common_character())

    def _swapped(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        if ids[place + 2] < FIRST_HAN or (
            self._word_at(sentence, place, 2) != place and self._rng.random() < 0.6
        ):
            return None
        return Edit(place, place + 2, sentence[place + 1] + sentence[place])
