"""Edits that complete an idiom or another long word. Most are too rare for the n-grams to know."""

from functools import cache

import numpy as np

from csc_core.chinese.propose.batch import Batch
from csc_core.chinese.propose.candidates import Candidates
from csc_core.chinese.tables.confusion import Sound, confusion_sets
from csc_core.chinese.tables.lexicon import LONGEST_WORD, lexicon
from csc_core.chinese.text.symbols import FIRST_HAN, ID_BITS, Ids, grams
from csc_core.sorted_keys import look_up

_BLANKS = ~((1 << ID_BITS) - 1 << ID_BITS * np.arange(LONGEST_WORD)[::-1])  # each clears one id


@cache
def _frames() -> tuple[Ids, Ids]:
    """Each word with one character left out, and that character in the commonest such word."""
    words, log_counts = lexicon().of_length(LONGEST_WORD)
    words = words[np.argsort(-log_counts, kind="stable")]
    frames, first = np.unique(grams(words, LONGEST_WORD) & _BLANKS, return_index=True)
    return frames, words.ravel()[first]


def completed_idioms(batch: Batch) -> Candidates:
    ids, (known, fillers) = batch.ids, _frames()
    runs = grams(np.pad(ids, ((0, 0), (0, LONGEST_WORD))), LONGEST_WORD)
    rows, starts = np.nonzero(lexicon().find(runs) == 0)
    frames = runs[rows, starts, None] & _BLANKS
    entries, found = look_up(known, frames)
    at, place = np.nonzero(found)
    rows, columns, new = rows[at], starts[at] + place, fillers[entries[at, place]]
    old, sets = ids[rows, columns], confusion_sets()
    alike = (sets.sound(old, new) >= Sound.NEAR) | (sets.shape(old, new) > 0)
    return Candidates.of(rows, columns, 1, new)[alike & (old >= FIRST_HAN)]
