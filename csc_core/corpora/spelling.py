"""The public data that spelling is measured on, split into a development and a test part."""

import random
import string
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal, TypeVar

from rapidfuzz.distance import OSA

from csc_core.corpora.chinese import files_in, read_paragraphs
from csc_core.corpora.rows import read_rows
from csc_core.spelling.tokens import normalise, tokens
from csc_core.spelling.vocabulary import frequencies

Part = Literal["dev", "test"]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Case:
    """A word at `start` of a passage. It is right if `meant` equals it."""

    start: int
    written: str
    meant: str

    @property
    def is_error(self) -> bool:
        return not same_word(self.written, self.meant)


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    cases: tuple[Case, ...]

    @property
    def errors(self) -> list[Case]:
        return [case for case in self.cases if case.is_error]


def sample(items: list[T], most: int | None) -> list[T]:
    return random.Random(0).sample(items, most) if most and most < len(items) else items


def texts(path: Path, part: Part) -> list[str]:
    """The rows of an `id<TAB>text` file, or the prose of a folder's documents."""
    if not path.is_dir():
        return [text for _, text in _part_of(read_rows(path, 2), part)]
    return ["\n\n".join(read_paragraphs(file)) for file in _part_of(files_in([path]), part)]


def typo_list(file: Path, part: Part) -> list[Passage]:
    """Half of `typo<TAB>correction` rows, split by correction."""
    return [
        _alone(written, meant)
        for written, meant in read_rows(file, 2)
        if (zlib.crc32(meant.encode()) % 2 == 0) == (part == "dev")
    ]


def with_capitals(typos: Iterable[Passage], is_word: Callable[[str], bool]) -> list[Passage]:
    """Give the nouns of a lower-case list their capital letter back, as they have it in text."""
    passages = []
    for case in (case for passage in typos for case in passage.cases):
        noun = not is_word(case.meant) and is_word(case.meant.capitalize())
        passages.append(_alone(case.written.capitalize() if noun else case.written, case.meant))
    return passages


def planted_in_compounds(articles: Iterable[str], is_word: Callable[[str], bool]) -> list[Passage]:
    """One random edit in each long German noun that is too rare for the frequency list."""
    words = {token.word for article in articles for token in tokens(article)}
    long_nouns = (word for word in sorted(words) if len(word) >= 14 and word.istitle())
    rare = (word for word in long_nouns if word.casefold() not in frequencies("de"))
    rng = random.Random(0)
    edited = [(misspelt(word, string.ascii_lowercase, rng), word) for word in filter(is_word, rare)]
    return [_alone(written, word) for written, word in edited if written != word]


def misspelt(word: str, letters: str, rng: random.Random) -> str:
    """Drop, swap, change or add a letter inside the word."""
    at, letter = rng.randrange(1, len(word) - 1), rng.choice(letters)
    a, b = word[at], word[at + 1]
    return word[:at] + rng.choice([b, b + a, letter + b, letter + a + b]) + word[at + 2 :]


def zaebuc(file: Path, split: str) -> list[Passage]:
    """The essays as written. Their cases are the unchanged words and the spelling errors."""
    essays = []
    for rows in _essays(file, split):
        text, cases, dropped = "", [], ""
        for _, _, raw, corrected, _ in rows:
            written, meant = list(tokens(raw)), list(tokens(corrected))
            if len(written) == len(meant) == 1 and written[0].script == "arabic":
                # A clitic that was written apart is moved into the next word's correction.
                word, right = written[0], meant[0].word.removeprefix(dropped)
                if word.word == right or _is_spelling_error(word.word, right):
                    cases.append(Case(len(text) + word.start, raw[word.start : word.end], right))
            text += f"{raw} " if raw else ""
            dropped = raw if len(raw) == 1 and not corrected else ""
        essays.append(Passage(text, tuple(cases)))
    return essays


def zaebuc_corrected(file: Path, split: str) -> list[str]:
    return [" ".join(row[3] for row in rows) for rows in _essays(file, split)]


def same_word(a: str, b: str) -> bool:
    return normalise(a).lower() == normalise(b).lower()


def _part_of(items: list[T], part: Part) -> list[T]:
    """Every eighth item is for development."""
    return [item for index, item in enumerate(items) if (index % 8 == 0) == (part == "dev")]


def _essays(file: Path, split: str) -> list[list[list[str]]]:
    rows = (row for row in read_rows(file, 5) if row[0] == split)
    return [list(essay) for _, essay in groupby(rows, lambda row: row[1])]


def _is_spelling_error(written: str, meant: str) -> bool:
    """Up to two edits, unless they only add or drop letters at an end, which is mostly grammar."""
    return OSA.distance(written, meant) <= 2 and written not in meant and meant not in written


def _alone(written: str, meant: str) -> Passage:
    return Passage(written, (Case(0, written, meant),))
