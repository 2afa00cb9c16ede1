"""Fitting the linear model of one confusion set, and choosing how sure it must be to speak."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from csc_core.confusables.features import NO_FEATURE, feature_keys, meanings
from csc_core.confusables.model import SetModel, probabilities
from csc_core.confusables.tokens import Ids, Members
from csc_core.confusables.word_classes import Described, Floats, Hashes

# Chosen by the cross-validated loss within the training part of Brown's first split.
LEARNING_RATE = 0.05
SLOPE_LEARNING_RATE = 0.1
DROPOUT = 0.3
EPOCHS = 4
LEAST_STEPS = 120
BATCH = 128


@dataclass(frozen=True, slots=True)
class Examples:
    keys: Hashes  # (examples, templates)
    meanings: Floats  # (examples, dimensions)
    written: Ids  # the member at each, taken to be right

    @classmethod
    def at(cls, members: Members, described: Described, windows: Ids, written: Ids) -> "Examples":
        return cls(feature_keys(members, described, windows), meanings(described, windows), written)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        columns = zip(*((part.keys, part.meanings, part.written) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def scored_by(self, model: SetModel) -> Floats:
        return model.scores(self.keys, self.meanings)

    def __getitem__(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Examples":
        return Examples(self.keys[chosen], self.meanings[chosen], self.written[chosen])

    def __len__(self) -> int:
        return len(self.written)


def fit(
    members: Members, examples: Examples, most_features: int, start: SetModel | None = None
) -> SetModel:
    """Logistic regression by Adagrad with dropout, pruned to the features that matter most.

    It goes on from the weights of `start`, a model that has all the members.
    """
    inherited = [start.keys] * 2 if start else []  # twice, or they would be dropped as rare
    keys, inverse, counts = np.unique(
        np.hstack([examples.keys.ravel(), *inherited]), return_inverse=True, return_counts=True
    )
    useful = keys != NO_FEATURE
    if len(keys) > most_features:
        useful &= counts > 1
    # Row 0 stands for every feature that is left out, and stays zero.
    rows = (np.cumsum(useful, dtype=np.int32) * useful)[inverse[: examples.keys.size]]
    by_member = np.zeros((len(members), int(useful.sum()) + 1), np.float32)
    slopes = np.zeros((examples.meanings.shape[1], len(members)), np.float32)
    if start:
        columns = list(map(start.members.index, members))
        by_member[:, 1:] = start.weights(keys[useful]).T[columns]
        slopes += start.slopes[:, columns]
    _descend(rows.reshape(examples.keys.shape), examples, by_member, slopes)
    weights = by_member.T[1:]
    against_first = weights[:, 1:] - weights[:, :1]
    importance = np.ptp(weights, axis=1) * counts[useful] ** 0.25
    kept = np.sort(np.argsort(-importance)[:most_features])
    step = max(float(np.abs(against_first).max()), 1e-6) / 127
    levels = np.round(against_first[kept] / step).astype(np.int8)
    return SetModel(members, keys[useful][kept], levels, step, slopes - slopes[:, :1], margins=())


def _descend(rows: Ids, examples: Examples, weights: Floats, slopes: Floats) -> None:
    """Improve `weights` (members, features) and `slopes` in place."""
    rng = np.random.default_rng(0)
    squares, slope_squares = np.full_like(weights, 0.05), np.full_like(slopes, 0.05)
    targets = np.eye(len(weights), dtype=np.float32)[examples.written]
    size = min(BATCH, max(len(rows) // 16, 1))
    batches = -(-len(rows) // size)
    for _ in range(max(EPOCHS, LEAST_STEPS // batches)):
        for batch in np.array_split(rng.permutation(len(rows)), batches):
            present = rows[batch] * (rng.random((len(batch), rows.shape[1]), np.float32) > DROPOUT)
            vectors = examples.meanings[batch]
            scores = weights.take(present, 1).sum(2).T / (1 - DROPOUT) + vectors @ slopes
            errors = probabilities(scores) - targets[batch]
            slope_squares += vectors.T**2 @ errors**2
            slopes -= SLOPE_LEARNING_RATE * (vectors.T @ errors) / np.sqrt(slope_squares)
            telling = np.abs(errors).max(1) > 0.002  # the rest would move nothing
            touched = present[telling].ravel()
            for weight, square, error in zip(weights, squares, errors[telling].T, strict=True):
                gradient = np.repeat(error, rows.shape[1])
                np.add.at(square, touched, gradient**2)
                np.add.at(weight, touched, -LEARNING_RATE * gradient / np.sqrt(square[touched]))
                weight[0] = 0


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
