"""Sentences that are read together, and what every proposer and source needs to know of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.tables.error_model import ErrorModel
from csc_core.chinese.tables.ngrams import Floats, NGrams
from csc_core.chinese.text.edit import Hints
from csc_core.chinese.text.symbols import Ids, alphabet


@dataclass(frozen=True)
class Batch:
    sentences: Sequence[str]
    hints: Hints
    ngrams: NGrams
    errors: ErrorModel

    @cached_property
    def ids(self) -> Ids:
        return alphabet().encode_rows(self.sentences)

    @cached_property
    def counts(self) -> list[Floats]:
        """For each order from 1, the count of the run that starts at each place."""
        return self.ngrams.counts_in(self.ids)

    @cached_property
    def surprise(self) -> Floats:
        """Of each symbol after those before it, in nats."""
        return -self.ngrams.log_probabilities(self.counts)

    def only(self, rows: NDArray[np.bool_]) -> "Batch":
        return self if rows.all() else replace(self, sentences=list(compress(self.sentences, rows)))
