"""Documents whose errors are known, for the decision model to learn on."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.evidence.evidence import Evidence
from csc_core.chinese.tables.error_model import ErrorModel
from csc_core.chinese.tables.words import word_spans
from csc_core.chinese.text.edit import Edit, Edits, apply_edits, edits_between
from csc_core.chinese.text.symbols import sentence_spans
from csc_core.corpora.chinese import Pair, sentences_of, simplified_symbols
from csc_core.corpora.marked import flag_labels, label_key
from csc_core.training.chinese.noise import ErrorGenerator
from csc_core.training.chinese.real_errors import learn_error_model
from csc_core.training.chinese.recipe import Recipe

FOLDS = 8
DOCUMENT_CHARACTERS = 5000
PLANTED_SHARE = 0.12  # of the sentences of held-out text
MOVED_SHARE = 0.06  # more that get a missing, extra or swapped character: real pairs have few
HABITS_PER_DOCUMENT = 2  # errors planted in every use of a word


@dataclass
class Labelled:
    errors: ErrorModel  # one that was not learnt from this document
    mends: dict[str, list[Edit]] = field(default_factory=dict)  # of each distinct sentence
    planted: bool = True
    weight: float = 1.0
    dense: bool = False

    def are_mends(self, edits: Edits) -> NDArray[np.bool_]:
        return np.array(
            [any(m.apply(s) == edit.apply(s) for m in self.mends[s]) for s, edit in edits], bool
        )

    def are_right(self, edits: Edits) -> NDArray[np.bool_]:
        """An edit may also mend a typo that the text came with."""
        labelled = [flag_labels().get(label_key(*edit)) == "right" for edit in edits]
        return self.are_mends(edits) | np.array(labelled, bool)


Case = tuple[Labelled, Evidence]


def real_documents(recipe: Recipe, otherwise: ErrorModel) -> Iterator[Labelled]:
    """The held-out pairs. No document meets an error model that knows its own errors."""
    kept = [(own, pairs) for own in recipe.pairs for pairs in own.held_out]
    for fold in range(min(FOLDS, len(kept))):
        others = [pair for i, (_, pairs) in enumerate(kept) if i % FOLDS != fold for pair in pairs]
        errors = learn_error_model([*recipe.learnt_pairs, *others]) or otherwise
        for own, pairs in kept[fold::FOLDS]:
            yield Labelled(errors, _mends(pairs), False, own.weight, own.dense)


def _mends(pairs: Sequence[Pair]) -> dict[str, list[Edit]]:
    found = {}
    for pair in pairs:
        written = simplified_symbols(pair.written)
        mends = edits_between(written, simplified_symbols(pair.correct))
        for start, end in sentence_spans(written):
            inside = (m for m in mends if start <= m.start and m.end <= end)
            found[written[start:end]] = [
                Edit(m.start - start, m.end - start, m.new) for m in inside
            ]
    return found


def planted_documents(
    paragraphs: Sequence[str], errors: ErrorModel, generator: ErrorGenerator, rng: random.Random
) -> Iterator[Labelled]:
    """Clean text that the network has not seen, with a few errors put in."""
    sentences: list[str] = []
    for number, paragraph in enumerate(paragraphs, 1):
        sentences += sentences_of(paragraph)
        if sum(map(len, sentences)) >= DOCUMENT_CHARACTERS or (
            number == len(paragraphs) and sentences
        ):
            yield Labelled(errors, dict(_plant(sentences, generator, rng)))
            sentences = []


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
