"""Fit the gates that spare a model work on text in which it would find nothing."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import tqdm

from csc_core.catalogue import _
from csc_core.chinese.decide.decision import Classifier, Decision
from csc_core.chinese.decide.skim import at, place_features
from csc_core.chinese.evidence.evidence import Evidence
from csc_core.chinese.network.building import padded_ids
from csc_core.chinese.propose.batch import Batch
from csc_core.chinese.propose.candidates import Features, join_features
from csc_core.chinese.propose.proposers import PROPOSERS
from csc_core.chinese.tables.error_model import ErrorModel
from csc_core.chinese.tables.ngrams import Floats, NGrams
from csc_core.chinese.text.edit import Edit
from csc_core.chinese.text.symbols import FIRST_HAN
from csc_core.training.chinese.classifier import fit_classifier
from csc_core.training.chinese.gathering import Gatherer
from csc_core.training.chinese.labelled import Case, Labelled
from csc_core.training.chinese.noise import ErrorGenerator

LOST_VERIFYING, LOST_REREADING = 0.005, 0.003  # the shares that the later gates may cost
PLANTED_SENTENCES = 4000
_LEAST_FINDINGS = 30
_PLANTED_WEIGHT = 0.25  # stands for the confidence that the model would have in mending one
_RIGHT_PLACES_KEPT = 0.3


class _Sentence(NamedTuple):
    text: str
    mends: dict[Edit, float]  # each with the model's confidence in it
    errors: ErrorModel
    held_out: bool


class _Sample(NamedTuple):
    """Some places of some sentences."""

    features: Features
    states: dict[int, Tensor]  # by depth
    wrong: NDArray[np.bool_]
    weights: Floats  # 0 for a place that is not to be learnt from
    finding: NDArray[np.int64]  # the number of the held-out finding whose start it is near, or -1


def _sentences(cases: Sequence[Case], verdict: Classifier) -> Iterator[_Sentence]:
    """Those with errors. Half of those with real ones are held out, for the thresholds."""
    real = not all(document.planted for document, _other in cases)
    for document, evidence in cases:
        confidences = verdict.probabilities(evidence.features).tolist()
        found = {e.apply(s): c for (s, e), c in zip(evidence.edits, confidences, strict=True)}
        for i, (text, mends) in enumerate(document.mends.items()):
            if mends:
                rated = {mend: found.get(mend.apply(text), 0.05) for mend in mends}
                held_out = document.planted != real and i % 2 == 0
                yield _Sentence(text, rated, document.errors, held_out)


def _planted(labelled: Sequence[Labelled], ngrams: NGrams) -> Iterator[_Sentence]:
    """More errors, in sentences that neither the network nor the n-grams have seen."""
    rng, errors = random.Random(0), labelled[-1].errors
    generator = ErrorGenerator(ngrams, rng, errors)
    clean = [text for d in labelled if d.planted for text, mends in d.mends.items() if not mends]
    for text in rng.sample(clean, min(PLANTED_SENTENCES, len(clean))):
        written, mends = generator.corrupt(text, 1 + len(text) // 30)
        yield _Sentence(written, dict.fromkeys(mends, _PLANTED_WEIGHT), errors, False)


@torch.no_grad()
def _sample(gatherer: Gatherer, batch: Sequence[_Sentence], normal: float, first: int) -> _Sample:
    """The findings are numbered from `first`."""
    ids = padded_ids([sentence.text for sentence in batch])
    han = ids.numpy() >= FIRST_HAN
    wrong, finding = np.zeros_like(han), np.full(han.shape, -1)
    weights = (np.random.default_rng(first).random(han.shape) < _RIGHT_PLACES_KEPT).astype("f")
    for row, sentence in enumerate(batch):
        for mend, confidence in sentence.mends.items():
            start, end = mend.start + 1, max(mend.end, mend.start + 1) + 1
            wrong[row, start:end], weights[row, start - 1 : end + 1] = True, 0
            weights[row, start:end] = 10 * confidence / (end - start)
            if sentence.held_out and confidence >= normal:
                finding[row, start - 1 : start + 2], first = first, first + 1
        weights[row] *= not sentence.held_out
    places, states = han & ((weights > 0) | (finding >= 0)), {}

    network = gatherer.reader.network
    depths = network.encoder.skimming

    def record(depth: int, layer: Tensor, live: Tensor) -> Tensor:
        if depth in depths:
            states[depth] = network.summary(
                depth, layer[torch.from_numpy(places).to(live)[live]]
            ).to("cpu", torch.float16)
        return live & (depth < max(depths))

    if max(depths):
        network.encode(ids.to(gatherer.reader.device), record)
    read = Batch([sentence.text for sentence in batch], {}, gatherer.ngrams, batch[0].errors)
    features = place_features(read, {proposer: proposer(read) for proposer in PROPOSERS})
    return _Sample(at(features, places), states, wrong[places], weights[places], finding[places])


def _samples(gatherer: Gatherer, sentences: Sequence[_Sentence], normal: float) -> _Sample:
    groups: dict[ErrorModel, dict[str, _Sentence]] = defaultdict(dict)
    for sentence in sentences:
        if not sentence.held_out or max(sentence.mends.values()) >= normal:
            groups[sentence.errors][sentence.text] = sentence
    batches = [
        [g[s] for s in batch] for g in groups.values() for batch in gatherer.reader.batches(list(g))
    ]
    parts = [
        _sample(gatherer, batch, normal, first=i << 16)
        for i, batch in enumerate(tqdm(batches, _("probing"), mininterval=5))
    ]
    features, states, *rest = zip(*parts, strict=True)
    joined = {depth: torch.cat([part[depth] for part in states]) for depth in states[0]}
    return _Sample(join_features(features), joined, *map(np.concatenate, rest))


def _fit_probe(sample: _Sample, depth: int, missed: float) -> tuple[Classifier, float]:
    learnt, held_out = sample.weights > 0, sample.finding >= 0
    states = sample.states.get(depth)
    probe = fit_classifier(
        at(sample.features, learnt),
        sample.wrong[learnt],
        sample.weights[learnt],
        states=None if states is None else states[torch.from_numpy(learnt)],
        hidden=(64,),
        members=1,
        epochs=14,
        dropout=0.3,
        decay=1.0 if depth else 0.1,
    )
    scores = probe.logits(
        at(sample.features, held_out),
        None if states is None else states[torch.from_numpy(held_out)],
    )
    numbers, finding = np.unique(sample.finding[held_out], return_inverse=True)
    best = np.full(len(numbers), -np.inf)
    np.maximum.at(best, finding, scores)
    return probe, float(1 / (1 + np.exp(-np.quantile(best, missed))))


def with_skimming(decision: Decision, gatherer: Gatherer, cases: Sequence[Case]) -> Decision:
    """Add the probes, and the thresholds of the gates."""
    classifiers, thresholds = dict(decision.classifiers), dict(decision.thresholds)
    verdict, normal = classifiers["verdict"], thresholds["normal"]
    real = [case for case in cases if not case[0].planted] or cases
    right = Evidence.join(
        evidence[document.are_right(evidence.edits)] for document, evidence in real
    )
    found = right[verdict.probabilities(right.features) >= normal] if right.edits else right
    if len(found.edits) < _LEAST_FINDINGS:  # nothing says what may be skipped, so all is read
        classifiers.pop("reread", None)
        return Decision(classifiers, thresholds)
    thresholds["skim"] = thresholds["verify"]
    if "reread" in classifiers:
        for gate, name, lost in (
            ("skim", "screen", LOST_VERIFYING),
            ("reread", "reread", LOST_REREADING),
        ):
            thresholds[gate] = float(
                np.quantile(classifiers[name].probabilities(found.features), lost)
            )
    sentences = [
        *_sentences(cases, verdict),
        *_planted([d for d, _other in cases], gatherer.ngrams),
    ]
    sample = _samples(gatherer, sentences, normal)
    for depth, missed in gatherer.reader.network.encoder.skimming.items():
        name = f"probe{depth}"
        classifiers[name], thresholds[name] = _fit_probe(sample, depth, missed)
    return Decision(classifiers, thresholds)
