"""Refit the decision of a model that was adapted to a team's text.

A team has too few real errors to fit one anew, so the parent's classifiers stay. But a changed
network and more counts shift their scores. Both models read the team's held-out text, with errors
put in, and the scores are moved so that a confidence means what it does for the parent.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.decide.decision import Classifier, Decision
from csc_core.training.chinese.decision import training_set
from csc_core.training.chinese.gathering import Gatherer
from csc_core.training.chinese.labelled import Case, Labelled

_PULL = 10.0  # towards changing nothing: it is what decides when there is little text
_UNCHANGED = np.array([1.0, 0.0])


def _calibration(classifier: Classifier, cases: Sequence[Case]) -> NDArray[np.float64]:
    """The slope and the offset that turn its logits into true log odds on `cases`, by Newton."""
    evidence, right, _ = training_set(cases)
    line = _UNCHANGED.copy()
    if evidence.edits:
        x = np.column_stack([classifier.logits(evidence.features), np.ones(len(right))])
        for _step in range(40):
            p = 0.5 + 0.5 * np.tanh(x @ line / 2)
            gradient = x.T @ (p - right) + _PULL * (line - _UNCHANGED)
            line -= 0.3 * np.linalg.solve((x.T * p * (1 - p)) @ x + _PULL * np.eye(2), gradient)
    return line.clip([0.3, -np.inf])


def recalibrated(
    decision: Decision, parent: Gatherer, adapted: Gatherer, documents: Sequence[Labelled]
) -> Decision:
    screen = decision.gates(skim=False).verify
    before, after = (own.verified(own.proposed(documents), screen) for own in (parent, adapted))
    verdict = decision.classifiers["verdict"]
    (usual_slope, usual_offset), (slope, offset) = (
        _calibration(verdict, cases) for cases in (before, after)
    )
    last = verdict.layers[-1] * float(slope / usual_slope)
    last[:, -1] += float((offset - usual_offset) / usual_slope)
    moved = replace(verdict, layers=[*verdict.layers[:-1], last])
    return Decision(decision.classifiers | {"verdict": moved}, decision.thresholds)
