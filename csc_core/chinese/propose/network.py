"""The pointer network's own edits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from csc_core.chinese.network.actions import Actions, Distributions
from csc_core.chinese.network.reader import Reader
from csc_core.chinese.propose.batch import Batch
from csc_core.chinese.propose.candidates import MARGIN, Candidates
from csc_core.chinese.propose.variants import swaps_variants
from csc_core.chinese.text.edit import MOST_NEW, MOST_REMOVED, Edit, Edits
from csc_core.chinese.text.symbols import FIRST_HAN, PAD, Ids

DOUBT = -3.5  # the log probability above which the network's own edits are looked into
LIKELY_GAP = -2.5  # and above which the encoder is asked what a gap lacks
SKIMMED_GAP = -1.5  # the same when skimming: a tenth less work, and fewer gaps mended


class Skimming(Protocol):
    def narrow(self, depth: int, states: Tensor, live: Tensor) -> Tensor: ...

    def open_places(self) -> NDArray[np.bool_]: ...


@dataclass(frozen=True)
class FirstPass:
    batch: Batch
    candidates: Candidates
    before: Ids  # the windows of the candidates
    after: Ids
    actions: Actions
    generated: Distributions
    inserted: Distributions

    def edits(self) -> Edits:
        sentences = (self.batch.sentences[row] for row in self.candidates.rows.tolist())
        return list(zip(sentences, self.candidates.edits(), strict=True))


@torch.inference_mode()
def read_and_propose(
    reader: Reader, batch: Batch, others: Candidates, skim: Skimming | None
) -> FirstPass:
    """The network's edits together with `others`."""
    network, ids = reader.network, batch.ids
    reading = network.read(torch.from_numpy(ids).to(reader.device), skim.narrow if skim else None)
    actions = Actions.of(reading)
    allowed = skim.open_places() if skim else np.ones(ids.shape, bool)
    others = others[allowed[others.rows, others.columns]]
    replaced = (actions.generate > DOUBT) & allowed
    gaps = (actions.insert_before > DOUBT) & allowed
    for step in range(MOST_NEW):
        some = others[(others.removed == others.added) & (others.added > step)]
        replaced[some.rows, some.columns + step] = True
    gaps[others.rows[others.removed == 0], others.columns[others.removed == 0]] = True
    generated = Distributions(network.generated_logits, reading, replaced)
    inserted = Distributions(network.inserted_logits, reading, np.roll(gaps, -1, 1))
    likely = actions.insert_before > (SKIMMED_GAP if skim else LIKELY_GAP)
    candidates = Candidates.join(
        [
            others,
            *_replacements(actions, generated),
            *_rearrangements(actions, ids),
            _insertions(actions, inserted),
            _filled_gaps(reader, batch.sentences, likely & allowed),
        ]
    ).distinct()
    before, after = candidates.windows(ids)
    kept = _changes_only_han(candidates, before, after)
    kept &= ~swaps_variants(candidates, before, after)
    kept &= allowed[candidates.rows, candidates.columns]
    return FirstPass(
        batch, candidates[kept], before[kept], after[kept], actions, generated, inserted
    )


def _filled_gaps(reader: Reader, sentences: Sequence[str], likely: NDArray[np.bool_]) -> Candidates:
    rows, columns = np.nonzero(likely)
    gaps = zip(rows.tolist(), (columns - 1).tolist(), strict=True)
    scores = reader.unmask([(sentences[row], Edit(at, at, "")) for row, at in gaps])
    best = np.array([score[0].argpartition(-2)[-2:] for score in scores], np.int64)
    return Candidates.of(rows.repeat(2), columns.repeat(2), 0, best.ravel())


def _replacements(actions: Actions, generated: Distributions) -> list[Candidates]:
    rows, columns = generated.rows, generated.columns
    scores = actions.generate[rows, columns][:, None] + generated.best_scores
    at, rank = np.nonzero(scores > DOUBT)
    parts = [Candidates.of(rows[at], columns[at], 1, generated.best[at, rank])]
    # Neighbouring places follow each other in `generated`.
    adjacent = (rows[1:] == rows[:-1]) & (columns[1:] == columns[:-1] + 1)
    both = scores[:-1, :, None] + scores[1:, None]
    at, first, second = np.nonzero(adjacent[:, None, None] & (both > DOUBT))
    new = generated.best[at, first], generated.best[at + 1, second]
    return [*parts, Candidates.of(rows[at], columns[at], 2, *new)]


def _rearrangements(actions: Actions, ids: Ids) -> list[Candidates]:
    rows, columns = np.nonzero(actions.take_next[:, :-1] + actions.take_previous[:, 1:] > 2 * DOUBT)
    parts = [Candidates.of(rows, columns, 2, ids[rows, columns + 1], ids[rows, columns])]
    rows, columns = np.nonzero(actions.delete > DOUBT)
    parts.append(Candidates.of(rows, columns, 1))
    rows, columns = np.nonzero(actions.delete[:, :-1] + actions.delete[:, 1:] > DOUBT)
    return [*parts, Candidates.of(rows, columns, 2)]


def _insertions(actions: Actions, inserted: Distributions) -> Candidates:
    rows, columns = inserted.rows, inserted.columns + 1
    at, rank = np.nonzero(
        actions.insert_before[rows, columns][:, None] + inserted.best_scores > DOUBT
    )
    return Candidates.of(rows[at], columns[at], 0, inserted.best[at, rank])


def _changes_only_han(candidates: Candidates, before: Ids, after: Ids) -> NDArray[np.bool_]:
    """Which candidates to keep. Of the deletions that give one result, that is the last."""
    inside = np.arange(MOST_REMOVED) < candidates.removed[:, None]
    old_is_han = ((before[:, MARGIN : MARGIN + MOST_REMOVED] >= FIRST_HAN) | ~inside).all(1)
    new_is_han = ((candidates.new >= FIRST_HAN) | (candidates.new == PAD)).all(1)
    beside_han = before[:, MARGIN - 1 : MARGIN + 1].max(1) >= FIRST_HAN
    return old_is_han & new_is_han & beside_han & (before[:, MARGIN] != after[:, MARGIN])
