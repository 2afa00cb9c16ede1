"""Edits that the n-gram counts like much better than what is written."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.propose.batch import Batch
from csc_core.chinese.propose.candidates import MARGIN, WIDTH, Candidates
from csc_core.chinese.tables.confusion import Shape, confusion_sets
from csc_core.chinese.tables.error_model import ErrorModel
from csc_core.chinese.tables.lexicon import lexicon
from csc_core.chinese.tables.ngrams import Floats, NGrams
from csc_core.chinese.text.edit import MOST_REMOVED
from csc_core.chinese.text.symbols import FIRST_HAN, ID_BITS, PAD, Ids, alphabet

TRIED = 56  # members of a character's confusion set, by frequency and likeness
SURPRISE = 5.0  # nats over a character and the next, below which it is not questioned
GAIN = 2.0  # nats that an edit must add to the sentence, less what `_ease` grants
_WORDS_TRIED = 5
_SOUND_EASE = np.array([-3, -3, -1, 1.5], np.float32)  # these raised recall on train/ by half
_SOUND_PRIOR, _SHAPE_PRIOR = np.array([0, 1, 4, 7], np.float32), np.array([0, 3, 6], np.float32)


def window_score(log_probabilities: Floats, windows: Ids, length: Ids) -> Floats:
    """The log probability of an edit's `length` symbols and of those that it is context for."""
    steps = np.arange(WIDTH) - MARGIN
    counted = (steps >= 0) & (steps < length[:, None] + 3) & (windows != PAD)
    score: Floats = (log_probabilities * counted).sum(1)
    return score


def ngram_gains(candidates: Candidates, ids: Ids, ngrams: NGrams) -> Floats:
    """The nats that each edit adds to its sentence's probability."""
    before, after = (
        window_score(ngrams.log_probabilities(ngrams.counts_in(windows)), windows, length)
        for windows, length in zip(
            candidates.windows(ids), (candidates.removed, candidates.added), strict=True
        )
    )
    return after - before


def _commonest(groups: Ids, values: Ids, group_count: int) -> NDArray[np.int32]:
    """The first few of `values` in each group: (group_count, _WORDS_TRIED)."""
    order = np.argsort(groups, kind="stable")
    groups, values = groups[order], values[order]
    rank = np.arange(len(groups)) - np.searchsorted(groups, groups)
    table = np.zeros((group_count, _WORDS_TRIED), np.int32)
    kept = rank < _WORDS_TRIED
    table[groups[kept], rank[kept]] = values[kept]
    return table


def likelier_wordings(batch: Batch) -> Candidates:
    return _proposer(batch.ngrams, batch.errors).propose(batch)


