"""Fit a model's decision and thresholds."""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from csc_core.chinese.decide.decision import Classifier, Decision, Gate, Gates
from csc_core.chinese.evidence.document import DocumentEvidence
from csc_core.chinese.pipeline import Evidence, Examiner
from csc_core.chinese.store.folders import load_examiner
from csc_core.chinese.tables.error_model import ErrorModel, error_model
from csc_core.chinese.tables.ngrams import NGrams, shipped_counts
from csc_core.chinese.text.edit import Scored, apply_edits, choose
from csc_core.chinese.text.symbols import HAN_CHARACTER
from csc_core.corpora.chinese import files_in, read_paragraphs
from csc_core.corpora.scores import SentenceScores, sentence_scores
from csc_core.training.chinese.classifier import fit_classifier
from csc_core.training.chinese.labelled import (
    DENSE,
    MOVED,
    NATURAL,
    Case,
    Labelled,
    clean_document,
    moved_document,
    planted_documents,
    real_documents,
)
from csc_core.training.chinese.noise import ErrorGenerator
from csc_core.training.chinese.real_errors import learn_error_model
from csc_core.training.chinese.skim import with_skimming

FOLDS = 8
VERIFY = 0.03  # the screen's probability from which an edit is verified
HABIT_WEIGHT = 0.2  # real writers repeat an error far less often than we plant that
GUIDE = "guide"
HAN_PER_FLAG = {"normal": 2500, "low": 6000}  # on the guide; the goal of 2,000 with a margin
WEIGHTS = dict.fromkeys(NATURAL, 1.0) | {MOVED: 0.4}


def documents(data: Path, planted: int) -> list[Labelled]:
    rng = random.Random(0)
    generator = ErrorGenerator(NGrams([shipped_counts()]), rng, error_model())
    found = [document for path in files_in([data / "train"]) for document in real_documents(path)]
    for path in files_in([data / "text"]):
        found += planted_documents(path, planted, generator, rng)
    for path in files_in([data / "documents" / GUIDE]):
        found.append(clean_document(GUIDE, read_paragraphs(path)))
    found += [moved_document(path, generator) for path in files_in([data / "text"])]
    return [replace(document, fold=i % FOLDS) for i, document in enumerate(found)]


def error_models(labelled: Sequence[Labelled]) -> list[ErrorModel]:
    """By fold, so that no document meets an error model that was learnt from its own errors."""
    return [
        learn_error_model(
            pair
            for document in labelled
            for pair in document.pairs
            if document.fold != fold and not pair.is_development
        )
        for fold in range(FOLDS)
    ]


def propose(examiner: Examiner, labelled: Sequence[Labelled]) -> Iterator[Case]:
    """The first pass."""
    errors = error_models(labelled)
    for document in tqdm(labelled, "proposing", mininterval=5):
        sentences = list(document.mends)
        hints = DocumentEvidence(sentences, examiner.ngrams).hints()
        parts = [
            examiner.propose(batch, hints, errors[document.fold])
            for batch in examiner.batches(sentences)
        ]
        yield document, Evidence.join(parts)


def verify(examiner: Examiner, cases: Sequence[Case], screen: Classifier) -> Iterator[Case]:
    for document, proposed in tqdm(cases, "verifying", mininterval=5):
        evidence = examiner.verify(proposed, Gates(Gate(screen, VERIFY)))
        if evidence.edits:
            whole = DocumentEvidence(list(document.mends), examiner.ngrams)
            yield document, evidence.plus(whole.features(evidence.edits))


def training_set(cases: Sequence[Case]) -> tuple[Evidence, NDArray[np.bool_], NDArray[np.float64]]:
    """The edits outside the development sentences, whether each is right, and its weight."""
    parts, labels, weights = [], [], []
    for document, evidence in cases:
        part = evidence[np.array([s not in document.development for s, _ in evidence.edits], bool)]
        right = np.array([document.is_right(*edit) for edit in part.edits], bool)
        weight = np.full(len(right), WEIGHTS.get(document.source, 0.6))
        if not document.pairs and "old_term_2" in part.features:
            right &= ~part.features["reduplicates"].astype(bool)  # good Chinese, planted or not
            weight[right & (part.features["old_term_2"].astype(float) > 0.3)] *= HABIT_WEIGHT
        parts.append(part)
        labels.append(right)
        weights.append(weight)
    return Evidence.join(parts), np.concatenate(labels), np.concatenate(weights)


def fit_screen(cases: Sequence[Case]) -> Classifier:
    evidence, right, weights = training_set(cases)
    return fit_classifier(evidence.features, right, weights, hidden=(48,), members=1, epochs=8)


def fit_verdict(cases: Sequence[Case], without: Collection[str] = ()) -> Classifier:
    evidence, right, weights = training_set(cases)
    features = {name: values for name, values in evidence.features.items() if name not in without}
    return fit_classifier(
        features, right, weights, hidden=(64, 32), members=8, epochs=14, dropout=0.15, decay=1.0
    )


