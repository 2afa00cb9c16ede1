"""Near misses of the lexicon's idioms: one character of like sound, in a form out of use."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.tables.confusion import confusion_sets
from csc_core.chinese.tables.lexicon import CLASSES, PLACE, Floats, lexicon
from csc_core.chinese.text.edit import Edit
from csc_core.chinese.text.symbols import Ids, alphabet, grams
from csc_core.proofreading.counted import Guess, counts, encode
from csc_core.proofreading.sounds import words_like

_SIZE = 4
_TAGGED = list(CLASSES).index("adjective") + 1  # the class that has jieba's tag for idioms
_GRAMMAR = "第个的是了"  # 第十二届 and 是一样的 are entries too

# Log counts in the lexicon. Entries below _KNOWN include misspellings, and mere phrases.
_KNOWN, _WELL_KNOWN, _COMMON = 2, 3, 5
_LEAST_GAIN, _LEAST_IF_RARE, _LEAST_IF_LISTED = 10, 18, 4
_LEAST_IF_UNTAGGED = 14  # for what may be a term or a name, such as 聚氯乙烯
_IF_A_WORD = 4  # more, where the wrong character makes a word with its neighbour: 每到异地


def near_idioms(ids: Ids) -> Iterator[Guess]:
    if len(ids) < _SIZE:
        return
    at, meant = words_like(confusion_sets().readings[ids, 0], _SIZE)
    written = ids[at[:, None] + np.arange(_SIZE)]
    differs = written != meant
    near = differs.sum(1) == 1
    if not near.any():
        return
    at, written, meant, differs = at[near], written[near], meant[near], differs[near]
    listed, own = (_log_counts(form, _SIZE)[:, 0] for form in (written, meant))
    uses, own_uses = counts(np.concatenate([written, meant])).reshape(2, -1)
    unused = uses <= np.where(listed, own_uses / 10, 2)
    unused &= (listed == 0) | ((listed < _KNOWN) & (own >= _WELL_KNOWN))
    if not unused.any():
        return
    in_word = (_log_counts(written, 2) >= _WELL_KNOWN) & (differs[:, :-1] | differs[:, 1:])
    tagged = lexicon().classes[lexicon().find(grams(meant, _SIZE)[:, 0])] == _TAGGED
    least = np.select([own < _KNOWN, tagged], [_LEAST_IF_RARE, _LEAST_GAIN], _LEAST_IF_UNTAGGED)
    least += _IF_A_WORD * in_word.any(1)
    least[listed > 0] = _LEAST_IF_LISTED
    for i in np.flatnonzero(unused & _are_idioms(meant, own_uses)):
        edit = Edit(int(at[i]), int(at[i]) + _SIZE, alphabet().decode(meant[i]))
        yield Guess(edit, float(least[i]))


def _log_counts(rows: Ids, size: int) -> Floats:
    return lexicon().log_counts[lexicon().find(grams(rows, size))]


def _are_idioms(words: Ids, uses: Floats) -> NDArray[np.bool_]:
    """Not phrases of common parts, as 发展计划 is, nor foreign names, which have many spellings."""
    table = lexicon()
    rows, halves = table.find(grams(words, _SIZE)[:, 0]), table.find(grams(words, 2)[:, ::2])
    known, tagged = table.log_counts[rows] >= _KNOWN, table.classes[rows] == _TAGGED
    common, named = table.log_counts[halves] >= _COMMON, table.name_kinds[halves] > 0
    phrase = common.all(1) | (_log_counts(words, 3).max(1) >= _COMMON)
    phrase |= (table.log_counts[halves] >= _WELL_KNOWN).all(1) & ~tagged
    phrase |= np.isin(words, encode(_GRAMMAR)).any(1)
    # The lexicon takes 金碧辉煌 for a name, but its ordinary half shows that it is none.
    ordinary = (common & ~named).any(1)
    name = (table.name_kinds[rows] == PLACE) | ((table.name_kinds[rows] > 0) & ~ordinary)
    name |= named.any(1) & ~tagged & ~ordinary
    return np.where(phrase, known & tagged, known | tagged | (uses > 3)) & ~name
