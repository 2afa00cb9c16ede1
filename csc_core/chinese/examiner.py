"""Propose edits to sentences and gather the evidence on each. Nothing here knows the document."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.candidates import Candidates, Features
from csc_core.chinese.decision import Classifier
from csc_core.chinese.edit import Edit
from csc_core.chinese.error_model import ErrorModel
from csc_core.chinese.idiom_proposals import IdiomProposer
from csc_core.chinese.network import batches, padded_ids
from csc_core.chinese.network_evidence import NetworkEvidence
from csc_core.chinese.ngram_proposals import NGramProposer
from csc_core.chinese.ngrams import NGrams
from csc_core.chinese.pointer import PointerNetwork
from csc_core.chinese.text_evidence import text_features

# On the CPU a batch is the wait before the server can turn to a newer edit.
_BATCH_TOKENS = {("bert", "cpu"): 400, ("lstm", "cpu"): 2500}
_GPU_BATCH_TOKENS = 8000


@dataclass(frozen=True, slots=True)
class Evidence:
    edits: list[tuple[str, Edit]]  # each with its sentence
    features: Features

    def __getitem__(self, kept: NDArray[np.bool_]) -> "Evidence":
        edits = [self.edits[i] for i in np.flatnonzero(kept).tolist()]
        return Evidence(edits, {name: values[kept] for name, values in self.features.items()})

    def plus(self, more: Features) -> "Evidence":
        return Evidence(self.edits, self.features | more)

    @staticmethod
    def join(parts: Sequence["Evidence"]) -> "Evidence":
        features = {
            name: np.concatenate([part.features[name] for part in parts])
            for name in parts[0].features
        }
        return Evidence([edit for part in parts for edit in part.edits], features)


def screened(evidence: Evidence, screen: Classifier, threshold: float) -> Evidence:
    """The edits worth verifying: those that the screen passes, and the document's hints."""
    passed = screen.probabilities(evidence.features) >= threshold
    return evidence[passed | evidence.features["hinted"].astype(bool)]


class Examiner:
    def __init__(self, network: PointerNetwork, ngrams: NGrams) -> None:
        self.device = network.gate.weight.device.type
        self._batch_tokens = _BATCH_TOKENS.get(
            (network.config.encoder, self.device), _GPU_BATCH_TOKENS
        )
        self._network = NetworkEvidence(network, self._batch_tokens)
        # The LSTM, asked again, adds 0.1 to the development F1 and a third to the time.
        self.verifies = network.config.encoder == "bert"
        self._idioms = IdiomProposer()
        self._proposer, self.ngrams = NGramProposer(ngrams), ngrams

    def batches(self, sentences: Sequence[str]) -> Iterator[list[str]]:
        for batch in batches(sentences, self._batch_tokens):
            yield [sentences[i] for i in batch]

    def propose(
        self, batch: Sequence[str], hints: Mapping[str, Sequence[Edit]], errors: ErrorModel
    ) -> Evidence:
        """The first pass, with `hints` among the edits."""
        ids = padded_ids(batch).numpy()
        hinted = Candidates.of_edits(
            (row, edit) for row, s in enumerate(batch) for edit in hints.get(s, ())
        )
        others = Candidates.join(
            [hinted, self._proposer.propose(ids, errors), self._idioms.propose(ids)]
        )
        candidates, features = self._network.propose(batch, ids, others)
        features |= text_features(candidates, ids, self.ngrams, errors)
        edits = [
            (batch[row], edit)
            for row, edit in zip(candidates.rows.tolist(), candidates.edits(), strict=True)
        ]
        features["hinted"] = np.array([edit in hints.get(s, ()) for s, edit in edits], bool)
        return Evidence(edits, features)

    def verify(self, evidence: Evidence) -> Evidence:
        """The second pass, which costs two short sentences for each edit."""
        return evidence.plus(self._network.verify(evidence.edits)) if self.verifies else evidence