def fit_reread(cases: Sequence[Case]) -> Classifier:
    """A verdict on what is known before the mended text is read and the document consulted."""
    later = re.compile("mended_|(old|new)_(uses|term)_")
    return fit_verdict(cases, list(filter(later.match, cases[0][1].features)))


class Development:
    """A verdict's results on the development sentences, at any threshold."""

    def __init__(
        self, labelled: Sequence[Labelled], cases: Sequence[Case], verdict: Classifier
    ) -> None:
        self._labelled = labelled
        self.scored: dict[tuple[int, str], list[Scored]] = defaultdict(list)
        for document, evidence in cases:
            confidences = verdict.probabilities(evidence.features).tolist()
            for (sentence, edit), confidence in zip(evidence.edits, confidences, strict=True):
                self.scored[id(document), sentence].append(Scored(confidence, edit))

    def results(
        self, sources: Collection[str], threshold: float
    ) -> Iterator[tuple[Labelled, str, list[Scored]]]:
        for document in self._labelled:
            if document.source in sources:
                for sentence in sorted(document.development):
                    yield document, sentence, choose(self.scored[id(document), sentence], threshold)

    def scores(self, sources: Collection[str], threshold: float) -> SentenceScores:
        return sentence_scores(
            (
                sentence,
                apply_edits(sentence, document.mends[sentence]),
                apply_edits(sentence, (c.edit for c in chosen)),
            )
            for document, sentence, chosen in self.results(sources, threshold)
        )

    def han_per_flag(self, threshold: float) -> float:
        results = list(self.results([GUIDE], threshold))
        han = sum(len(HAN_CHARACTER.findall(sentence)) for _, sentence, _ in results)
        return han / max(sum(len(chosen) for *_, chosen in results), 1)

    def thresholds(self) -> dict[str, float]:
        """`high` has the best F1; the others are the lowest that are quiet enough on the guide."""
        steps = [step / 100 for step in range(15, 100)]
        f1 = np.convolve([self.scores(DENSE, step).f1 for step in steps], np.ones(9), "same")
        found = {"verify": VERIFY, "high": steps[int(f1.argmax())]}
        for name, quiet in HAN_PER_FLAG.items():
            enough = (
                step for step in steps if step > found["high"] and self.han_per_flag(step) >= quiet
            )
            found[name] = next(enough, steps[-1])
        return found

    def as_quiet_as(self, other: "Development", threshold: float) -> float:
        """The lowest threshold with no more false alarms than `other` has at `threshold`."""
        alarms = other.scores(NATURAL, threshold).false_positive_rate
        quiet = other.han_per_flag(threshold)
        for step in range(round(100 * threshold), 1, -1):
            lower = (step - 1) / 100
            if (
                self.scores(NATURAL, lower).false_positive_rate > alarms
                or self.han_per_flag(lower) < quiet
            ):
                break
        return step / 100


def skim(
    examiner: Examiner, labelled: Sequence[Labelled], errors: Sequence[ErrorModel], gates: Gates
) -> Iterator[Case]:
    """The development sentences that set the thresholds, as a skimming model sees them."""
    for document in tqdm([d for d in labelled if d.source in (*NATURAL, GUIDE)], "skimming"):
        whole = DocumentEvidence(list(document.mends), examiner.ngrams)
        hints = whole.hints()
        for batch in examiner.batches(sorted(document.development)):
            for evidence in examiner.examine(batch, hints, errors[document.fold], gates):
                yield document, evidence.plus(whole.features(evidence.edits))


def decide(
    examiner: Examiner,
    labelled: Sequence[Labelled],
    cases: Sequence[Case],
    screen: Classifier,
    verdict: Classifier,
) -> Decision:
    """Set the thresholds and fit the gates. Skimming drops false alarms too, which leaves room."""
    full = Development(labelled, cases, verdict)
    decision = Decision({"screen": screen, "verdict": verdict}, full.thresholds())
    reread = fit_reread(cases) if examiner.verifies else None
    errors = error_models(labelled)
    decision = with_skimming(decision, reread, examiner, cases, errors)
    skimmed = list(skim(examiner, labelled, errors, decision.gates(skim=True)))
    quick, thresholds = Development(labelled, skimmed, verdict), decision.thresholds
    thresholds |= {name: quick.as_quiet_as(full, thresholds[name]) for name in HAN_PER_FLAG}
    return decision


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a model folder that has its network")
    parser.add_argument(
        "data", type=Path, help="the folder that holds text/, train/ and documents/"
    )
    parser.add_argument("--planted", type=int, default=30_000, help="characters from each text")
    args = parser.parse_args()
    examiner, labelled = load_examiner(args.folder, "auto"), documents(args.data, args.planted)
    proposed = list(propose(examiner, labelled))
    screen = fit_screen(proposed)
    cases = list(verify(examiner, proposed, screen))
    decide(examiner, labelled, cases, screen, fit_verdict(cases)).save(args.folder)


if __name__ == "__main__":
    main()
