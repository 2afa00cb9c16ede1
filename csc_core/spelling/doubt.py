"""What can be said against a word. Likelihoods and costs are on the Zipf scale."""

import math
from dataclasses import dataclass
from typing import NamedTuple


class Place(NamedTuple):
    """What matters of a word's surroundings."""

    opens_sentence: bool
    before_hyphen: bool
    after_hyphen: bool


@dataclass(frozen=True, slots=True)
class Candidate:
    word: str
    frequency: float
    cost: float  # of the slip

    @property
    def likelihood(self) -> float:
        return self.frequency - self.cost


@dataclass(frozen=True, slots=True)
class Doubt:
    """The likelihoods of the explanations for a word."""

    candidates: tuple[Candidate, ...]  # best first
    as_slip: float
    as_written: float
    as_english: float = -math.inf
    accepted: bool = False  # by the dictionary
    undotted: str = ""  # the Arabic letter whose hamza or dots are all the slip, if any
