"""Propose edits to sentences and gather the evidence on each. Nothing here knows the document."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import compress

import numpy as np
import torch
from numpy.typing import NDArray

from csc_core.chinese.decide.decision import Gate, Gates
from csc_core.chinese.decide.skim import Skim, place_features
from csc_core.chinese.evidence.network import NetworkEvidence
from csc_core.chinese.evidence.wording import text_features
from csc_core.chinese.network.building import batches, padded_ids
from csc_core.chinese.network.pointer import PointerNetwork
from csc_core.chinese.propose.candidates import Candidates, Features, join_features
from csc_core.chinese.propose.counts import NGramProposer
from csc_core.chinese.propose.idioms import IdiomProposer
from csc_core.chinese.tables.error_model import ErrorModel
from csc_core.chinese.tables.ngrams import NGrams
from csc_core.chinese.text.edit import Edit, Hints
from csc_core.chinese.text.symbols import Ids
from csc_core.errors import CscError

# On the CPU, larger batches are no faster, and more is lost when a check is abandoned.
_BATCH_TOKENS = {("bert", "cpu"): 1200, ("lstm", "cpu"): 3000}
_GPU_BATCH_TOKENS = 8000
_LEAST_BATCH_TOKENS = 100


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
        features = join_features([part.features for part in parts])
        return Evidence([edit for part in parts for edit in part.edits], features)


def _screened(evidence: Evidence, gate: Gate) -> Evidence:
    """The edits that pass, and the document's hints."""
    return evidence[
        (gate.margins(evidence.features) >= 0) | evidence.features["hinted"].astype(bool)
    ]


class Examiner:
    def __init__(self, network: PointerNetwork, ngrams: NGrams) -> None:
        self.network, self.device = network, network.gate.weight.device.type
        tokens = _BATCH_TOKENS.get((network.config.encoder, self.device), _GPU_BATCH_TOKENS)
        self._evidence = NetworkEvidence(network, tokens)
        # The LSTM, asked again, adds 0.1 to the development F1 and a third to the time.
        self.verifies = network.config.encoder == "bert"
        self._idioms = IdiomProposer()
        self._proposer, self.ngrams = cache(partial(NGramProposer, ngrams)), ngrams

    def batches(self, sentences: Sequence[str]) -> Iterator[list[str]]:
        for batch in batches(sentences, self._evidence.batch_tokens):
            yield [sentences[i] for i in batch]

    @contextmanager
    def pausing(self, pause: Callable[[], None]) -> Iterator[None]:
        """Call `pause` before each of BERT's layers, so that it can end a batch by raising."""
        with ExitStack() as hooks:
            for layer in getattr(self.network.encoder, "layers", ()):
                hooks.enter_context(layer.register_forward_pre_hook(lambda *_: pause()))
            yield

    def place_features(self, ids: Ids, errors: ErrorModel) -> Features:
        proposed = self._proposer(errors).propose(ids), self._idioms.propose(ids)
        return place_features(ids, *proposed, self.ngrams, errors)

    def examine(
        self, batch: Sequence[str], hints: Hints, errors: ErrorModel, gates: Gates
    ) -> Iterator[Evidence]:
        """Both passes. Where the GPU runs out of memory, this batch and all later ones shrink."""
        try:
            evidence = self.verify(self.propose(batch, hints, errors, gates.probes), gates)
        except torch.OutOfMemoryError:
            if self._evidence.batch_tokens < _LEAST_BATCH_TOKENS:
                raise CscError("the GPU is out of memory; set the device to cpu") from None
        else:
            if evidence.edits:
                yield evidence
            return
        # Outside the handler, whose traceback holds on to the tensors.
        self._evidence.batch_tokens //= 2
        for part in self.batches(batch):
            yield from self.examine(part, hints, errors, gates)

    def propose(
        self,
        batch: Sequence[str],
        hints: Hints,
        errors: ErrorModel,
        probes: Mapping[int, Gate] | None = None,
    ) -> Evidence:
        """The first pass, with `hints` among the edits. With `probes`, it skims."""
        ids, skim = padded_ids(batch).numpy(), None
        hinted = Candidates.of_edits(
            (row, edit) for row, s in enumerate(batch) for edit in hints.get(s, ())
        )
        proposed = self._proposer(errors).propose(ids), self._idioms.propose(ids)
        others = Candidates.join([hinted, *proposed])
        if probes:
            skim = Skim(probes, ids, place_features(ids, *proposed, self.ngrams, errors), hinted)
            batch, ids = list(compress(batch, skim.rows)), ids[skim.rows]
            others = others.in_rows(skim.rows)
            if not batch:
                return Evidence([], {})
        candidates, features = self._evidence.propose(batch, ids, others, skim)
        features |= text_features(candidates, ids, self.ngrams, errors)
        edits = [
            (batch[row], edit)
            for row, edit in zip(candidates.rows.tolist(), candidates.edits(), strict=True)
        ]
        features["hinted"] = np.array([edit in hints.get(s, ()) for s, edit in edits], bool)
        return Evidence(edits, features)

    def verify(self, evidence: Evidence, gates: Gates) -> Evidence:
        """Screen the edits. The second pass then costs up to two short sentences for each."""
        if not evidence.edits:
            return evidence
        evidence = _screened(evidence, gates.verify)
        if not self.verifies:
            return evidence
        evidence = evidence.plus(self._evidence.hide(evidence.edits))
        if gates.reread:
            evidence = _screened(evidence, gates.reread)
        return evidence.plus(self._evidence.reread(evidence.edits))
