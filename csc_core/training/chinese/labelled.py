"""Documents whose errors are known, for the decision model to learn on."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from csc_core.chinese.pipeline import Evidence
from csc_core.chinese.text.edit import Edit, apply_edits, edits_between
from csc_core.chinese.text.sentences import chinese_sentences
from csc_core.chinese.text.symbols import sentence_spans
from csc_core.chinese.text.words import word_spans
from csc_core.corpora.chinese import (
    Pair,
    in_documents,
    read_pairs,
    sentences_of,
    simplified_symbols,
    split_held_out,
)
from csc_core.corpora.rows import read_lines
from csc_core.training.chinese.noise import ErrorGenerator

DOCUMENT_CHARACTERS = 5000
PLANTED_SHARE = 0.12  # of the sentences of held-out text
MOVED_SHARE = 0.06  # more that get a missing, extra or swapped character: real pairs have few
MOVED, MOVED_SENTENCES = "moved", 50
HABITS_PER_DOCUMENT = 2  # errors planted in every use of a word
DENSE = ("cscd_ns_dev", "nlpcc2023_dev")  # about every second sentence is wrong
NATURAL = (*DENSE, "cctc_train")  # the other pairs' errors were put in


@dataclass
class Labelled:
    source: str
    mends: dict[str, list[Edit]] = field(default_factory=dict)  # of each distinct sentence
    development: set[str] = field(default_factory=set)  # the sentences that nothing is fitted to
    pairs: Sequence[Pair] = ()  # where its errors are real
    fold: int = 0  # it meets an error model that was learnt from the other folds

    def is_right(self, sentence: str, edit: Edit) -> bool:
        mended = edit.apply(sentence)
        return any(mend.apply(sentence) == mended for mend in self.mends[sentence])


Case = tuple[Labelled, Evidence]


def real_documents(path: Path) -> Iterator[Labelled]:
    for pairs in in_documents(read_pairs(path)):
        document = Labelled(path.stem, pairs=pairs)
        for pair in document.pairs:
            written = simplified_symbols(pair.written)
            mends = edits_between(written, simplified_symbols(pair.correct))
            for start, end in sentence_spans(written):
                inside = (m for m in mends if start <= m.start and m.end <= end)
                sentence = written[start:end]
                document.mends[sentence] = [
                    Edit(m.start - start, m.end - start, m.new) for m in inside
                ]
                if pair.is_development:
                    document.development.add(sentence)
        yield document


def clean_document(source: str, passages: Sequence[str]) -> Labelled:
    """A published document, for development only."""
    sentences = [sentence.simplified for sentence in chinese_sentences(passages)]
    return Labelled(source, {sentence: [] for sentence in sentences}, set(sentences))


def planted_documents(
    path: Path, characters: int, generator: ErrorGenerator, rng: random.Random
) -> Iterator[Labelled]:
    """Up to `characters` of a source's held-out end, with a few errors put in."""
    sentences: list[str] = []
    for paragraph in split_held_out(read_lines(path))[1]:
        sentences += sentences_of(paragraph)
        size = sum(map(len, sentences))
        if size >= DOCUMENT_CHARACTERS:
            yield Labelled(f"planted {path.name}", dict(_plant(sentences, generator, rng)))
            sentences, characters = [], characters - size
            if characters <= 0:
                return


def moved_document(path: Path, generator: ErrorGenerator) -> Labelled:
    """A source's last sentences, each with a character dropped, added or swapped."""
    ending = [s for line in split_held_out(read_lines(path))[1] for s in sentences_of(line)]
    moved = {generator.move(sentence): sentence for sentence in ending[-MOVED_SENTENCES:]}
    return Labelled(MOVED, {s: edits_between(s, right) for s, right in moved.items()})


def _plant(
    sentences: list[str], generator: ErrorGenerator, rng: random.Random
) -> Iterator[tuple[str, list[Edit]]]:
    """Some writers misspell a word every time, so repetition alone must not acquit it."""
    uses = Counter(
        s[start:end] for s in sentences for start, end in word_spans(s) if end - start == 2
    )
    repeated = [word for word, count in uses.items() if 2 <= count <= 8]
    habits = {
        word: generator.habit(word)
        for word in rng.sample(repeated, min(HABITS_PER_DOCUMENT, len(repeated)))
    }
    for sentence in sentences:
        slips = [
            Edit(at, at + 2, wrong)
            for word, wrong in habits.items()
            if (at := sentence.find(word)) >= 0
        ]
        if slips:
            written = apply_edits(sentence, slips[:1])
        elif rng.random() < MOVED_SHARE:
            written = generator.move(sentence)
        else:
            written, _ = generator.corrupt(sentence, rng.random() < PLANTED_SHARE)
        yield written, edits_between(written, sentence)
