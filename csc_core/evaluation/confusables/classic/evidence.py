"""Features, their strength and their conflicts: what all methods but the trigrams share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from csc_core.evaluation.confusables.classic.corpus import Blank, Case, TagDictionary

# A feature must be present in this many cases, and absent from as many. With 10, Tribayes was
# 2.5 points worse on a fifth of the training sentences.
LEAST_CASES = 2
SIGNIFICANCE = 1.645  # one-sided 5%, in standard deviations
_RUNS = ((-1,), (1,), (-2, -1), (-1, 1), (1, 2))


class Feature(NamedTuple):
    """A collocation: a word or tag at each offset. Without offsets, a word anywhere nearby."""

    offsets: tuple[int, ...]
    elements: tuple[str, ...]  # words are in lower case, and tags in <brackets>

    def conflicts_with(self, other: "Feature") -> bool:
        """Collocations conflict where they overlap, and with a context word that they spell out."""
        if self.offsets and other.offsets:
            return not set(self.offsets).isdisjoint(other.offsets)
        return not set(self.elements).isdisjoint(other.elements)


def context_words(blank: Blank, reach: int) -> set[Feature]:
    near = (*blank.before[-reach:], *blank.after[:reach])
    return {Feature((), (word.lower(),)) for word in near}


def collocations(blank: Blank, dictionary: TagDictionary) -> set[Feature]:
    """A tag matches any word that can have it, so no sentence needs tagging."""
    near = ("", "", *blank.before)[-2:] + (*blank.after, "", "")[:2]
    elements = {
        offset: [word.lower(), *(f"<{tag}>" for tag in dictionary.tags(word))] if word else [""]
        for offset, word in zip((-2, -1, 1, 2), near, strict=True)
    }
    return {
        Feature(run, found) for run in _RUNS for found in product(*map(elements.__getitem__, run))
    }


class Evidence:
    """What each telling feature says about the members of one set."""

    def __init__(self, cases: Sequence[Case], features: Iterable[set[Feature]]) -> None:
        """`features` are those of each case."""
        written = Counter(member for _, member in cases)
        self.priors = {member: count / len(cases) for member, count in written.most_common()}
        counts = defaultdict[str, Counter[Feature]](Counter)
        for (_, member), present in zip(cases, features, strict=True):
            counts[member].update(present)
        self.shares: dict[Feature, dict[str, float]] = {}  # P(member | feature)
        for feature, total in sum(counts.values(), Counter[Feature]()).items():
            if LEAST_CASES <= total <= len(cases) - LEAST_CASES:
                seen = {member: counts[member][feature] for member in self.priors}
                if self._is_informative(seen, total, len(cases)):
                    self.shares[feature] = {
                        member: (seen[member] + prior) / (total + 1)
                        for member, prior in self.priors.items()
                    }

    def matches(self, features: set[Feature]) -> list[Feature]:
        """The telling ones, strongest first, less those that conflict with a stronger one."""
        kept: list[Feature] = []
        telling = sorted(feature for feature in features if feature in self.shares)
        for feature in sorted(telling, key=self.strength, reverse=True):
            if not any(map(feature.conflicts_with, kept)):
                kept.append(feature)
        return kept

    def strength(self, feature: Feature) -> float:
        """Reliability: how surely the feature names one member."""
        return max(self.shares[feature].values())

    def scores(self, features: Sequence[Feature]) -> dict[str, float]:
        """Each member's log probability by naive Bayes, less a constant."""
        return {
            member: math.log(prior)
            + sum(math.log(self.shares[f][member] / prior) for f in features)
            for member, prior in self.priors.items()
        }

    def _is_informative(self, seen: dict[str, int], total: int, cases: int) -> bool:
        """A chi-square test, by the cube-root approximation of Wilson and Hilferty."""
        chi_square = sum(
            (seen[member] - total * prior) ** 2 / (total * prior * (1 - total / cases))
            for member, prior in self.priors.items()
        )
        freedom = max(len(seen) - 1, 1)
        variance = 2 / (9 * freedom)
        return math.cbrt(chi_square / freedom) > 1 - variance + SIGNIFICANCE * math.sqrt(variance)
