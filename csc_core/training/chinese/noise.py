"""Put errors into clean sentences, as input methods and eyes make them."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import compress

import numpy as np

from csc_core.chinese.tables.confusion import Sound, confusion_sets
from csc_core.chinese.tables.error_model import ErrorModel
from csc_core.chinese.tables.lexicon import LONGEST_WORD, PERSON, lexicon
from csc_core.chinese.tables.ngrams import NGrams
from csc_core.chinese.text.edit import Edit, apply_edits, edits_between
from csc_core.chinese.text.symbols import FIRST_HAN, ID_BITS, PAD, Ids, alphabet, grams
from csc_core.corpora.chinese import Pair, simplified_symbols

# Of the characters in train/ that sound like the right one, these shares have each grade.
_SOUND_SHARES = {Sound.SAME: 0.86, Sound.FUZZY: 0.07, Sound.NEAR: 0.07}
_TYPED_WORD = 1.7  # the log count below which an input method would not offer a word
_COMMON_WORD = 6.0  # and from which it would offer one for its initials
_OPTIONAL = "的了一个也都就还又很"  # a sentence without one of these is terse, not wrong
_KEYS = {
    key: (row, column + row / 2)
    for row, keys in enumerate(["qwertyuiop", "asdfghjkl", "zxcvbnm"])
    for column, key in enumerate(keys)
}

Maker = Callable[[str, Ids, int], Edit | None]  # from a sentence, its ids and a place


def _ease_of_slip(meant: str, typed: str) -> float:
    """How readily one syllable is typed for another that is a letter away."""
    keys = [(_KEYS.get(a), _KEYS.get(b)) for a, b in zip(meant, typed, strict=False) if a != b]
    if len(meant) != len(typed) or len(keys) != 1:
        return 3.0  # a letter dropped, added or moved
    first, second = keys[0]
    return 5.0 if first and second and math.dist(first, second) < 1.2 else 1.0


def _is_wrong(edit: Edit, sentence: str) -> bool:
    return edit.apply(sentence).replace("其它", "其他") != sentence.replace("其它", "其他")


class ErrorGenerator:
    def __init__(
        self, ngrams: NGrams, rng: random.Random, errors: ErrorModel, pairs: Iterable[Pair] = ()
    ) -> None:
        """The slips in `errors` and the wrong words in `pairs` are made again in new places."""
        self._ngrams, self._rng = ngrams, rng
        self._alphabet, self._sets = alphabet(), confusion_sets()
        self._frequency = ngrams.unigrams.astype(np.float64) ** 0.75
        self._frequency[:FIRST_HAN] = 0
        self._cumulative_frequency = np.cumsum(self._frequency).tolist()
        self._index_words()
        self._index_real_errors(errors)
        self._index_real_words(pairs)
        self._starting = cache(self._characters_starting)
        self._sounding = cache(self._characters_sounding)
        # The shares follow the real pairs, with more of the kinds that are hardest to learn.
        makers: dict[Maker, float] = {
            self._homophone_word: 0.23,
            self._homophone_character: 0.15,
            self._real_error: 0.17,
            self._real_word: 0.07,
            self._look_alike: 0.05,
            self._abbreviated_character: 0.03,
            self._abbreviated_word: 0.03,
            self._related_word: 0.04,
            self._any_character: 0.01,
            self._missing: 0.09,
            self._doubled: 0.04,
            self._extra: 0.07,
            self._swapped: 0.02,
        }
        self._makers, self._maker_shares = list(makers), list(makers.values())

    def _index_words(self) -> None:
        self._words: dict[str, float] = {}
        self._people: set[str] = set()
        self._by_sound: dict[tuple[int, ...], list[str]] = defaultdict(list)
        self._by_part: dict[str, list[str]] = defaultdict(list)  # "问_" holds 问题 and 问候
        self._by_initials: dict[str, list[str]] = defaultdict(list)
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
                    self._by_initials[self._initials(row)].append(word)
                elif size == 3 and kind == PERSON:
                    self._people.add(word)

    def _index_real_errors(self, model: ErrorModel) -> None:
        self._real: dict[int, dict[int, float]] = defaultdict(dict)
        self._real_rate = np.full(len(self._alphabet), 1e-9)
        for written, meant, count in zip(
            model.written.tolist(), model.meant.tolist(), (model.counts**0.8).tolist(), strict=True
        ):
            self._real[meant][written] = count
            self._real_rate[meant] += count / (self._frequency[meant] + 2000)

    def _index_real_words(self, pairs: Iterable[Pair]) -> None:
        self._real_words: dict[str, Counter[str]] = defaultdict(Counter)
        for pair in pairs:
            written, correct = map(simplified_symbols, (pair.written, pair.correct))
            for start, end, _ in edits_between(written, correct) * (len(written) == len(correct)):
                at = self._word_at(correct, start, 2)
                if at is not None and end <= at + 2:
                    wrong = written[at : at + 2]
                    if self._alphabet.encode(wrong).min() >= FIRST_HAN:
                        self._real_words[correct[at : at + 2]][wrong] += 1
        self._real_word_rate = {
            word: seen.total() ** 0.6 / math.exp(0.5 * self._words[word])
            for word, seen in self._real_words.items()
        }

    def corrupt(self, sentence: str, errors: int) -> tuple[str, list[Edit]]:
        """Return the sentence with up to `errors` errors, and the edits that mend it."""
        return self._make(sentence, self._rng.choices(self._makers, self._maker_shares, k=errors))

    def move(self, sentence: str) -> str:
        """The sentence with a character dropped, added or swapped."""
        makers = [self._missing, self._doubled, self._extra, self._swapped]
        return self._make(sentence, self._rng.choices(makers, [3, 2, 2, 1]))[0]

    def _make(self, sentence: str, makers: list[Maker]) -> tuple[str, list[Edit]]:
        ids = self._alphabet.encode(f"\x01{sentence}\x02")
        # A character in unseen company is in a name, or a typo already: nobody could restore it.
        pairs = self._ngrams.counts(grams(ids, 2)) * (np.minimum(ids[1:], ids[:-1]) >= FIRST_HAN)
        places = np.flatnonzero(np.maximum(pairs[1:], pairs[:-1]) >= 3).tolist()
        made: list[Edit] = []
        for maker in makers if places else ():
            weights = None
            if maker == self._real_error:
                weights = self._real_rate[ids[1:][places]].tolist()
            elif maker == self._real_word:
                weights = [self._real_word_rate.get(sentence[i : i + 2], 1e-9) for i in places]
            for place in self._rng.choices(places, weights, k=6):
                if any(
                    sentence[i : i + 3] in self._people for i in range(max(place - 2, 0), place + 1)
                ):
                    continue
                edit = maker(sentence, ids, place)
                if edit and _is_wrong(edit, sentence) and not any(map(edit.collides, made)):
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
        names, like = self._sets.syllables, like or [syllable]
        return int(
            self._rng.choices(like, [_ease_of_slip(names[syllable], names[s]) for s in like])[0]
        )

    def _initials(self, ids: Sequence[int]) -> str:
        return "".join(self._sets.syllables[self._sets.readings[i, 0]][:1] for i in ids)

    def _characters_starting(self, initial: str) -> Ids:
        """What an input method offers first for one letter."""
        common = range(FIRST_HAN, FIRST_HAN + 600)
        return np.array([i for i in common if self._initials([i]) == initial][:16], np.int64)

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
            np.exp(0.55 * self._words[w]) * (4 if any(map(str.__eq__, w, right)) else 1)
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
            ids, place, choices, (self._frequency[choices] ** 0.85 * alike).tolist()
        )

    def _real_error(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        seen = self._real.get(int(ids[place + 1]))
        return (
            self._pick_character(ids, place, np.array(list(seen)), list(seen.values()))
            if seen
            else None
        )

    def _real_word(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        seen = self._real_words.get(sentence[place : place + 2])
        if not seen:
            return None
        return Edit(place, place + 2, self._rng.choices(list(seen), list(seen.values()))[0])

    def _abbreviated_character(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        """A common word of one character, typed by its first letter alone: 对 for 的."""
        own = int(ids[place + 1])
        if own > FIRST_HAN + 300 or (
            self._word_at(sentence, place, 2) and self._rng.random() < 0.7
        ):
            return None
        choices = self._starting(self._initials([own]))
        return self._pick_character(ids, place, choices, self._frequency[choices].tolist())

    def _abbreviated_word(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        """负责 for 复杂. Mostly one of the syllables is typed in full."""
        start = self._word_at(sentence, place, 2)
        if start is None:
            return None
        own = ids[start + 1 : start + 3]
        words = self._by_initials[self._initials(own.tolist())]
        if self._rng.random() < 0.8:
            sounds = self._sets.readings[self._alphabet.encode("".join(words)), 0].reshape(-1, 2)
            words = list(compress(words, (sounds == self._sets.readings[own, 0]).any(1)))
        common = [word for word in words if self._words[word] > _COMMON_WORD]
        return self._pick_word(start, sentence[start : start + 2], common)

    def _look_alike(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        own = ids[place + 1]
        choices = self._sets.look_alikes[own]
        weights = np.exp(9 * self._sets.likeness[own]) * self._frequency[choices] ** 0.3
        return self._pick_character(ids, place, choices, weights.tolist())

    def _related_word(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        """An input method's next-word offer, or half of a word left by an edit."""
        start = self._word_at(sentence, place, 2)
        if start is None:
            return None
        right = sentence[start : start + 2]
        part = right[0] + "_" if place > start else "_" + right[1]
        common = [word for word in self._by_part[part] if self._words[word] > _COMMON_WORD]
        return self._pick_word(start, right, common)

    def _common_character(self) -> str:
        return self._rng.choices(self._alphabet.symbols, cum_weights=self._cumulative_frequency)[0]

    def _any_character(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        return Edit(place, place + 1, self._common_character())

    def _missing(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        start = self._word_at(sentence, place, 2)
        # Most one-character words can go without harm, and a word mostly loses its end.
        if start is None:
            likely = 0.6 if PAD in self._real.get(int(ids[place + 1]), ()) else 0.25
            likely *= sentence[place] not in _OPTIONAL
        else:
            likely = 0.6 if start == place else 1.0
        return Edit(place, place + 1, "") if self._rng.random() < likely else None

    def _doubled(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        start, kind = self._word_at(sentence, place, 2), self._rng.random()
        if start is None or kind < 0.25:
            return Edit(place + 1, place + 1, sentence[place])
        return Edit(start + 2, start + 2, sentence[start : start + 2]) if kind < 0.5 else None

    def _extra(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        kind, start = self._rng.random(), self._word_at(sentence, place, 2)
        if kind < 0.25:  # a longer word than was meant
            words = self._by_part.get(sentence[place] + "_", ())
            longer = self._pick_word(place, sentence[place : place + 2], words)
            return longer and Edit(place + 1, place + 1, longer.new[1])
        place = place if start is None else start  # the rest stand between words
        if kind < 0.45:  # a word that an edit moved, and left where it was too
            near = self._alphabet.encode(sentence[max(place - 4, 0) : place + 5])
            near = near[near >= FIRST_HAN]
            extra = self._rng.choices(near.tolist(), self._frequency[near].tolist())
        elif kind < 0.85 and (seen := self._real[PAD]):
            extra = self._rng.choices(list(seen), list(seen.values()))
        else:
            return Edit(place, place, self._common_character())
        return Edit(place, place, self._alphabet.decode(extra))

    def _swapped(self, sentence: str, ids: Ids, place: int) -> Edit | None:
        if ids[place + 2] < FIRST_HAN or (
            self._word_at(sentence, place, 2) != place and self._rng.random() < 0.6
        ):
            return None
        return Edit(place, place + 2, sentence[place + 1] + sentence[place])
