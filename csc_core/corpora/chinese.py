"""Reading clean text and written/correct pairs."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from csc_core.catalogue import _
from csc_core.chinese.text.script import to_simplified, traditional_lean
from csc_core.chinese.text.symbols import fold, sentence_spans
from csc_core.corpora.rows import read_lines
from csc_core.corpora.sgml import sgml_pairs
from csc_core.errors import CscError
from csc_core.prose import extract, language_of
from csc_core.text.characters import HAN_CHARACTER
from csc_core.text_file import read_text

PAIR_SUFFIXES = (".tsv", ".sgml")
PAIRS_PER_DOCUMENT = 200
HELD_OUT_CHARACTERS = 30_000
HELD_OUT_SHARE = 0.15
LEAST_TEXT = 200  # characters


@dataclass(frozen=True, slots=True)
class Pair:
    written: str
    correct: str
    source: str = ""  # the book or repository, where a file has several


def in_documents(pairs: Sequence[Pair]) -> Iterator[Sequence[Pair]]:
    for first in range(0, len(pairs), PAIRS_PER_DOCUMENT):
        yield pairs[first : first + PAIRS_PER_DOCUMENT]


def holds_pairs(path: Path) -> bool:
    return Path(path.name.removesuffix(".xz")).suffix.lower() in PAIR_SUFFIXES


def _is_data(path: Path) -> bool:
    return holds_pairs(path) or path.suffix == ".gz" or language_of(path.name) is not None


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The files named, and under the folders named those of a known format that are not hidden."""
    files = []
    for path in paths:
        inside = (file for file in path.rglob("*") if file.is_file() and _is_data(file))
        visible = (file for file in inside if "/." not in f"/{file.relative_to(path).as_posix()}")
        files.extend(sorted(visible) if path.is_dir() else [path])
    return files


def read_paragraphs(path: Path) -> list[str]:
    """The prose of a document, or each line of a .gz file."""
    if path.suffix == ".gz":
        return read_lines(path)
    passages = extract(read_text(path).text, language_of(path.name) or "plaintext")
    return [prose.text for prose in passages]


def read_pairs(path: Path) -> list[Pair]:
    """Read `written<TAB>correct` rows, which may go on with a kind and a source, or SGML."""
    if path.suffix.lower() == ".sgml":
        return [Pair(*pair) for pair in sgml_pairs("\n".join(read_lines(path)), str(path))]
    pairs = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        cells = line.split("\t")
        if len(cells) not in (2, 4) or not all(cells):
            raise CscError(
                _(
                    "{file}:{line}: expected the written text, a tab and the correct text",
                    file=path,
                    line=number,
                )
            )
        pairs.append(Pair(*cells[:2], *cells[3:]))
    return pairs


def split_held_out(paragraphs: list[str]) -> tuple[list[str], list[str]]:
    """Keep a source's end from the counts and the networks, for the decision model to learn on."""
    left = min(HELD_OUT_CHARACTERS, HELD_OUT_SHARE * sum(map(len, paragraphs)))
    cut = len(paragraphs)
    while cut and left >= len(paragraphs[cut - 1]):
        cut -= 1
        left -= len(paragraphs[cut])
    return paragraphs[:cut], paragraphs[cut:]


def simplified_symbols(text: str) -> str:
    symbols = fold(text)[0]
    return to_simplified(symbols) if traditional_lean(symbols) > 0 else symbols


def sentences_of(paragraph: str) -> list[str]:
    symbols = simplified_symbols(paragraph)
    return [symbols[start:end] for start, end in sentence_spans(symbols)]


class Corpus:
    """Sources of clean paragraphs, drawn by the root of their size so that none swamps the rest."""

    def __init__(self, sources: Iterable[tuple[list[str], float]]) -> None:
        """Each source comes with a weight."""
        self._sources, self._weights, self.size = [], [], 0
        for texts, weight in sources:
            paragraphs = list(filter(HAN_CHARACTER.search, texts))
            size = sum(map(len, paragraphs))
            self._sources.append(paragraphs)
            self.size += size
            self._weights.append(weight * size**0.5 * len(paragraphs) / max(size, 1))
        if self.size < LEAST_TEXT:
            raise CscError(
                _(
                    "too little Chinese text to train on: at least {least} characters are needed",
                    least=LEAST_TEXT,
                )
            )

    def sentences(self, rng: random.Random) -> Iterator[str]:
        while True:
            paragraphs = rng.choices(self._sources, self._weights)[0]
            yield from sentences_of(rng.choice(paragraphs))
