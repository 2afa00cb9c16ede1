"""What a model learns from, and which part of it is kept from the network for the decision."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from csc_core.catalogue import _
from csc_core.corpora.chinese import (
    Pair,
    files_in,
    holds_pairs,
    in_documents,
    read_pairs,
    read_paragraphs,
    split_held_out,
)
from csc_core.corpora.marked import Marked, read_marked
from csc_core.errors import CscError

SHIPPED_RECIPE = Path(__file__).with_name("recipe.toml")


@dataclass(frozen=True)
class Text:
    name: str
    learnt: list[str]  # paragraphs
    held_out: list[str]
    weight: float = 1.0

    @staticmethod
    def read(path: Path, weight: float = 1.0) -> "Text":
        return Text(path.name, *split_held_out(read_paragraphs(path)), weight)


@dataclass(frozen=True)
class PairSet:
    name: str
    learnt: list[Pair]
    held_out: list[Sequence[Pair]]  # in documents
    weight: float = 1.0
    dense: bool = False

    @staticmethod
    def read(
        path: Path,
        held_out: float = 0.4,
        never_held_out: Sequence[str] = (),
        weight: float = 1.0,
        dense: bool = False,
    ) -> "PairSet":
        learnt: list[Pair] = []
        kept = []
        for i, document in enumerate(_documents(read_pairs(path))):
            due = int((i + 1) * held_out) > int(i * held_out)
            if due and document[0].source not in never_held_out:
                kept.append(document)
            else:
                learnt += document
        return PairSet(path.name, learnt, kept, weight, dense)


def _documents(pairs: list[Pair]) -> Iterator[Sequence[Pair]]:
    for _source, own in groupby(
        sorted(pairs, key=lambda pair: pair.source), lambda pair: pair.source
    ):
        yield from in_documents(list(own))


@dataclass(frozen=True)
class Recipe:
    texts: list[Text]
    pairs: list[PairSet]
    documents: Sequence[Marked] = ()  # these set thresholds, and are never learnt

    @staticmethod
    def of_files(paths: Sequence[Path], held_out: float) -> "Recipe":
        """Every file counts alike. `held_out` is the share of the pairs."""
        files = files_in(paths)
        return Recipe(
            [Text.read(path) for path in files if not holds_pairs(path)],
            [PairSet.read(path, held_out) for path in files if holds_pairs(path)],
        )

    @staticmethod
    def read(file: Path, data: Path) -> "Recipe":
        try:
            recipe = tomllib.loads(file.read_text(encoding="utf-8"))
            texts = [
                Text.read(path, float(weight))
                for pattern, weight in recipe["text"].items()
                for path in sorted(data.glob(pattern))
            ]
            pairs = [PairSet.read(data / own.pop("file"), **own) for own in recipe.get("pairs", ())]
            documents = [
                d for name in recipe.get("documents", ()) for d in read_marked(data / name)
            ]
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise CscError(
                _("{file} is not a usable recipe: {error!r}", file=file, error=error)
            ) from error
        return Recipe(texts, pairs, documents)

    @property
    def learnt_pairs(self) -> list[Pair]:
        return [pair for own in self.pairs for pair in own.learnt]

    @property
    def all_pairs(self) -> list[Pair]:
        return self.learnt_pairs + [
            p for own in self.pairs for pairs in own.held_out for p in pairs
        ]
