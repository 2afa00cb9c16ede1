"""Counts of words and word pairs in a team's own text."""

import json
import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from csc_core.errors import CscError
from csc_core.project import TRAINED_FOLDER

FORMAT_VERSION = 1

# How many words of text the general frequencies count for, against the team's words and against
# the words that follow one word. Chosen on ZAEBUC's development part.
_WORDS_PRIOR = 1_000_000
_PAIRS_PRIOR = 300


def ngrams_file(root: Path, code: str) -> Path:
    return root / TRAINED_FOLDER / f"spelling-{code}.json"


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

    def to_json(self) -> str:
        content = {"version": FORMAT_VERSION, "words": self.words, "pairs": self.pairs}
        return json.dumps(content, ensure_ascii=False, indent=0, sort_keys=True) + "\n"


def load_ngrams(file: Path) -> Ngrams | None:
    """None if nothing was trained. The file is read again only when it has changed."""
    if not file.is_file():
        return None
    status = file.stat()
    return _read(file, status.st_mtime_ns, status.st_size)


@lru_cache(8)
def _read(file: Path, _modified: int, _size: int) -> Ngrams:
    advice = "Run csc-lsp train spelling again, or delete the file."
    try:
        content = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise CscError(f"{file}: {error}. {advice}") from error
    match content:
        case {"version": int(version)} if version > FORMAT_VERSION:
            raise CscError(f"{file}: written by a newer csc-lsp. Upgrade csc-lsp. {advice}")
        case {"version": int(), "words": dict(words), "pairs": dict(pairs)} if all(
            type(count) is int and 0 < count < 2**63 for count in (*words.values(), *pairs.values())
        ):
            return Ngrams(Counter(words), Counter(pairs))
    raise CscError(f"{file}: not a file of word counts. {advice}")
