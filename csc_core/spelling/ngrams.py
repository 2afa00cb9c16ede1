"""Counts of words and word pairs in a team's own text."""

import json
import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from csc_core.catalogue import _
from csc_core.project.trained import TrainedFile, require_format
from csc_core.spelling.languages import Language
from csc_core.text_file import MAX_BYTES

FORMAT = 1

# How many words of text the general frequencies count for, against the team's words and against
# the words that follow one word. Chosen on ZAEBUC's development part.
_WORDS_PRIOR = 1_000_000
_PAIRS_PRIOR = 300


@dataclass(frozen=True)
class Ngrams:
    """Words are case-folded, and a pair is two of them with a space between."""

    words: Counter[str] = field(default_factory=Counter)
    pairs: Counter[str] = field(default_factory=Counter)

    @cached_property
    def _total(self) -> int:
        return self.words.total()

    def gain(self, before: str, word: str, after: str, frequency: float) -> float:
        """What the counts add to the general Zipf frequency of a word between two others."""
        general = 10 ** (frequency - 9)
        alone = (self.words[word] + _WORDS_PRIOR * general) / (self._total + _WORDS_PRIOR)
        gain = math.log10(alone / general)
        for neighbour, pair in ((before, f"{before} {word}"), (after, f"{word} {after}")):
            beside = self.pairs[pair] + _PAIRS_PRIOR * alone
            gain += math.log10(beside / (self.words[neighbour] + _PAIRS_PRIOR) / alone)
        return gain

    def to_bytes(self) -> bytes:
        content = {"version": FORMAT, "words": self.words, "pairs": self.pairs}
        return f"{json.dumps(content, ensure_ascii=False, indent=0, sort_keys=True)}\n".encode()


def ngrams_file(language: Language) -> TrainedFile[Ngrams]:
    return TrainedFile(f"spelling-{language.code}.json", "csc-lsp train spelling", _read, MAX_BYTES)


def _read(file: Path) -> Ngrams:
    content = json.loads(file.read_bytes())
    if isinstance(content, dict) and "version" in content:
        require_format(content["version"], FORMAT)
        words, pairs = content.get("words"), content.get("pairs")
        if _are_counts(words) and _are_counts(pairs):
            return Ngrams(Counter(words), Counter(pairs))
    raise ValueError(_("it is not a file of word counts"))


def _are_counts(table: object) -> bool:
    return isinstance(table, dict) and all(type(n) is int and 0 < n < 2**63 for n in table.values())
