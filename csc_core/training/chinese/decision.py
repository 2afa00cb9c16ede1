"""Fit a model's classifiers and thresholds to what its network has not seen."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from csc_core.catalogue import _
from csc_core.chinese.checker import ChineseChecker
from csc_core.chinese.decide.decision import Classifier, Decision, Gate
from csc_core.chinese.evidence.evidence import Cost, Evidence
from csc_core.chinese.evidence.sources import COSTS
from csc_core.chinese.model import Model
from csc_core.chinese.tables.error_model import ErrorModel
from csc_core.chinese.text.edit import Scored, apply_edits, choose
from csc_core.corpora.marked import Marked, han_in_prose
from csc_core.corpora.scores import sentence_scores
from csc_core.engine import Engine
from csc_core.errors import CscError
from csc_core.finding import Rule
from csc_core.training.chinese.classifier import fit_classifier
from csc_core.training.chinese.gathering import Gatherer
from csc_core.training.chinese.labelled import Case, Labelled, planted_documents, real_documents
from csc_core.training.chinese.noise import ErrorGenerator
from csc_core.training.chinese.recipe import Recipe
from csc_core.training.chinese.skim import with_skimming

VERIFY = 0.03  # the screen's probability from which an edit is verified
PLANTED_WEIGHT = 0.7  # beside a real error's 1: the network has learnt from their like
HABIT_WEIGHT = 0.2  # real writers repeat an error far less often than we plant that
FALSE_FLAGS = {"normal": 0.9, "low": 0.32}  # in 10,000 Han of the marked documents; the goal is 1
USUAL_THRESHOLDS = {"high": 0.3, "normal": 0.5, "low": 0.8}  # for a recipe with nothing to set them
_LEAST_EDITS = 10  # right ones, and wrong ones
_STEPS = [step / 100 for step in range(15, 100)]


def held_out_documents(recipe: Recipe, gatherer: Gatherer, errors: ErrorModel) -> list[Labelled]:
    rng = random.Random(0)
    generator = ErrorGenerator(gatherer.ngrams, rng, errors)
    documents = list(real_documents(recipe, errors))
    for text in recipe.texts:
        documents += planted_documents(text.held_out, errors, generator, rng)
    return documents


def training_set(cases: Sequence[Case]) -> tuple[Evidence, NDArray[np.bool_], NDArray[np.float64]]:
    """The edits, whether each is right, and its weight."""
    labels: list[NDArray[np.bool_]] = [np.zeros(0, bool)]
    weights = [np.zeros(0)]
    for document, evidence in cases:
        right = document.are_right(evidence.edits)
        weight = np.full(len(right), document.weight, np.float64)
        if document.planted:
            planted = right & document.are_mends(evidence.edits)
            weight[planted] *= PLANTED_WEIGHT
            if "document" in evidence.sources.values():
                weight[planted & np.greater(evidence.features["old_term_2"], 0.3)] *= HABIT_WEIGHT
        labels.append(right)
        weights.append(weight)
    joined = Evidence.join(evidence for _other, evidence in cases)
    return joined, np.concatenate(labels), np.concatenate(weights)


def fit_screen(cases: Sequence[Case]) -> Classifier:
    evidence, right, weights = training_set(cases)
    if min(right.sum(), (~right).sum()) < _LEAST_EDITS:
        raise CscError(_("too little text is held out to fit a decision to; train on more"))
    return fit_classifier(evidence.features, right, weights, hidden=(48,), members=1, epochs=8)


def fit_verdict(cases: Sequence[Case], heeds: Callable[[str], bool] = bool) -> Classifier:
    """On the evidence of the sources whose names it `heeds`."""
    evidence, right, weights = training_set(cases)
    features = {name: v for name, v in evidence.features.items() if heeds(evidence.sources[name])}
    return fit_classifier(
        features, right, weights, hidden=(64, 32), members=8, epochs=14, dropout=0.15, decay=1.0
    )


def f1_by_threshold(cases: Sequence[Case], verdict: Classifier) -> dict[float, float]:
    scored: dict[str, list[Scored]] = defaultdict(list)
    for _other, evidence in cases:
        confidences = verdict.probabilities(evidence.features).tolist()
        for (sentence, edit), confidence in zip(evidence.edits, confidences, strict=True):
            scored[sentence].append(Scored(confidence, edit))
    correct = {s: apply_edits(s, mends) for d, _other in cases for s, mends in d.mends.items()}
    return {
        step: sentence_scores(
            (s, right, apply_edits(s, (c.edit for c in choose(scored[s], step))))
            for s, right in correct.items()
        ).f1
        for step in _STEPS
    }


def quiet_thresholds(model: Model, documents: Sequence[Marked]) -> dict[str, float]:
    """The lowest with few enough false flags, as users get them. A flag with no label is false."""
    engine = Engine(checkers=[ChineseChecker(lambda: model, "normal", frozenset(Rule))])
    alarms = [
        finding.confidence
        for document in tqdm(documents, _("setting thresholds"), mininterval=5)
        for finding, label in document.unmarked(engine.check(document.text, document.language))
        if label in (None, "false")
    ]
    han = sum(han_in_prose(document.text, document.language) for document in documents)
    rates = {step: 1e4 * sum(c >= step for c in alarms) / max(han, 1) for step in _STEPS}
    lowest = model.thresholds["normal"]
    return {
        name: next((step for step in _STEPS if step > lowest and rates[step] <= most), _STEPS[-1])
        for name, most in FALSE_FLAGS.items()
    }


def fit_decision(recipe: Recipe, gatherer: Gatherer, errors: ErrorModel) -> Decision:
    proposed = gatherer.proposed(held_out_documents(recipe, gatherer, errors))
    screen = fit_screen(proposed)
    cases = gatherer.verified(proposed, Gate(screen, VERIFY))
    classifiers = {"screen": screen, "verdict": fit_verdict(cases)}
    if gatherer.reader.network.encoder.verifies:
        classifiers["reread"] = fit_verdict(cases, lambda name: COSTS[name] < Cost.REREADING)
    thresholds = {"verify": VERIFY, **USUAL_THRESHOLDS}
    if dense := [case for case in cases if case[0].dense]:
        f1 = list(f1_by_threshold(dense, classifiers["verdict"]).values())
        best = _STEPS[int(np.convolve(f1, np.ones(9), "same").argmax())]
        thresholds["high"] = min(best, thresholds["normal"])
    decision = with_skimming(Decision(classifiers, thresholds), gatherer, cases)
    if recipe.documents:
        eager = replace(decision, thresholds=decision.thresholds | {"normal": thresholds["high"]})
        model = Model("", gatherer.reader, gatherer.ngrams, errors, eager)
        decision.thresholds.update(quiet_thresholds(model, recipe.documents))
    return decision
