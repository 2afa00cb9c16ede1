"""Corpora with parts of speech: Brown and People's Daily."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from csc_core.catalogue import _
from csc_core.corpora.rows import read_rows
from csc_core.errors import CscError

T = TypeVar("T")

TEST_SHARE = 0.2
_TAG_DECORATION = re.compile(r"(?<=/)FW-|-(?:TL|HL|NC)\b")
_BROWN_SPACING = re.compile(r" (?=[.,;:?!)]|'')|(?<=``) |(?<=\() ")


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    source: str
    words: tuple[str, ...]
    tags: tuple[str, ...]


def read_tagged(path: Path) -> list[TaggedSentence]:
    """Read rows of an id, a tab and `word/TAG` tokens."""
    sentences = []
    for source, tokens in read_rows(path, 2):
        pairs = (token.rsplit("/", 1) for token in _TAG_DECORATION.sub("", tokens).split())
        try:
            words, tags = zip(*pairs, strict=True)
        except ValueError as error:
            raise CscError(
                _(
                    "{file}: expected word/TAG tokens in the row of {source}",
                    file=path,
                    source=source,
                )
            ) from error
        sentences.append(TaggedSentence(source, words, tags))
    return sentences


def as_typed(words: Iterable[str]) -> str:
    """A sentence of the Brown corpus as one would type it."""
    text = _BROWN_SPACING.sub("", " ".join(words))
    return re.sub(r"([;:?!])\1", r"\1", re.sub(r"``|''", '"', text))


def split(items: Sequence[T], seed: int) -> tuple[list[T], list[T]]:
    """A random four fifths for training, and the rest."""
    shuffled = random.Random(seed).sample(items, len(items))
    cut = round(len(items) * TEST_SHARE)
    return shuffled[cut:], shuffled[:cut]
