"""Many possible edits to a batch of sentences, as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from csc_core.chinese.text.edit import MOST_NEW, MOST_REMOVED, Edit
from csc_core.chinese.text.symbols import PAD, Ids, alphabet

MARGIN = 4  # symbols of context on each side of an edit in its window
WIDTH = 2 * MARGIN + MOST_REMOVED

Features = dict[str, NDArray[np.generic]]
"""Named measurements, each with one value per candidate."""


def join_features(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


@dataclass(frozen=True, slots=True)
class Candidates:
    """Each puts `new` in the place of `removed` symbols from `column` on. Column 0 is START."""

    table: Ids  # (candidates, 3 + MOST_NEW): row, column, removed, and new ids filled with PAD

    @staticmethod
    def of(rows: Ids, columns: Ids, removed: int, *new: Ids) -> "Candidates":
        table = np.zeros((len(rows), 3 + MOST_NEW), np.int64)
        table[:, 0], table[:, 1], table[:, 2] = rows, columns, removed
        for i, symbols in enumerate(new, 3):
            table[:, i] = symbols
        return Candidates(table)

    @staticmethod
    def of_edits(edits: Iterable[tuple[int, Edit]]) -> "Candidates":
        """From pairs of a row and an edit."""
        rows = [
            (row, start + 1, end - start, *alphabet().encode(new.ljust(MOST_NEW, "\0")))
            for row, (start, end, new) in edits
        ]
        return Candidates(np.array(rows, np.int64).reshape(-1, 3 + MOST_NEW))

    @staticmethod
    def join(parts: Sequence["Candidates"]) -> "Candidates":
        return Candidates(np.concatenate([part.table for part in parts]))

    def distinct(self) -> "Candidates":
        """Sorted by row and column."""
        table = self.table[np.lexsort(self.table.T[::-1])]
        return Candidates(table[np.diff(table, axis=0, prepend=-1).any(1)])

    def in_rows(self, kept: NDArray[np.bool_]) -> "Candidates":
        """For the batch of the `kept` rows alone."""
        table = self.table[kept[self.rows]]
        table[:, 0] = np.cumsum(kept)[table[:, 0]] - 1
        return Candidates(table)

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, which: NDArray[np.bool_] | Ids) -> "Candidates":
        return Candidates(self.table[which])

    @property
    def rows(self) -> Ids:
        return self.table[:, 0]

    @property
    def columns(self) -> Ids:
        return self.table[:, 1]

    @property
    def removed(self) -> Ids:
        return self.table[:, 2]

    @property
    def new(self) -> Ids:
        return self.table[:, 3:]

    @property
    def added(self) -> Ids:
        added: Ids = (self.new != PAD).sum(1)
        return added

    @property
    def replaces_one(self) -> NDArray[np.bool_]:
        return (self.removed == 1) & (self.added == 1)

    def edits(self) -> list[Edit]:
        return [
            Edit(column - 1, column - 1 + removed, alphabet().decode(new).rstrip("\0"))
            for _, column, removed, *new in self.table.tolist()
        ]

    def windows(self, ids: Ids) -> tuple[Ids, Ids]:
        """The symbols round each edit, before and after it. The edit starts at column MARGIN."""
        padded = np.pad(ids, ((0, 0), (MARGIN, WIDTH + MOST_REMOVED)))
        steps = np.arange(WIDTH)
        rows, columns, added = (
            self.rows[:, None],
            self.columns[:, None] + steps,
            self.added[:, None],
        )
        after = padded[rows, columns + (steps >= MARGIN + added) * (self.removed[:, None] - added)]
        edited = after[:, MARGIN : MARGIN + MOST_NEW]
        np.copyto(edited, self.new, where=self.new != PAD)
        return padded[rows, columns], after

    def swaps(self, before: Ids) -> NDArray[np.bool_]:
        """Which exchange two neighbours, given their windows."""
        exchanged = (self.new == before[:, [MARGIN + 1, MARGIN]]).all(1)
        swaps: NDArray[np.bool_] = exchanged & (self.removed == 2) & (self.added == 2)
        return swaps

    def lead(self, scores: NDArray[np.floating]) -> NDArray[np.floating]:
        """How far each score falls below the best of those that start at the same place."""
        places = np.unique(self.rows << 16 | self.columns, return_inverse=True)[1]
        best = np.full(len(self), -np.inf)
        np.maximum.at(best, places, scores)
        lead: NDArray[np.floating] = scores - best[places]
        return lead
