"""Most text is plainly right. Probes find the places that may not be, and the rest is left unread.

The probe of depth 0 sees only counts and words, and drops whole sentences. Those of BERT also see
its state after that many layers, and the layers above get only the symbols near their suspects.
"""

from collections.abc import Mapping

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from csc_core.chinese.decide.decision import Gate
from csc_core.chinese.network.pointer import PointerNetwork
from csc_core.chinese.propose.batch import Batch
from csc_core.chinese.propose.candidates import Candidates, Features
from csc_core.chinese.propose.counts import likelier_wordings, ngram_gains
from csc_core.chinese.propose.idioms import completed_idioms
from csc_core.chinese.propose.proposers import Proposer, hinted
from csc_core.chinese.tables.confusion import Sound, confusion_sets
from csc_core.chinese.tables.lexicon import LONGEST_WORD, lexicon
from csc_core.chinese.tables.ngrams import ORDER, Floats
from csc_core.chinese.text.symbols import END, FIRST_HAN, PAD, START

Places = NDArray[np.bool_]  # (batch, length)

# Symbols read on each side of a suspect, for each unit by which its log odds pass the threshold.
# Weak suspects are many and must be cheap; a real typo is mostly a strong one, and needs context.
REACH = 3.0
_HINTED = 6.0  # the margin of a place that the document has a hint for


def _shifted(values: Floats, step: int, width: int) -> Floats:
    """At each of `width` columns, the value `step` columns on; 0 where there is none."""
    moved = np.zeros((len(values), width), np.float32)
    source = values[:, max(step, 0) : width + step]
    moved[:, max(-step, 0) : max(-step, 0) + source.shape[1]] = source
    return moved


def _near(margins: Floats) -> Places:
    """The places within reach of a suspect."""
    columns = np.arange(margins.shape[1])
    reach = np.where(margins > 0, 1 + REACH * margins, -np.inf)
    rightmost = np.maximum.accumulate(columns + reach, 1)
    leftmost = np.minimum.accumulate((columns - reach)[:, ::-1], 1)[:, ::-1]
    return (columns <= rightmost) | (columns >= leftmost)


def place_features(batch: Batch, proposed: Mapping[Proposer, Candidates]) -> Features:
    """How odd each place looks without a network, given the edits proposed. Each is like `ids`."""
    ids, counts, surprise, ngrams = batch.ids, batch.counts, batch.surprise, batch.ngrams
    by_counts, idioms, width = proposed[likelier_wordings], proposed[completed_idioms], ids.shape[1]
    found: Features = {f"surprise_{step}": _shifted(surprise, step, width) for step in range(3)}
    for size in range(1, ORDER + 1):
        logs = np.log1p(counts[size - 1])
        found |= {f"count_{size}_{back}": _shifted(logs, -back, width) for back in range(size)}
    for size, rows in enumerate(lexicon().words_in(np.pad(ids, ((0, 0), (0, LONGEST_WORD)))), 1):
        logs = lexicon().log_counts[rows]
        found[f"word_{size}"] = np.max([_shifted(logs, -back, width) for back in range(size)], 0)

    gains = ngram_gains(by_counts, ids, ngrams).clip(min=0) + 2
    sound = confusion_sets().sound(ids[by_counts.rows, by_counts.columns], by_counts.new[:, 0])
    kinds = np.where(by_counts.replaces_one, sound < Sound.FUZZY, 2)
    best = np.zeros((4, *ids.shape), np.float32)
    np.maximum.at(best, (kinds, by_counts.rows, by_counts.columns), gains)
    best[3, idioms.rows, idioms.columns] = 5
    signs = dict(zip(("homophone", "character", "other", "idiom"), best, strict=True))
    signs["often_wrong"] = batch.errors.often_wrong(ids, ngrams.unigrams)
    for name, values in signs.items():
        found |= {f"{name}_{step + 1}": _shifted(values, step, width) for step in (-1, 0, 1)}
    return found


def at(features: Features, places: Places) -> Features:
    where = np.flatnonzero(places)
    return {name: values.take(where) for name, values in features.items()}


class Skim:
    """The probes' work on one batch."""

    def __init__(
        self,
        probes: Mapping[int, Gate],
        network: PointerNetwork,
        batch: Batch,
        proposed: Mapping[Proposer, Candidates],
    ) -> None:
        ids, self._probes, self._network = batch.ids, probes, network
        self._features, self._han = place_features(batch, proposed), ids >= FIRST_HAN
        self._hinted = np.zeros(ids.shape, np.float32)
        self._hinted[proposed[hinted].rows, proposed[hinted].columns] = _HINTED
        self._margins = self._probe(0, self._han, None)
        self.rows = self._margins.max(1) > 0  # the sentences to read
        self._width = int((ids[self.rows] != PAD).sum(1).max(initial=0))
        self._ends = ((ids == START) | (ids == END))[self.rows]  # where attention rests

    def _probe(self, depth: int, places: Places, states: Tensor | None) -> Floats:
        """The margin of each suspect among `places`, and 0 elsewhere."""
        margins = np.zeros(places.shape, np.float32)
        margins[places] = self._probes[depth].margins(at(self._features, places), states)
        return np.maximum(margins * self._han, self._hinted)

    def narrow(self, depth: int, states: Tensor, live: Tensor) -> Tensor:
        """A `Narrow` for the encoder, which is given the sentences in `rows`."""
        if depth not in self._probes:
            return live
        places = np.zeros_like(self._han)
        places[self.rows, : live.shape[1]] = live.cpu().numpy()
        self._margins = self._probe(depth, places, self._network.summary(depth, states))
        near = _near(self._margins[self.rows])
        near |= self._ends & near.any(1, keepdims=True)
        return live & torch.from_numpy(near[:, : live.shape[1]]).to(live)

    def open_places(self) -> Places:
        """Where in those sentences an edit may start: well inside what was read."""
        return _near(self._margins[self.rows] / np.float32(2))[:, : self._width]
