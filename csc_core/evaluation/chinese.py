"""Measure the Chinese checker through the engine that users get."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from csc_core.chinese.text.edit import Edit, apply_edits, edits_between
from csc_core.corpora.chinese import Pair, in_documents
from csc_core.corpora.marked import Marked, han_in_prose
from csc_core.corpora.scores import (
    Changes,
    CharacterScores,
    SentenceScores,
    character_scores,
    sentence_scores,
)
from csc_core.engine import Engine
from csc_core.finding import Finding

_BREAK = "\n\n"
_NEVER_MARKED = {"character", "script", "date", "punctuation", "consistency", "spacing"}


def typos_in(engine: Engine, source: str, language: str) -> list[Finding]:
    """The findings of the rules whose errors the data sets mark."""
    return [f for f in engine.check(source, language) if f.rule not in _NEVER_MARKED]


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

    def changes(self, threshold: float) -> Changes:
        """The same by character, with those that are flagged without a suggestion."""
        made: dict[float, str | None] = {}
        for finding in self.findings:
            start, end = finding.start - self.start, finding.end - self.start
            if finding.confidence < threshold:
                continue
            if finding.suggestions:
                made |= _changes(self.pair.written[start:end], finding.suggestions[0], start)
            else:
                made |= dict.fromkeys(range(start, end))
        return made


def _changes(old: str, new: str, offset: int = 0) -> Changes:
    changes: dict[float, str] = {}
    for start, end, put in edits_between(old, new):
        changes |= {offset + at: put[at - start : at - start + 1] for at in range(start, end)}
        if len(put) > end - start:
            changes[offset + end - 0.5] = put[end - start :]
    return changes


def check_pairs(engine: Engine, pairs: Sequence[Pair]) -> Iterable[Checked]:
    """Check the written sides as the paragraphs of plain-text documents."""
    for document in in_documents(pairs):
        findings = typos_in(engine, _BREAK.join(pair.written for pair in document), "plaintext")
        start = 0
        for pair in document:
            end = start + len(pair.written)
            yield Checked(pair, [f for f in findings if start <= f.start < end], start)
            start = end + len(_BREAK)


def score(checked: Iterable[Checked], threshold: float = 0.0) -> SentenceScores:
    return sentence_scores((c.pair.written, c.pair.correct, c.output(threshold)) for c in checked)


def score_characters(checked: Iterable[Checked], threshold: float = 0.0) -> CharacterScores:
    return character_scores(
        (_changes(c.pair.written, c.pair.correct), c.changes(threshold)) for c in checked
    )


@dataclass
class DocumentScores:
    han: int = 0
    typos: Counter[str] = field(default_factory=Counter)  # by kind
    mended: Counter[str] = field(default_factory=Counter)
    unmarked: Counter[str | None] = field(default_factory=Counter)  # by label


def score_documents(engine: Engine, documents: Iterable[Marked]) -> DocumentScores:
    scores = DocumentScores()
    for document in documents:
        findings = typos_in(engine, document.text, document.language)
        scores.han += han_in_prose(document.text, document.language)
        scores.typos.update(typo.kind for typo in document.typos)
        scores.mended.update(t.kind for t in document.typos if document.is_mended(t, findings))
        scores.unmarked.update(label for _, label in document.unmarked(findings))
    return scores
