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

from csc_core.chinese.decide.decision import Classifier, Decision
from csc_core.chinese.decide.skim import at
from csc_core.chinese.network.building import padded_ids
from csc_core.chinese.pipeline import Evidence, Examiner
from csc_core.chinese.propose.candidates import Features, join_features
from csc_core.chinese.tables.error_model import ErrorModel, error_model
from csc_core.chinese.tables.ngrams import Floats
from csc_core.chinese.text.edit import Edit
from csc_core.chinese.text.symbols import FIRST_HAN
from csc_core.training.chinese.classifier import fit_classifier
from csc_core.training.chinese.labelled import NATURAL, Case, Labelled
from csc_core.training.chinese.noise import ErrorGenerator

# By depth, the share of a model's right findings at `normal` that a probe may miss. Most of those
# are read all the same, beside another suspect.
MISSED = {"bert": {0: 0.06, 3: 0.015, 6: 0.006, 8: 0.006}, "lstm": {0: 0.04}}
LOST_VERIFYING, LOST_REREADING = 0.005, 0.003  # the shares that the later gates may cost
PLANTED_SENTENCES = 4000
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


def _sentences(
    cases: Sequence[Case], error_models: Sequence[ErrorModel], verdict: Classifier
) -> Iterator[_Sentence]:
    """Those with errors. Over half of those with natural ones are held out, for the thresholds."""
    for document, evidence in cases:
        confidences = verdict.probabilities(evidence.features).tolist()
        found = {e.apply(s): c for (s, e), c in zip(evidence.edits, confidences, strict=True)}
        for i, (text, mends) in enumerate(document.mends.items()):
            if mends:
                rated = {mend: found.get(mend.apply(text), 0.05) for mend in mends}
                held_out = document.source in NATURAL and (
                    i % 2 == 0 or text in document.development
                )
                yield _Sentence(text, rated, error_models[document.fold], held_out)


def _planted(
    labelled: Sequence[Labelled], examiner: Examiner, errors: ErrorModel
) -> Iterator[_Sentence]:
    """More errors, in sentences that neither the network nor the n-grams have seen."""
    rng = random.Random(0)
    generator = ErrorGenerator(examiner.ngrams, rng, error_model())
    unseen = (d for d in labelled if not d.pairs and not d.development)
    clean = [text for document in unseen for text, mends in document.mends.items() if not mends]
    for text in rng.sample(clean, min(PLANTED_SENTENCES, len(clean))):
        written, mends = generator.corrupt(text, 1 + len(text) // 30)
        yield _Sentence(written, dict.fromkeys(mends, _PLANTED_WEIGHT), errors, False)


@torch.no_grad()
def _sample(examiner: Examiner, batch: Sequence[_Sentence], normal: float, first: int) -> _Sample:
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

    depths = MISSED[examiner.network.config.encoder]

    def record(depth: int, layer: Tensor, live: Tensor) -> Tensor:
        if depth in depths:
            states[depth] = layer[torch.from_numpy(places).to(live)[live]].to("cpu", torch.float16)
        return live & (depth < max(depths))

    if max(depths):
        examiner.network.encode(ids.to(examiner.device), record)
    features = examiner.place_features(ids.numpy(), batch[0].errors)
    return _Sample(at(features, places), states, wrong[places], weights[places], finding[places])


def _samples(examiner: Examiner, sentences: Sequence[_Sentence], normal: float) -> _Sample:
    groups: dict[ErrorModel, dict[str, _Sentence]] = defaultdict(dict)
    for sentence in sentences:
        if not sentence.held_out or max(sentence.mends.values()) >= normal:
            groups[sentence.errors][sentence.text] = sentence
    batches = [
        [g[s] for s in batch] for g in groups.values() for batch in examiner.batches(list(g))
    ]
    parts = [
        _sample(examiner, batch, normal, first=i << 16)
        for i, batch in enumerate(tqdm(batches, "probing", mininterval=5))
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


def with_skimming(
    decision: Decision,
    reread: Classifier | None,
    examiner: Examiner,
    cases: Sequence[Case],
    error_models: Sequence[ErrorModel],
) -> Decision:
    """Add the gates. `reread` is a verdict without the mended text or the document."""
    classifiers, thresholds = dict(decision.classifiers), dict(decision.thresholds)
    verdict, normal = classifiers["verdict"], thresholds["normal"]
    right = Evidence.join(
        [
            evidence[np.array([document.is_right(*edit) for edit in evidence.edits], bool)]
            for document, evidence in cases
            if document.source in NATURAL
        ]
    )
    found = right[verdict.probabilities(right.features) >= normal].features
    thresholds["skim"] = thresholds["verify"]
    if reread:
        screen, classifiers["reread"] = classifiers["screen"], reread
        thresholds["skim"] = float(np.quantile(screen.probabilities(found), LOST_VERIFYING))
        thresholds["reread"] = float(np.quantile(reread.probabilities(found), LOST_REREADING))
    sentences = [
        *_sentences(cases, error_models, verdict),
        *_planted([document for document, _ in cases], examiner, error_models[0]),
    ]
    sample = _samples(examiner, sentences, normal)
    for depth, missed in MISSED[examiner.network.config.encoder].items():
        name = f"probe{depth}"
        classifiers[name], thresholds[name] = _fit_probe(sample, depth, missed)
    return Decision(classifiers, thresholds)
