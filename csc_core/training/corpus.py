"""Reading clean text and written/correct pairs."""

import gzip
import random
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from csc_core.chinese.script import to_simplified, traditional_lean
from csc_core.chinese.symbols import fold, sentence_spans
from csc_core.errors import CscError

HELD_OUT_CHARACTERS = 30_000
HELD_OUT_SHARE = 0.15


@dataclass(frozen=True, slots=True)
class Pair:
    written: str
    correct: str

    @property
    def is_development(self) -> bool:
        """Whether the pair is in the fixed fifth that nothing is fitted to."""
        return zlib.crc32(self.correct.encode()) % 5 == 0


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The files named, and those under the folders named, hidden ones aside."""
    files = []
    for path in paths:
        inside = (file for file in path.rglob("*") if file.is_file())
        visible = (file for file in inside if "/." not in f"/{file.relative_to(path).as_posix()}")
        files.extend(sorted(visible) if path.is_dir() else [path])
    return files


def read_lines(path: Path) -> list[str]:
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (OSError, EOFError) as error:
        raise CscError(f"{path}: {error}") from error
    return data.decode("utf-8").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_pairs(path: Path) -> list[Pair]:
    """Read `written<TAB>correct` rows."""
    pairs = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        cells = line.split("\t")
        if len(cells) != 2 or not all(cells):
            raise CscError(
                f"{path}:{number}: expected the written text, a tab and the correct text"
            )
        pairs.append(Pair(*cells))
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


# By the start of a file's name: everyday prose is scarce in the corpus, and statutes repeat.
_GENRE_WEIGHTS = {"news": 1.6, "wiki": 2.0, "essay": 3.5, "blog": 1.5, "tech": 0.7, "law": 0.5}


class Corpus:
    """Sources of clean paragraphs, drawn by the root of their size so that none swamps the rest."""

    def __init__(self, sources: dict[Path, list[str]]) -> None:
        self._sources = list(sources.values())
        self._weights = []
        for path, paragraphs in sources.items():
            size = sum(map(len, paragraphs))
            share = size**0.5 * _GENRE_WEIGHTS.get(path.name.split("_")[0], 1.0)
            self._weights.append(share * len(paragraphs) / max(size, 1))

    def sentences(self, rng: random.Random) -> Iterator[str]:
        while True:
            paragraphs = rng.choices(self._sources, self._weights)[0]
            yield from sentences_of(rng.choice(paragraphs))
