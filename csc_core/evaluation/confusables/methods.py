"""The classic methods and ours on the Brown corpus, and the figures published for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from csc_core.catalogue import N_, _
from csc_core.confusables.features import feature_keys, meanings
from csc_core.confusables.model import SetModel
from csc_core.confusables.sets import set_name
from csc_core.confusables.tokens import Members, Stream, Tokeniser
from csc_core.confusables.word_classes import WordClasses
from csc_core.corpora.tagged import TaggedSentence, as_typed, split
from csc_core.errors import CscError
from csc_core.evaluation.confusables.classic.corpus import Blank, Case, cases_of
from csc_core.evaluation.confusables.classic.methods import ClassicMethods
from csc_core.training.confusables.classes import WordSpace, read_embeddings
from csc_core.training.confusables.english import BROWN, EnglishTrainer, Sources
from csc_core.training.confusables.text import read_packages

# Golding and Schabes 1996: percent right.
PUBLISHED_METHODS = ("Baseline", "Trigrams", "Bayes hybrid", "Tribayes")
PUBLISHED: dict[Members, tuple[float, ...]] = {
    ("their", "there", "they're"): (56.8, 97.6, 94.4, 97.6),
    ("than", "then"): (63.4, 94.9, 93.2, 94.9),
    ("it's", "its"): (91.3, 98.1, 95.9, 98.1),
    ("you're", "your"): (89.3, 98.9, 89.8, 98.9),
    ("begin", "being"): (93.2, 97.3, 91.8, 97.3),
    ("passed", "past"): (68.9, 95.9, 89.2, 95.9),
    ("quiet", "quite"): (83.3, 95.5, 89.4, 95.5),
    ("weather", "whether"): (86.9, 93.4, 96.7, 93.4),
    ("accept", "except"): (70.0, 82.0, 88.0, 82.0),
    ("lead", "led"): (46.9, 83.7, 79.6, 83.7),
    ("cite", "sight", "site"): (64.7, 70.6, 73.5, 70.6),
    ("principal", "principle"): (58.8, 88.2, 85.3, 88.2),
    ("raise", "rise"): (64.1, 64.1, 74.4, 76.9),
    ("affect", "effect"): (91.8, 93.9, 95.9, 95.9),
    ("peace", "piece"): (44.0, 44.0, 90.0, 90.0),
    ("country", "county"): (91.9, 91.9, 85.5, 85.5),
    ("amount", "number"): (71.5, 73.2, 82.9, 82.9),
    ("among", "between"): (71.5, 71.5, 75.3, 75.3),
}
LINEAR, LINEAR_WITH_PACKAGES = N_("Ours, Brown only"), N_("Ours, as shipped")
_GAP = "GAP0GAP"  # stands for the member while a blank is typed out and tokenised


class Comparison:
    """Adds up the methods' scores over seeded splits of the corpus."""

    def __init__(self, corpus: Sequence[TaggedSentence], packages: Path | None = None) -> None:
        self._corpus = corpus
        self._packages = None
        if packages:
            embeddings, sources = read_embeddings(packages), Sources(read_packages(packages))
            self._packages = sources, WordSpace(sources.stream, embeddings)
        self.cases = Counter[Members]()
        self._right = defaultdict[str, Counter[Members]](Counter)

    def add_split(self, seed: int) -> None:
        training, held_back = split(self._corpus, seed)
        known = cases_of(PUBLISHED, (sentence.words for sentence in training))
        asked = cases_of(PUBLISHED, (sentence.words for sentence in held_back))
        if scarce := [set_name(m) for m in PUBLISHED if not known[m] or not asked[m]]:
            raise CscError(_("the corpus has too few uses of {sets}", sets=", ".join(scarce)))
        classic, linear = ClassicMethods(training), dict(self._linear_trainers(training))
        for members, cases in asked.items():
            blanks = [blank for blank, _written in cases]
            for name, choose in classic.train(known[members]).items():
                self._count(name, members, cases, list(map(choose, blanks)))
            for name, trainer in linear.items():
                choices = linear_choices(trainer.set_model(members), trainer.word_classes, blanks)
                self._count(name, members, cases, choices)
            self.cases[members] += len(cases)

    def percents(self) -> dict[str, list[float]]:
        """For each method, the percent right of each published set, and then their mean."""
        by_set = {
            name: [100 * right[members] / self.cases[members] for members in PUBLISHED]
            for name, right in self._right.items()
        }
        return {name: [*column, fmean(column)] for name, column in by_set.items()}

    def _count(self, name: str, members: Members, cases: list[Case], choices: list[str]) -> None:
        answers = zip(cases, choices, strict=True)
        self._right[name][members] += sum(
            written == choice for (_blank, written), choice in answers
        )

    def _linear_trainers(
        self, training: Sequence[TaggedSentence]
    ) -> Iterator[tuple[str, EnglishTrainer]]:
        brown = Sources({BROWN: [as_typed(sentence.words) for sentence in training]})
        yield LINEAR, EnglishTrainer([brown], WordSpace(brown.stream, {}).word_classes(training))
        if self._packages:
            packages, space = self._packages
            classes = space.word_classes(training)
            yield LINEAR_WITH_PACKAGES, EnglishTrainer([packages, brown], classes)


def published_percents() -> dict[str, list[float]]:
    """As `Comparison.percents`."""
    columns = zip(PUBLISHED_METHODS, zip(*PUBLISHED.values(), strict=True), strict=True)
    return {name: [*column, fmean(column)] for name, column in columns}


def linear_choices(model: SetModel, classes: WordClasses, blanks: Sequence[Blank]) -> list[str]:
    tokeniser = Tokeniser()
    texts = (as_typed([*blank.before, _GAP, *blank.after]) for blank in blanks)
    stream = Stream(map(tokeniser.tokens, texts))
    gaps = np.flatnonzero(np.array([_GAP in token for token in stream.tokens])[stream.ids])
    windows = stream.windows(gaps.astype(np.int32))
    described = classes.describe(stream.tokens)
    keys = feature_keys(model.members, described, windows)
    scores = model.scores(keys, meanings(described, windows))
    return [model.members[best] for best in scores.argmax(1)]