class _NGramProposer:
    def __init__(self, ngrams: NGrams, errors: ErrorModel) -> None:
        self._ngrams, self._errors, self._sets = ngrams, errors, confusion_sets()
        size, self._syllables = len(alphabet()), len(self._sets.syllables)
        self._tried = np.zeros((size, TRIED), np.int64)  # each row is filled when first needed
        self._tried_ease = np.zeros((size, TRIED), np.float32)
        words, log_counts = lexicon().of_length(2)
        first, second = words[np.argsort(-log_counts, kind="stable")].T
        self._homophones = _commonest(
            self._sound(first, second), first << ID_BITS | second, self._syllables**2
        )
        self._followers = _commonest(first, second, size)
        self._leaders = _commonest(second, first, size)

    def _sound(self, first: Ids, second: Ids) -> Ids:
        return self._sets.readings[first, 0] * self._syllables + self._sets.readings[second, 0]

    def _members(self, written: Ids) -> Ids:
        unmet = np.unique(written[self._tried[written, 0] == PAD])
        sound, shape = np.divmod(self._sets.rows(unmet), len(Shape))
        prior = _SOUND_PRIOR[sound] + _SHAPE_PRIOR[shape]
        prior = np.where(prior > 0, prior + 0.8 * np.log(self._ngrams.unigrams), -np.inf)
        tried = np.argpartition(-prior, TRIED, axis=1)[:, :TRIED]
        self._tried_ease[unmet] = self._ease(unmet[:, None], tried)
        self._tried[unmet] = tried
        return self._tried[written]

    def _ease(self, written: Ids, meant: Ids) -> Floats:
        """Nats in favour of a slip: for likeness, and for real writers having made it."""
        sound, shape = self._sets.sound(written, meant), self._sets.shape(written, meant)
        return _SOUND_EASE[sound] + 3 * shape + 1.6 * np.log1p(self._errors.count(written, meant))

    def _bridge(self, left: Ids, first: Ids, last: Ids, right: Ids) -> Floats:
        """A quick bigram score for putting `first`...`last` between two symbols."""
        into = self._ngrams.counts(left << ID_BITS | first)
        out_of = self._ngrams.counts(last << ID_BITS | right)
        score: Floats = np.log((into + 0.3) * (out_of + 0.3) / (self._ngrams.unigrams[last] + 300))
        return score

    def propose(self, batch: Batch) -> Candidates:
        ids, counts, surprise = batch.ids, batch.counts, batch.surprise
        odd = (surprise[:, :-1] + surprise[:, 1:] > SURPRISE) & (ids[:, :-1] >= FIRST_HAN)
        rows, columns = np.nonzero(odd)
        padded = np.pad(ids, ((0, 0), (0, 1)))
        left, own, right, beyond = (padded[rows, columns + step] for step in (-1, 0, 1, 2))
        into, out_of = counts[1][rows, columns - 1], counts[1][rows, columns]
        as_written = self._bridge(left, own, own, right)

        members = self._members(own)
        scores = self._bridge(left[:, None], members, members, right[:, None])
        scores += self._tried_ease[own]
        fifth = np.partition(scores, -5, axis=1)[:, -5]
        at, which = np.nonzero(
            (scores >= np.maximum(fifth, as_written - 0.5)[:, None]) & (members >= FIRST_HAN)
        )
        parts = [Candidates.of(rows[at], columns[at], 1, members[at, which])]

        words = self._homophones[self._sound(own, right)].astype(np.int64)
        first, second = words >> ID_BITS, words & (1 << ID_BITS) - 1
        at, which = np.nonzero((words > 0) & (first != own[:, None]) & (second != right[:, None]))
        first, second = first[at, which], second[at, which]
        fits = (
            self._bridge(left[at], first, second, beyond[at])
            > self._bridge(left, own, right, beyond)[at]
        )
        parts.append(Candidates.of(rows[at], columns[at], 2, first, second)[fits])

        swapped = (self._ngrams.counts(right << ID_BITS | own) > 2 * out_of + 2) & (
            right >= FIRST_HAN
        )
        parts.append(Candidates.of(rows, columns, 2, right, own)[swapped])
        skipped = self._ngrams.counts(left << ID_BITS | right) > 8 * np.minimum(into, out_of) + 8
        parts.append(Candidates.of(rows, columns, 1)[skipped])

        between = np.concatenate([self._followers[left], self._leaders[own]], 1).astype(np.int64)
        at, which = np.nonzero((between > 0) & (into < 4)[:, None])
        between = between[at, which]
        fits = self._bridge(left[at], between, between, own[at]) > -3
        parts.append(Candidates.of(rows[at], columns[at], 0, between)[fits])
        return Candidates.join([self._gainful(Candidates.join(parts), ids), _repeats(ids)])

    def _gainful(self, candidates: Candidates, ids: Ids) -> Candidates:
        gain = ngram_gains(candidates, ids, self._ngrams)
        # A shorter sentence is likelier whatever it says.
        gain += 6.0 * (candidates.added - candidates.removed).clip(max=0)
        old = ids[candidates.rows, candidates.columns]
        gain += candidates.replaces_one * self._ease(old, candidates.new[:, 0])
        return candidates[(gain > GAIN) & (candidates.lead(gain) > -4)]


_proposer = lru_cache(maxsize=16)(_NGramProposer)


def _repeats(ids: Ids) -> Candidates:
    """Take out the second of two equal runs of Han characters."""
    parts = []
    for size in range(1, min(MOST_REMOVED, ids.shape[1] // 2) + 1):
        same = (ids[:, size:] == ids[:, :-size]) & (ids[:, size:] >= FIRST_HAN)
        rows, columns = np.nonzero(np.lib.stride_tricks.sliding_window_view(same, size, 1).all(2))
        parts.append(Candidates.of(rows, columns + size, size))
    return Candidates.join(parts)
