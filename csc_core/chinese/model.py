"""A loaded model: it gives each possible edit to a document's sentences a confidence."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from csc_core.chinese.decide.decision import Decision, Gates, matrix
from csc_core.chinese.decide.pronouns import judge_pronouns, with_pronouns
from csc_core.chinese.evidence.document import DocumentEvidence
from csc_core.chinese.network.lanes import Lanes
from csc_core.chinese.pipeline import Examiner
from csc_core.chinese.tables.error_model import error_model
from csc_core.chinese.tables.ngrams import Floats
from csc_core.chinese.text.edit import Edit, Hints, Scored
from csc_core.finding import Progress

CACHED_SENTENCES = 20_000  # beyond those of the longest document so far; about 10 MB

_Key = tuple[str, tuple[Edit, ...], bool]  # a sentence, its hints, and whether it was skimmed


class _Suspect(NamedTuple):
    edit: Edit
    evidence: Floats  # a value for each of the model's `_names`


class Model:
    def __init__(self, name: str, examiner: Examiner, decision: Decision) -> None:
        self.name, self.device, self.thresholds = name, examiner.device, decision.thresholds
        self._examiner, self._verdict = examiner, decision.classifiers["verdict"]
        self._gates = {skim: decision.gates(skim=skim) for skim in (False, True)}
        self._names: list[str] = []
        self._cache: OrderedDict[_Key, tuple[_Suspect, ...]] = OrderedDict()
        self._longest = 0
        self._lock = threading.Lock()

    def score(
        self,
        sentences: Sequence[str],
        progress: Progress | None = None,
        *,
        pronouns: bool = False,
        skim: bool = False,
    ) -> dict[str, list[Scored]]:
        """Score the sentences of one document, in Simplified symbols. Clean ones are left out.

        With `pronouns`, a model that verifies looks at every one of them. With `skim`, places that
        look right at first sight are not read to the end.
        """
        pronouns = pronouns and self._examiner.verifies
        distinct = list(dict.fromkeys(sentences))
        document = DocumentEvidence(distinct, self._examiner.ngrams)
        hints = with_pronouns(document.hints(), distinct) if pronouns else document.hints()
        with self._lock:
            suspects = self._suspects(distinct, hints, skim, progress)
        scored = defaultdict(list)
        if suspects:
            edits = [(sentence, suspect.edit) for sentence, suspect in suspects]
            columns = np.stack([suspect.evidence for _, suspect in suspects], 1)
            features = dict(zip(self._names, columns, strict=True)) | document.features(edits)
            confidences = self._verdict.probabilities(features)
            if pronouns:
                confidences = judge_pronouns(confidences, features)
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
            found = self._examine(batch, hints, self._gates[skim])
            self._cache.update({keys[sentence]: tuple(found[sentence]) for sentence in batch})
            with counting:
                done += sum(map(len, batch))

        if unread:
            # The largest go first, so that the lanes finish together.
            batches = sorted(self._examiner.batches(unread), key=lambda b: -sum(map(len, b)))
            lanes = Lanes(lambda: progress(done, total) if progress else None)
            with self._examiner.pausing(lanes.pause):
                lanes.run([partial(read, b) for b in batches], parallel=self.device == "cpu")
        for key in keys.values():
            self._cache.move_to_end(key)
        self._longest = max(self._longest, len(keys))
        while len(self._cache) > CACHED_SENTENCES + self._longest:
            self._cache.popitem(last=False)
        return [
            (sentence, suspect) for sentence, key in keys.items() for suspect in self._cache[key]
        ]

    def _examine(self, batch: list[str], hints: Hints, gates: Gates) -> dict[str, list[_Suspect]]:
        found: dict[str, list[_Suspect]] = defaultdict(list)
        for evidence in self._examiner.examine(batch, hints, error_model(), gates):
            self._names = names = list(evidence.features)
            rows = matrix(evidence.features, names)
            for (sentence, edit), row in zip(evidence.edits, rows, strict=True):
                found[sentence].append(_Suspect(edit, row.copy()))
        return found
