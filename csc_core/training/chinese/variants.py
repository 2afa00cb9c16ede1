"""Find accepted variants: words that read the same, and that clean text uses in the same places."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from csc_core.chinese.tables.lexicon import lexicon
from csc_core.chinese.tables.ngrams import Floats, NGrams
from csc_core.chinese.tables.readings import reading
from csc_core.chinese.text.symbols import FIRST_HAN, ID_BITS, PARTICLES, PRONOUNS, alphabet, grams

_SIGHTINGS = 50  # in the corpus
_WORD = 4.0  # the lexicon's log count
_SHARE = 0.05  # of the commoner form's uses; a rarer one may be a typo in the corpus
_OVERLAP = 0.5  # of their neighbours, from 0 to 1; at 0.4 come 形势 and 形式
_NEIGHBOURS = np.arange(FIRST_HAN, 2500)
_DECIDED_BY_GRAMMAR = set(PARTICLES + PRONOUNS + "在再")


def _company(ngrams: NGrams, word: str) -> Floats:
    """The roots of the shares of a word's neighbours, so that a dot product is their overlap."""
    own = np.broadcast_to(alphabet().encode(word), (len(_NEIGHBOURS), 2))
    sides = np.column_stack([_NEIGHBOURS, own]), np.column_stack([own, _NEIGHBOURS])
    counts = [ngrams.counts_in(side)[2][:, 0] for side in sides]
    return np.concatenate([np.sqrt(side / max(2 * side.sum(), 1)) for side in counts])


def variant_pairs(ngrams: NGrams) -> Iterator[tuple[str, str]]:
    ids, log_counts = lexicon().of_length(2)
    ids = ids[(log_counts > _WORD) & (ngrams.counts(grams(ids, 2)[:, 0]) >= _SIGHTINGS)]
    homophones = defaultdict(list)
    for row in ids:
        word = alphabet().decode(row)
        homophones[reading(word)].append(
            (float(ngrams.counts(row[:1] << ID_BITS | row[1:])[0]), word)
        )
    for words in homophones.values():
        for (fewer, rarer), (more, commoner) in combinations(sorted(words), 2):
            changed = {
                c for pair in zip(rarer, commoner, strict=True) if len(set(pair)) > 1 for c in pair
            }
            if (
                len(changed) == 2
                and not changed <= _DECIDED_BY_GRAMMAR
                and fewer >= _SHARE * more
                and _company(ngrams, rarer) @ _company(ngrams, commoner) >= _OVERLAP
            ):
                yield rarer, commoner
