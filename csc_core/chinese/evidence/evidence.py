"""Edits, with what has been measured of them so far."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.propose.candidates import Features, join_features
from csc_core.chinese.text.edit import Edits

Subject = TypeVar("Subject")


class Cost(IntEnum):
    """What a source needs. The dearer it is, the fewer edits get that far."""

    FIRST_PASS = 0
    HIDING = 1  # a short sentence through the network for each place
    REREADING = 2  # and another for each edit
    DOCUMENT = 3  # cheap, but an edit anywhere can change it, so it is never remembered


@dataclass(frozen=True, eq=False)
class Source(Generic[Subject]):
    """`measure` names the source's features. Fitted models read them by name, so names stay."""

    name: str
    cost: Cost
    measure: Callable[[Subject, Edits], Features]


@dataclass(frozen=True, slots=True)
class Evidence:
    edits: Edits = ()
    features: Features = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)  # by feature, its source's name

    def __getitem__(self, kept: NDArray[np.bool_]) -> "Evidence":
        edits = [self.edits[i] for i in np.flatnonzero(kept).tolist()]
        return Evidence(
            edits, {n: values[kept] for n, values in self.features.items()}, self.sources
        )

    def weighed(self, sources: Iterable[Source[Subject]], subject: Subject) -> "Evidence":
        features, origins = dict(self.features), dict(self.sources)
        for source in sources if self.edits else ():
            measured = source.measure(subject, self.edits)
            features |= measured
            origins |= dict.fromkeys(measured, source.name)
        return Evidence(self.edits, features, origins)

    @staticmethod
    def join(parts: Iterable["Evidence"]) -> "Evidence":
        some = [part for part in parts if part.edits]
        if not some:
            return Evidence()
        features = join_features([part.features for part in some])
        return replace(some[0], edits=[e for part in some for e in part.edits], features=features)
