"""A loaded model: it runs the pipeline in batches, and remembers the sentences that it has read."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import torch

from csc_core.catalogue import _
from csc_core.chinese import pipeline
from csc_core.chinese.decide.decision import Decision, Gates, matrix
from csc_core.chinese.evidence.document import DocumentEvidence
from csc_core.chinese.evidence.evidence import Evidence
from csc_core.chinese.network.lanes import Lanes
from csc_core.chinese.network.reader import Reader
from csc_core.chinese.propose.batch import Batch
from csc_core.chinese.suspects import Reading, Store, Suspect, load_suspects, store_suspects
from csc_core.chinese.tables.error_model import ErrorModel
from csc_core.chinese.tables.ngrams import NGrams
from csc_core.chinese.text.edit import Hints, Scored
from csc_core.errors import CscError
from csc_core.finding import Progress

CACHED_SENTENCES = 20_000  # beyond those of the longest document so far; about 10 MB
_LEAST_BATCH_TOKENS = 100


class Model:
    def __init__(
        self, name: str, reader: Reader, ngrams: NGrams, errors: ErrorModel, decision: Decision
    ) -> None:
        self.name, self.device, self.thresholds = name, reader.device.type, decision.thresholds
        self.reader, self.ngrams, self.errors, self.decision = reader, ngrams, errors, decision
        self._gates = {skim: decision.gates(skim=skim) for skim in (False, True)}
        self._names: list[str] = []
        self._cache: OrderedDict[Reading, tuple[Suspect, ...]] = OrderedDict()
        self._longest = 0
        self._lock = threading.Lock()

    def score(
        self, sentences: Sequence[str], progress: Progress | None = None, *, skim: bool = False
    ) -> dict[str, list[Scored]]:
        """Score the sentences of one document, in Simplified symbols. Clean ones are left out.

        With `skim`, places that look right at first sight are not read to the end.
        """
        return self.score_many([sentences], progress, skim=skim)[0]

    def score_many(
        self,
        documents: Sequence[Sequence[str]],
        progress: Progress | None = None,
        *,
        skim: bool = False,
        cache: Store | None = None,
        on_disk: Container[int] = (),
    ) -> list[dict[str, list[Scored]]]:
        """Score each document as `score` would, but read their sentences in shared batches.

        `cache` is asked first, and keeps the sentences of those whose numbers are `on_disk`.
        """
        distinct = [list(dict.fromkeys(sentences)) for sentences in documents]
        contexts = [DocumentEvidence(sentences, self.ngrams) for sentences in distinct]
        readings = [
            [Reading(sentence, hints.get(sentence, ()), skim) for sentence in sentences]
            for sentences, hints in zip(distinct, (c.hints() for c in contexts), strict=True)
        ]
        wanted = dict.fromkeys(reading for own in readings for reading in own)
        to_keep = {r for number, own in enumerate(readings) if number in on_disk for r in own}
        with self._lock:
            if cache:
                asked = (r for r in wanted if r in to_keep or r not in self._cache)
                stored, names = load_suspects(cache, asked)
                self._cache.update(stored)
                self._names = self._names or names
                to_keep.difference_update(stored)
            try:
                self._read([r for r in wanted if r not in self._cache], skim, progress)
            finally:  # a check that was given up is resumed by the next
                if cache:
                    read = {r: self._cache[r] for r in to_keep if r in self._cache}
                    store_suspects(cache, read, self._names)
            suspects = [[(r.sentence, s) for r in own for s in self._cache[r]] for own in readings]
            self._forget_all_but(wanted)
        return list(map(self._decide, suspects, contexts))

    def _decide(
        self, suspects: list[tuple[str, Suspect]], document: DocumentEvidence
    ) -> dict[str, list[Scored]]:
        scored = defaultdict(list)
        if suspects:
            edits = [(sentence, suspect.edit) for sentence, suspect in suspects]
            columns = np.stack([suspect.evidence for _sentence, suspect in suspects], 1)
            evidence = Evidence(edits, dict(zip(self._names, columns, strict=True)))
            confidences = pipeline.decide(evidence, document, self.decision.classifiers["verdict"])
            for (sentence, edit), confidence in zip(edits, confidences.tolist(), strict=True):
                scored[sentence].append(Scored(confidence, edit))
        return scored

    def _read(self, unread: list[Reading], skim: bool, progress: Progress | None) -> None:
        done, total, counting = 0, sum(len(r.sentence) for r in unread), threading.Lock()

        def read(batch: list[str], hints: Hints) -> None:
            nonlocal done
            found: dict[str, list[Suspect]] = defaultdict(list)
            evidence = Evidence.join(self._examine(batch, hints, self._gates[skim]))
            if evidence.edits:
                self._names = names = list(evidence.features)
                rows = matrix(evidence.features, names)
                for (sentence, edit), row in zip(evidence.edits, rows, strict=True):
                    found[sentence].append(Suspect(edit, row.copy()))
            self._cache.update({Reading(s, hints.get(s, ()), skim): tuple(found[s]) for s in batch})
            with counting:
                done += sum(map(len, batch))

        tasks = []
        for group in _without_repeats(unread):
            hints = {sentence: edits for sentence, edits in group.items() if edits}
            tasks += [(batch, hints) for batch in self.reader.batches(list(group))]
        if tasks:
            tasks.sort(key=lambda task: -sum(map(len, task[0])))  # so the lanes finish together
            lanes = Lanes(lambda: progress(done, total) if progress else None)
            with self.reader.pausing(lanes.pause):
                lanes.run([partial(read, *task) for task in tasks], parallel=self.device == "cpu")

    def _forget_all_but(self, readings: Collection[Reading]) -> None:
        """Keep these, and as many of the latest others as there is room for."""
        for reading in readings:
            self._cache.move_to_end(reading)
        self._longest = max(self._longest, len(readings))
        while len(self._cache) > CACHED_SENTENCES + self._longest:
            self._cache.popitem(last=False)

    def _examine(self, sentences: list[str], hints: Hints, gates: Gates) -> Iterator[Evidence]:
        """Where the GPU runs out of memory, this batch and all later ones shrink."""
        try:
            batch = Batch(sentences, hints, self.ngrams, self.errors)
            proposed = pipeline.propose(self.reader, batch, gates.probes)
            yield pipeline.verify(self.reader, proposed, gates)
            return
        except torch.OutOfMemoryError:
            if self.reader.batch_tokens < _LEAST_BATCH_TOKENS:
                raise CscError(_("the GPU is out of memory; set the device to cpu")) from None
        # Outside the handler, whose traceback holds on to the tensors.
        self.reader.batch_tokens //= 2
        for part in self.reader.batches(sentences):
            yield from self._examine(part, hints, gates)


def _without_repeats(readings: Iterable[Reading]) -> list[Hints]:
    """Two documents may hint differently at one sentence, which a batch can hold only once."""
    groups: list[Hints] = []
    for sentence, hints, _skim in readings:
        if all(sentence in group for group in groups):
            groups.append({})
        next(group for group in groups if sentence not in group)[sentence] = hints
    return groups
