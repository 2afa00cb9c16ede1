"""Fitting the linear model of one confusion set, and choosing how sure it must be to speak."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from csc_core.context.features import NO_FEATURE
from csc_core.context.model import Floats, SetModel, probabilities
from csc_core.context.tokens import Ids, Members
from csc_core.context.word_classes import Hashes

# Chosen by the loss on the development packages of `confusables_english`.
LEARNING_RATE = 0.1
DROPOUT = 0.5
EPOCHS = 4
LEAST_STEPS = 120
BATCH = 128


@dataclass(frozen=True, slots=True)
class Examples:
    keys: Hashes  # (examples, templates)
    written: Ids  # the member at each, taken to be right

    def __getitem__(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Examples":
        return Examples(self.keys[chosen], self.written[chosen])

    def __len__(self) -> int:
        return len(self.written)


def fit(members: Members, examples: Examples, most_features: int) -> SetModel:
    """Logistic regression by Adagrad with dropout, pruned to the features that matter most."""
    keys, inverse, counts = np.unique(examples.keys, return_inverse=True, return_counts=True)
    useful = keys != NO_FEATURE
    if len(keys) > most_features:
        useful &= counts > 1
    # Row 0 stands for every feature that is left out, and stays zero.
    rows = (np.cumsum(useful, dtype=np.int32) * useful)[inverse].reshape(examples.keys.shape)
    weights = _descend(rows, examples.written, int(useful.sum()) + 1, len(members))[1:]
    against_first = weights[:, 1:] - weights[:, :1]
    importance = np.ptp(weights, axis=1) * counts[useful] ** 0.25
    kept = np.sort(np.argsort(-importance)[:most_features])
    step = max(float(np.abs(against_first).max()), 1e-6) / 127
    levels = np.round(against_first[kept] / step).astype(np.int8)
    return SetModel(members, keys[useful][kept], levels, step, margins=())


def _descend(rows: Ids, written: Ids, features: int, members: int) -> Floats:
    rng = np.random.default_rng(0)
    weights = np.zeros((members, features), np.float32)
    squares = np.full_like(weights, 0.05)
    targets = np.eye(members, dtype=np.float32)[written]
    size = min(BATCH, max(len(rows) // 16, 1))
    batches = -(-len(rows) // size)
    for _ in range(max(EPOCHS, LEAST_STEPS // batches)):
        for batch in np.array_split(rng.permutation(len(rows)), batches):
            present = rows[batch] * (rng.random((len(batch), rows.shape[1]), np.float32) > DROPOUT)
            scores = weights.take(present, 1).sum(2).T / (1 - DROPOUT)
            errors = probabilities(scores) - targets[batch]
            telling = np.abs(errors).max(1) > 0.002  # the rest would move nothing
            touched = present[telling].ravel()
            for weight, square, error in zip(weights, squares, errors[telling].T, strict=True):
                gradient = np.repeat(error, rows.shape[1])
                np.add.at(square, touched, gradient**2)
                np.add.at(weight, touched, -LEARNING_RATE * gradient / np.sqrt(square[touched]))
                weight[0] = 0
    return np.ascontiguousarray(weights.T)


def margin_for(leads: Iterable[float], allowed: int, least: float) -> float:
    """The margin that at most `allowed` of the rivals' leads on correct text reach."""
    too_many = sorted(leads, reverse=True)[allowed : allowed + 1]
    return round(max([least, *(float(lead) + 0.1 for lead in too_many)]), 2)


def planted_recall(margins: Sequence[float], scores: Floats, written: Ids) -> float:
    """The share of examples that would be put right, had any other member been written."""
    fixed = [
        (scores.argmax(1) == written) & (scores.max(1) - scores[:, planted] >= margin)
        for planted, margin in enumerate(margins)
    ]
    return float(np.sum(fixed)) / max(len(written) * (len(margins) - 1), 1)
