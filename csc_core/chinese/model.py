"""A loaded model: it runs the pipeline in batches, and remembers the sentences that it has read."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch

from csc_core.chinese import pipeline
from csc_core.chinese.decide.decision import Decision, Gates, matrix
from csc_core.chinese.evidence.document import DocumentEvidence
from csc_core.chinese.evidence.evidence import Evidence
from csc_core.chinese.network.lanes import Lanes
from csc_core.chinese.network.reader import Reader
from csc_core.chinese.propose.batch import Batch
from csc_core.chinese.tables.error_model import ErrorModel
from csc_core.chinese.tables.ngrams import Floats, NGrams
from csc_core.chinese.text.edit import Edit, Hints, Scored
from csc_core.errors import CscError
from csc_core.finding import Progress

CACHED_SENTENCES = 20_000  # beyond those of the longest document so far; about 10 MB
_LEAST_BATCH_TOKENS = 100

_Key = tuple[str, tuple[Edit, ...], bool]  # a sentence, its hints, and whether it was skimmed


class _Suspect(NamedTuple):
    edit: Edit
    evidence: Floats  # a value for each of the model's `_names`


class Model:
    def __init__(
        self, name: str, reader: Reader, ngrams: NGrams, errors: ErrorModel, decision: Decision
    ) -> None:
        self.name, self.device, self.thresholds = name, reader.device.type, decision.thresholds
        self.reader, self.ngrams, self.errors, self.decision = reader, ngrams, errors, decision
        self._gates = {skim: decision.gates(skim=skim) for skim in (False, True)}
        self._names: list[str] = []
        self._cache: OrderedDict[_Key, tuple[_Suspect, ...]] = OrderedDict()
        self._longest = 0
        self._lock = threading.Lock()

    def score(
        self, sentences: Sequence[str], progress: Progress | None = None, *, skim: bool = False
    ) -> dict[str, list[Scored]]:
        """Score the sentences of one document, in Simplified symbols. Clean ones are left out.

        With `skim`, places that look right at first sight are not read to the end.
        """
        distinct = list(dict.fromkeys(sentences))
        document = DocumentEvidence(distinct, self.ngrams)
        with self._lock:
            suspects = self._suspects(distinct, document.hints(), skim, progress)
        scored = defaultdict(list)
        if suspects:
            edits = [(sentence, suspect.edit) for sentence, suspect in suspects]
            columns = np.stack([suspect.evidence for _, suspect in suspects], 1)
            evidence = Evidence(edits, dict(zip(self._names, columns, strict=True)))
            confidences = pipeline.decide(evidence, document, self.decision.classifiers["verdict"])
            for (sentence, edit), confidence in zip(edits, confidences.tolist(), strict=True):
                scored[sentence].append(Scored(confidence, edit))
        return scored

    def _suspects(
        self, sentences: list[str], hints: Hints, skim: bool, progress: Progress | None
    ) -> list[tuple[str, _Suspect]]:
        keys = {sentence: (sentence, hints.get(sentence, ()), skim) for sentence in sentences}
        unread = [sentence for sentence, key in keys.items() if key not in self._cache]
        done, total, counting = 0, sum(map(len, unread)), threading.Lock()

        def read(batch: list[str]) -> None:
            nonlocal done
            found: dict[str, list[_Suspect]] = defaultdict(list)
            evidence = Evidence.join(self._examine(batch, hints, self._gates[skim]))
            if evidence.edits:
                self._names = names = list(evidence.features)
                rows = matrix(evidence.features, names)
                for (sentence, edit), row in zip(evidence.edits, rows, strict=True):
                    found[sentence].append(_Suspect(edit, row.copy()))
            self._cache.update({keys[sentence]: tuple(found[sentence]) for sentence in batch})
            with counting:
                done += sum(map(len, batch))

        if unread:
            # The largest go first, so that the lanes finish together.
            batches = sorted(self.reader.batches(unread), key=lambda b: -sum(map(len, b)))
            lanes = Lanes(lambda: progress(done, total) if progress else None)
            with self.reader.pausing(lanes.pause):
                lanes.run([partial(read, b) for b in batches], parallel=self.device == "cpu")
        for key in keys.values():
            self._cache.move_to_end(key)
        self._longest = max(self._longest, len(keys))
        while len(self._cache) > CACHED_SENTENCES + self._longest:
            self._cache.popitem(last=False)
        return [
            (sentence, suspect) for sentence, key in keys.items() for suspect in self._cache[key]
        ]

    def _examine(self, sentences: list[str], hints: Hints, gates: Gates) -> Iterator[Evidence]:
        """Where the GPU runs out of memory, this batch and all later ones shrink."""
        try:
            batch = Batch(sentences, hints, self.ngrams, self.errors)
            proposed = pipeline.propose(self.reader, batch, gates.probes)
            yield pipeline.verify(self.reader, proposed, gates)
            return
        except torch.OutOfMemoryError:
            if self.reader.batch_tokens < _LEAST_BATCH_TOKENS:
                raise CscError("the GPU is out of memory; set the device to cpu") from None
        # Outside the handler, whose traceback holds on to the tensors.
        self.reader.batch_tokens //= 2
        for part in self.reader.batches(sentences):
            yield from self._examine(part, hints, gates)
