"""Run the pipeline's steps on labelled documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from tqdm import tqdm

from csc_core.catalogue import _
from csc_core.chinese import pipeline
from csc_core.chinese.decide.decision import Gate, Gates
from csc_core.chinese.evidence.document import DocumentEvidence
from csc_core.chinese.evidence.evidence import Evidence
from csc_core.chinese.network.reader import Reader
from csc_core.chinese.propose.batch import Batch
from csc_core.chinese.tables.ngrams import NGrams
from csc_core.training.chinese.labelled import Case, Labelled
from csc_core.training.chinese.stash import Stash


@dataclass(frozen=True)
class Gatherer:
    reader: Reader
    ngrams: NGrams
    stash: Stash

    def proposed(self, documents: Sequence[Labelled]) -> list[Case]:
        return [
            (document, self.stash.evidence(list(document.mends), partial(self._propose, document)))
            for document in tqdm(documents, _("proposing"), mininterval=5)
        ]

    def _propose(self, document: Labelled) -> Evidence:
        sentences = list(document.mends)
        hints = DocumentEvidence(sentences, self.ngrams).hints()
        return Evidence.join(
            pipeline.propose(self.reader, Batch(batch, hints, self.ngrams, document.errors), {})
            for batch in self.reader.batches(sentences)
        )

    def verified(self, cases: Sequence[Case], screen: Gate) -> list[Case]:
        found = []
        for document, proposed in tqdm(cases, _("verifying"), mininterval=5):
            screened = screen.passed(proposed)
            verify = partial(pipeline.verify, self.reader, screened, Gates(screen))
            if screened.edits:
                evidence = self.stash.evidence(screened.edits, verify)
                whole = DocumentEvidence(list(document.mends), self.ngrams)
                found.append((document, pipeline.in_context(evidence, whole)))
        return found
