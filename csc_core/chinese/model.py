"""A loaded model: it gives each possible edit to a document's sentences a confidence."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from csc_core.chinese.decision import Decision, matrix
from csc_core.chinese.document_evidence import DocumentEvidence
from csc_core.chinese.edit import Edit, Scored
from csc_core.chinese.error_model import error_model
from csc_core.chinese.examiner import Examiner, screened
from csc_core.chinese.ngrams import Floats
from csc_core.chinese.pronouns import judge_pronouns, with_pronouns
from csc_core.finding import Progress

CACHED_SENTENCES = 20_000  # beyond those of the document in hand; about 10 MB


class _Suspect(NamedTuple):
    edit: Edit
    evidence: Floats  # a value for each of the model's `_names`


class Model:
    def __init__(self, name: str, examiner: Examiner, decision: Decision) -> None:
        self.name, self.device, self.thresholds = name, examiner.device, decision.thresholds
        self._examiner, self._decision = examiner, decision
        self._names: list[str] = []
        self._cache: OrderedDict[tuple[str, tuple[Edit, ...]], tuple[_Suspect, ...]] = OrderedDict()
        self._lock = threading.Lock()

    def score(
        self, sentences: Sequence[str], progress: Progress | None = None, pronouns: bool = False
    ) -> dict[str, list[Scored]]:
        """Score the sentences of one document, in Simplified symbols. Clean ones are left out.

        With `pronouns`, a model that verifies looks at every one of them.
        """
        pronouns = pronouns and self._examiner.verifies
        distinct = list(dict.fromkeys(sentences))
        document = DocumentEvidence(distinct, self._examiner.ngrams)
        hints = with_pronouns(document.hints(), distinct) if pronouns else document.hints()
        with self._lock:
            suspects = self._suspects(distinct, hints, progress)
        scored = defaultdict(list)
        if suspects:
            edits = [(sentence, suspect.edit) for sentence, suspect in suspects]
            columns = np.stack([suspect.evidence for _, suspect in suspects], 1)
            features = dict(zip(self._names, columns, strict=True)) | document.features(edits)
            confidences = self._decision.verdict.probabilities(features)
            if pronouns:
                confidences = judge_pronouns(confidences, features)
            for (sentence, edit), confidence in zip(edits, confidences.tolist(), strict=True):
                scored[sentence].append(Scored(confidence, edit))
        return scored

    def _suspects(
        self, sentences: list[str], hints: dict[str, tuple[Edit, ...]], progress: Progress | None
    ) -> list[tuple[str, _Suspect]]:
        keys = {sentence: (sentence, hints.get(sentence, ())) for sentence in sentences}
        unread = [sentence for sentence, key in keys.items() if key not in self._cache]
        done, total = 0, sum(map(len, unread))
        for batch in self._examiner.batches(unread):
            if progress:
                progress(done, total)
            found = self._examine(batch, hints)
            self._cache.update((keys[sentence], tuple(found[sentence])) for sentence in batch)
            done += sum(map(len, batch))
        for key in keys.values():
            self._cache.move_to_end(key)
        while len(self._cache) > CACHED_SENTENCES + len(keys):
            self._cache.popitem(last=False)
        return [
            (sentence, suspect) for sentence, key in keys.items() for suspect in self._cache[key]
        ]

    def _examine(
        self, batch: list[str], hints: dict[str, tuple[Edit, ...]]
    ) -> dict[str, list[_Suspect]]:
        proposed = self._examiner.propose(batch, hints, error_model())
        evidence = self._examiner.verify(
            screened(proposed, self._decision.screen, self.thresholds["verify"])
        )
        self._names = list(evidence.features)
        found = defaultdict(list)
        for (sentence, edit), row in zip(
            evidence.edits, matrix(evidence.features, self._names), strict=True
        ):
            found[sentence].append(_Suspect(edit, row.copy()))
        return found
