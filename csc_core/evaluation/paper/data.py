"""The paper's confusion set and SIGHAN files, and a stand-in for its synthetic pairs."""

import random
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

import numpy as np

from csc_core.catalogue import _
from csc_core.chinese.tables.confusion import Grades
from csc_core.chinese.tables.ngrams import shipped_counts
from csc_core.chinese.text.edit import Edit, apply_edits
from csc_core.chinese.text.symbols import FIRST_HAN, Ids, alphabet
from csc_core.corpora.chinese import PAIR_SUFFIXES, Corpus, Pair, read_pairs
from csc_core.corpora.rows import read_lines
from csc_core.errors import CscError
from csc_core.training.chinese.examples import Example

YEARS = (13, 14, 15)
SYNTHETIC_PAIRS = 271_329
_SECOND_ERROR = 0.25  # about the share of the real synthetic pairs that have more than one
_SHORTEST = 8  # symbols


class PaperConfusions:
    """Rows of a right character, a colon, and the characters that are written for it."""

    def __init__(self, path: Path) -> None:
        self.written_for: dict[str, str] = defaultdict(str)
        self._members = np.zeros((len(alphabet()),) * 2, np.uint8)  # (written, meant)
        for number, line in enumerate(read_lines(path), 1):
            row = "".join(line.split())
            if not row:
                continue
            if row[1:2] not in (":", "："):
                raise CscError(
                    _(
                        "{file}:{line}: expected a character, a colon and its confusions",
                        file=path,
                        line=number,
                    )
                )
            right, wrong = alphabet().encode(row[0]), alphabet().encode(row[2:])
            wrong = wrong[(wrong >= FIRST_HAN) & (wrong != right) & (right >= FIRST_HAN)]
            self._members[wrong, right] = 1
            self.written_for[row[0]] += alphabet().decode(wrong)
        if not self._members.any():
            raise CscError(_("{file}: it pairs no Han characters", file=path))

    def rows(self, written: Ids) -> Grades:
        """For each written symbol, 1 at those that may be meant."""
        return self._members[written]


@dataclass(frozen=True)
class Sighan:
    tests: dict[int, list[Pair]]  # by year
    training: list[Pair]
    development: list[Pair]  # a fifth of the training files, for the thresholds

    @staticmethod
    def read(folder: Path) -> "Sighan":
        def pairs(name: str) -> list[Pair]:
            paths = [folder / f"{name}{suffix}" for suffix in PAIR_SUFFIXES]
            return read_pairs(next(filter(Path.exists, paths), paths[0]))

        tests = {year: pairs(f"sighan{year}_test") for year in YEARS}
        tested = {pair.correct for test in tests.values() for pair in test}
        rest = [
            p for year in YEARS for p in pairs(f"sighan{year}_train") if p.correct not in tested
        ]
        return Sighan(
            tests, list(filterfalse(_is_development, rest)), list(filter(_is_development, rest))
        )


def stand_in(corpus: Corpus, confusions: PaperConfusions, rng: random.Random) -> Iterator[Example]:
    """Sentences with one or two characters replaced by confusions, the commoner ones more often."""
    frequency = dict(zip(alphabet().symbols, (shipped_counts().unigrams + 1) ** 0.5, strict=True))
    for sentence, _draw in zip(corpus.sentences(rng), range(2 * SYNTHETIC_PAIRS), strict=False):
        places = [i for i, symbol in enumerate(sentence) if confusions.written_for.get(symbol)]
        if len(sentence) < _SHORTEST or not places:
            continue
        slips, mends = [], []
        for at in sorted(set(rng.choices(places, k=1 + (rng.random() < _SECOND_ERROR)))):
            choices = confusions.written_for[sentence[at]]
            slips.append(Edit(at, at + 1, rng.choices(choices, [frequency[c] for c in choices])[0]))
            mends.append(Edit(at, at + 1, sentence[at]))
        yield Example(apply_edits(sentence, slips), mends)


def _is_development(pair: Pair) -> bool:
    """Whether the pair is in the fixed fifth that nothing is fitted to."""
    return zlib.crc32(pair.correct.encode()) % 5 == 0
