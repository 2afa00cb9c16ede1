"""The lexicon's words by their sound."""

import re
from functools import cache

import numpy as np

from csc_core.chinese.tables.confusion import confusion_sets
from csc_core.chinese.tables.lexicon import lexicon
from csc_core.chinese.text.symbols import Ids, grams
from csc_core.proofreading.key_index import KeyIndex

_BLURRED = re.compile("(?<=[zcs])h|(?<=[ei]n)g")


@cache
def _blurred() -> Ids:
    """For each syllable a number, which it shares with those that many speakers say alike."""
    plain = [_BLURRED.sub("", syllable) for syllable in confusion_sets().syllables]
    return np.unique(plain, return_inverse=True)[1]


@cache
def _words(size: int) -> tuple[Ids, KeyIndex]:
    """A word comes once by its characters' main readings, and once for each second reading."""
    words = lexicon().of_length(size)[0]
    readings = confusion_sets().readings
    rows, columns = np.nonzero(readings[words, 1])
    main = readings[words, 0]
    other = main[rows]
    other[np.arange(len(rows)), columns] = readings[words[rows, columns], 1]
    keys = grams(_blurred()[np.concatenate([main, other])], size)[:, 0]
    return np.concatenate([words, words[rows]]), KeyIndex(keys)


def words_like(syllables: Ids, size: int) -> tuple[Ids, Ids]:
    """Each place where `size` syllables sound like a word, and the word's ids."""
    words, index = _words(size)
    at, entries = index.matches(grams(_blurred()[syllables], size))
    return at, words[entries]
