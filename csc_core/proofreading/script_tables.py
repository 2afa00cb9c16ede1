"""Which characters belong to which script. `csc-lsp train proofreading` writes the files."""

import json
from functools import cache, cached_property
from pathlib import Path

CHARACTERS = Path(__file__).parents[1] / "data" / "proofreading" / "scripts.json"
WORDS = CHARACTERS.with_name("traditional_words.txt")


class Characters:
    def __init__(self, **fields: str) -> None:
        self.fields = fields
        self.simplified = frozenset(fields["simplified"])  # never written in Traditional text
        self.traditional = frozenset(fields["traditional"])  # nor these in Simplified
        self.surnames = fields["surnames"]

    @cached_property
    def _folds(self) -> dict[int, int]:
        return str.maketrans(self.fields["unfolded"], self.fields["folded"])

    def fold(self, text: str) -> str:
        """Simplify character by character, which gives all forms of a word the same key."""
        return text.translate(self._folds)

    @cached_property
    def mix_ups(self) -> frozenset[str]:
        """Each written character with another of its group that it cannot stand for: 發髮."""
        groups = self.fields["groups"].split()
        pairs = {one + other for group in groups for one in group for other in group}
        pairs -= {one * 2 for group in groups for one in group}
        pairs -= set(self.fields["stands_for"].split())
        return frozenset(pairs | {pair.replace("裡", "裏") for pair in pairs if pair[0] == "裡"})


@cache
def characters() -> Characters:
    return Characters(**json.loads(CHARACTERS.read_bytes()))
