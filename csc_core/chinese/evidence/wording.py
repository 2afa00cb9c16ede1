"""What counts, words and the confusion sets say of an edit. No network is needed for these."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.propose.candidates import MARGIN, WIDTH, Candidates, Features
from csc_core.chinese.propose.counts import window_score
from csc_core.chinese.propose.network import FirstPass
from csc_core.chinese.tables.confusion import Sound, confusion_sets
from csc_core.chinese.tables.lexicon import CLASSES, PERSON, lexicon
from csc_core.chinese.tables.ngrams import Floats, NGrams
from csc_core.chinese.text.edit import MOST_NEW, Edits
from csc_core.chinese.text.symbols import (
    FIRST_HAN,
    ID_BITS,
    LATIN,
    NUMBER,
    PAD,
    PARTICLES,
    PRONOUNS,
    Ids,
    alphabet,
    grams,
)


def usualness(first: FirstPass, _: Edits) -> Features:
    candidates, ngrams = first.candidates, first.batch.ngrams
    old = _wording(first.before, candidates.removed, ngrams)
    new = _wording(first.after, candidates.added, ngrams)
    gains = {f"gain_{name}": new[name] - old[name] for name in ("bigrams", "ngrams", "words")}
    return {
        **{f"old_{name}": values for name, values in old.items()},
        **{f"new_{name}": values for name, values in new.items()},
        **gains,
        "ngram_lead": candidates.lead(gains["gain_ngrams"]),
    }


def grammar(first: FirstPass, _: Edits) -> Features:
    kind = _kind(first.candidates, first.before)
    classes = _word_classes(first.candidates, first.before)
    doubles = np.logical_or(classes["own_verb"], classes["own_adjective"])  # as in 研究研究
    return {**kind, **classes, "reduplicates": np.logical_and(kind["deletes_repeat"], doubles)}


def covering(size: int, length: Ids) -> NDArray[np.bool_]:
    """Which runs of `size` in a window overlap its edit, or span it if it is `length` 0."""
    starts = np.arange(WIDTH - size + 1) - MARGIN
    return (starts + size > 0) & (starts < length[:, None])


def _wording(windows: Ids, length: Ids, ngrams: NGrams) -> dict[str, Floats]:
    """How usual one side of each edit is."""
    each, counts = np.arange(len(windows)), ngrams.counts_in(windows)
    logs = [np.log1p(order) for order in counts]
    found = {
        "bigrams": window_score(ngrams.log_probabilities(counts, 2), windows, length),
        "ngrams": window_score(ngrams.log_probabilities(counts), windows, length),
        "character": logs[0][:, MARGIN] * (length > 0),
        "bigram_left": logs[1][:, MARGIN - 1],
        "bigram_right": logs[1][each, MARGIN + length - 1],
        "trigram_left": logs[2][:, MARGIN - 2],
        "trigram_middle": logs[2][:, MARGIN - 1],
        "trigram_right": logs[2][each, MARGIN + length - 1],
    }
    for size in (2, 3, 4):
        runs = logs[size - 1] * covering(size, length)
        found[f"most_{size}"], found[f"seen_{size}"] = runs.max(1), (runs > 0).sum(1)

    words = lexicon().words_in(windows)
    prefixes = lexicon().segmentation_scores(words)
    found["words"] = prefixes[each, 2 * MARGIN + length] / 4
    over = [rows * covering(size, length) for size, rows in enumerate(words[1:], 2)]
    found["word"] = lexicon().log_counts[over[0]].max(1)
    found["long_word"] = lexicon().log_counts[over[1]].max(1)
    found["idiom"] = lexicon().log_counts[over[2]].max(1)
    found["alone"] = lexicon().log_counts[words[0][:, MARGIN]] * (length == 1)
    found["name"] = lexicon().name_kinds[np.concatenate(over, 1)].clip(max=1).max(1)
    return found


def _kind(candidates: Candidates, before: Ids) -> Features:
    removed, added, swaps = candidates.removed, candidates.added, candidates.swaps(before)
    steps = np.arange(MARGIN)
    earlier = np.take_along_axis(before, MARGIN - removed[:, None] + steps, 1)
    repeated = ((earlier == before[:, MARGIN : 2 * MARGIN]) | (steps >= removed[:, None])).all(1)
    old, new = before[:, MARGIN] * (removed == 1), candidates.new[:, 0] * (added == 1)
    particles, pronouns = alphabet().encode(PARTICLES), alphabet().encode(PRONOUNS)
    particle = np.isin(old, particles) & np.isin(new, particles)
    pronoun = np.isin(old, pronouns) & np.isin(new, pronouns)
    return {
        "replaces_one": candidates.replaces_one,
        "replaces_two": (added == 2) & ~swaps,
        "swaps": swaps,
        "inserts": removed == 0,
        "deletes": added == 0,
        "deletes_repeat": (added == 0) & repeated,
        "deletes_several": (added == 0) & (removed > 1),
        "particle": particle,
        "particle_from_de": particle & (old == particles[0]),
        "particle_to_di": particle & (new == particles[1]),
        "pronoun": pronoun,
        "pronoun_to_it": pronoun & (new == pronouns[2]),
        "pronoun_from_it": pronoun & (old == pronouns[2]),
        "pronoun_plural": pronoun & (before[:, MARGIN + 1] == alphabet().ids["们"]),
        "old_is_de": old == particles[0],
        "new_is_de": new == particles[0],
    }


def _word_classes(candidates: Candidates, before: Ids) -> Features:
    """Parts of speech: they tell 的 from 地, and a reduplication from a word typed twice."""
    each, removed = np.arange(len(before)), candidates.removed
    ones, twos = (lexicon().find(grams(before, size)) for size in (1, 2))
    places = {
        "previous": (twos[:, MARGIN - 2], ones[:, MARGIN - 1]),
        "own": (twos[:, MARGIN] * (removed == 2), ones[:, MARGIN] * (removed == 1)),
        "next": (twos[each, MARGIN + removed], ones[each, MARGIN + removed]),
    }
    found: Features = {}
    for place, (longer, shorter) in places.items():
        classes = lexicon().classes[np.where(longer > 0, longer, shorter)]
        found |= {f"{place}_{name}": classes == i for i, name in enumerate(CLASSES, 1)}
    return found


@cache
def _initials() -> Ids:
    """By id, the first letter of the main reading."""
    sets = confusion_sets()
    return np.array([ord(syllable[:1] or " ") for syllable in sets.syllables])[sets.readings[:, 0]]


def likeness(first: FirstPass, _: Edits) -> Features:
    """How easily the old characters are written for the new; of two, the harder one counts."""
    candidates, before, sets = first.candidates, first.before, confusion_sets()
    ngrams, errors = first.batch.ngrams, first.batch.errors
    old = before[:, MARGIN : MARGIN + MOST_NEW] * (
        np.arange(MOST_NEW) < candidates.removed[:, None]
    )
    new = candidates.new.copy()
    one = np.maximum(candidates.removed, candidates.added) == 1
    old[one, 1], new[one, 1] = old[one, 0], new[one, 0]
    sound = sets.sound(old, new).min(1)
    initials = _initials()
    return {
        "same_sound": sound == Sound.SAME,
        "fuzzy_sound": sound == Sound.FUZZY,
        "near_sound": sound == Sound.NEAR,
        "same_main_reading": (sets.readings[old, 0] == sets.readings[new, 0]).all(1),
        "same_initial": (initials[old] == initials[new]).all(1),
        "same_tone": (sound == Sound.SAME) & (sets.tones[old] == sets.tones[new]).all(1),
        "likeness": np.maximum(sets.shape(old, new), sets.shape(new, old)).min(1),
        "variant": np.isin(old << ID_BITS | new, sets.variants).any(1),
        "real_errors": np.log1p(errors.count(old, new)).min(1),
        "real_errors_reversed": np.log1p(errors.count(new, old)).min(1),
        "often_wrong": errors.often_wrong(old, ngrams.unigrams).mean(1),
        "often_missed": errors.often_missed(new, ngrams.unigrams).mean(1),
    }


@cache
def _name_shares() -> tuple[Floats, Floats]:
    """By character, the share of names among the words that it starts, and that it is later in."""
    size = len(alphabet())
    names, words = np.zeros((2, size)), np.full((2, size), 3.0)
    for length in (2, 3, 4):
        ids, _ = lexicon().of_length(length)
        kinds = lexicon().name_kinds[lexicon().rows_of_length(length)]
        for column in range(length):
            later = int(column > 0)
            names[later] += np.bincount(
                ids[:, column], kinds > 0 if later else kinds == PERSON, size
            )
            words[later] += np.bincount(ids[:, column], minlength=size)
    first, rest = (names / words).astype(np.float32)
    return first, rest


def setting(first: FirstPass, edits: Edits) -> Features:
    """Signs of a name, a title, a quotation or unusual prose, where the odd is often right."""
    candidates, before, batch = first.candidates, first.before, first.batch
    ids, ngrams = batch.ids, batch.ngrams
    rows, columns, symbol = candidates.rows, candidates.columns, alphabet().ids
    left, right = before[:, MARGIN - 1], before[np.arange(len(before)), MARGIN + candidates.removed]
    han = ids >= FIRST_HAN
    surprise = (batch.surprise * han).sum(1) / han.sum(1).clip(min=1)
    surname, given_name = _name_shares()
    outer = np.log1p(ngrams.counts_in(before)[1])
    places = np.arange(ids.shape[1])
    clause_start = np.maximum.accumulate(places * ~han, 1)[rows, columns - 1]
    clause_end = np.minimum.accumulate(np.where(han, places[-1], places)[:, ::-1], 1)[:, ::-1][
        rows, columns
    ]
    placeholders = [symbol[LATIN], symbol[NUMBER]]
    return {
        "hinted": np.array([edit in batch.hints.get(s, ()) for s, edit in edits], bool),
        "in_title": np.cumsum((ids == symbol["《"]) * 1 - (ids == symbol["》"]), 1)[
            rows, columns - 1
        ]
        > 0,
        "in_quotes": np.cumsum(ids == symbol['"'], 1)[rows, columns - 1] % 2,
        "beside_latin": np.isin(left, placeholders) | np.isin(right, placeholders),
        "starts_clause": left < FIRST_HAN,
        "ends_clause": right < FIRST_HAN,
        "clause_length": np.log(clause_end - clause_start),
        "sentence_length": np.log((ids != PAD).sum(1).clip(max=30))[rows],
        "sentence_surprise": surprise[rows],
        "surname": surname[before[:, MARGIN]],
        "surname_before": surname[left],
        "surname_two_before": surname[before[:, MARGIN - 2]] * given_name[left],
        "name_character": given_name[before[:, MARGIN]],
        "name_character_new": given_name[candidates.new[:, 0]],
        "name_characters_beside": given_name[left] + given_name[right],
        "context_left": outer[:, MARGIN - 2],
        "context_right": outer[np.arange(len(before)), MARGIN + candidates.removed],
    }
