"""Measure the Chinese checker through the engine that users get."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from csc_core.chinese.edit import Edit, apply_edits
from csc_core.chinese.symbols import HAN_CHARACTER
from csc_core.engine import Engine
from csc_core.evaluation.scores import SentenceScores, sentence_scores
from csc_core.finding import Finding
from csc_core.prose import extract
from csc_core.training.corpus import Pair, in_documents

_BREAK = "\n\n"


@dataclass(frozen=True, slots=True)
class Checked:
    """A pair and the findings in its written side."""

    pair: Pair
    findings: list[Finding]
    start: int  # of the pair in its document, from where the findings count

    def output(self, threshold: float) -> str:
        """The written side with the first suggestion of each confident finding taken."""
        taken = (f for f in self.findings if f.confidence >= threshold and f.suggestions)
        edits = (Edit(f.start - self.start, f.end - self.start, f.suggestions[0]) for f in taken)
        return apply_edits(self.pair.written, edits)


def check_pairs(engine: Engine, pairs: Sequence[Pair]) -> Iterable[Checked]:
    """Check the written sides as the paragraphs of plain-text documents."""
    for document in in_documents(pairs):
        findings = engine.check(_BREAK.join(pair.written for pair in document), "plaintext")
        start = 0
        for pair in document:
            end = start + len(pair.written)
            yield Checked(pair, [f for f in findings if start <= f.start < end], start)
            start = end + len(_BREAK)


def score(checked: Iterable[Checked], threshold: float = 0.0) -> SentenceScores:
    return sentence_scores((c.pair.written, c.pair.correct, c.output(threshold)) for c in checked)


def han_in_prose(source: str, language: str) -> int:
    return sum(len(HAN_CHARACTER.findall(prose.text)) for prose in extract(source, language))
