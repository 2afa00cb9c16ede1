"""What the network would do at each place of a batch that it has read, as arrays."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from csc_core.chinese.network.pointer import DELETE, FIRST_POSITION, GENERATE, Places, Reading
from csc_core.chinese.tables.ngrams import Floats
from csc_core.chinese.text.symbols import FIRST_HAN, Ids

FLOOR = -16.0  # log probabilities are clipped here: further down they are noise


def _numpy(tensor: Tensor) -> Floats:
    return tensor.clamp(min=FLOOR).cpu().numpy()


@dataclass(frozen=True, slots=True)
class Actions:
    """Log probabilities at each position, (batch, length); FLOOR where there is no Han."""

    change: Floats  # log odds of anything but a copy
    generate: Floats
    delete: Floats
    take_next: Floats
    take_previous: Floats
    insert_before: Floats

    @staticmethod
    def of(reading: Reading) -> "Actions":
        pointer, han = reading.pointer.log_softmax(-1), reading.ids >= FIRST_HAN
        positions = pointer[..., FIRST_POSITION:]
        same = reading.ids[:, :, None] == reading.ids[:, None]  # any equal symbol is a copy
        copy = positions.masked_fill(~same, -1e4).logsumexp(-1)
        other = torch.cat([pointer[..., :FIRST_POSITION], positions.masked_fill(same, -1e4)], -1)
        pad = torch.nn.functional.pad
        actions = (
            other.logsumexp(-1) - copy,
            pointer[..., GENERATE],
            pointer[..., DELETE],
            pad(positions.diagonal(1, 1, 2), (0, 1)),
            pad(positions.diagonal(-1, 1, 2), (1, 0)),
        )
        insert = torch.nn.functional.logsigmoid(reading.insert).roll(1, 1)
        beside_han = han | han.roll(1, 1)
        masked = [action.masked_fill(~han, FLOOR) for action in actions]
        return Actions(*map(_numpy, [*masked, insert.masked_fill(~beside_han, FLOOR)]))


class Distributions:
    """Log probabilities over the alphabet at the `wanted` positions of a reading."""

    def __init__(
        self,
        logits_at: Callable[[Reading, Places], Tensor],
        reading: Reading,
        wanted: NDArray[np.bool_],
    ) -> None:
        self.rows, self.columns = np.nonzero(wanted)
        places = (torch.from_numpy(axis).to(reading.ids) for axis in (self.rows, self.columns))
        scores = logits_at(reading, (next(places), next(places))).log_softmax(-1)
        best = scores.topk(3)
        self.best_scores, self.best = _numpy(best.values), best.indices.cpu().numpy()
        self._scores = scores.cpu().numpy()
        self.index = np.zeros(wanted.shape, np.int64)
        self.index[self.rows, self.columns] = np.arange(len(self.rows))

    def score(self, rows: Ids, columns: Ids, symbols: Ids) -> Floats:
        return self._scores[self.index[rows, columns], symbols].clip(min=FLOOR)
