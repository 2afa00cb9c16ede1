"""Sentences with errors, as batches of labels for the pointer network."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import torch
from torch import Tensor

from csc_core.chinese.network.building import batches, padded_ids
from csc_core.chinese.network.pointer import DELETE, FIRST_POSITION, GENERATE
from csc_core.chinese.text.edit import Edit, edits_between
from csc_core.chinese.text.symbols import FIRST_HAN, MASK, MAX_SENTENCE, PAD, alphabet
from csc_core.corpora.chinese import Corpus, Pair, simplified_symbols
from csc_core.training.chinese.noise import ErrorGenerator

IGNORED = -100
SYMBOLS_PER_ERROR = 22  # far denser than life, to learn fast; the decision model restores the odds
CLEAN_SHARE = 0.15
MASK_SHARE = 0.1  # of right characters, in the sentences that get any
MASKED_SENTENCES = 0.5
_CONTEXT = 16  # symbols kept on each side of a real error
_PAUSE = re.compile("[，。；？！]")


class Example(NamedTuple):
    written: str
    mends: list[Edit]


class Batch(NamedTuple):
    """Every tensor is (batch, length)."""

    ids: Tensor
    output: Tensor  # the right symbol of each position
    pointer: Tensor  # the pointer's right column, or IGNORED
    inserted: Tensor  # the symbol missing after each position, or PAD


def synthetic_examples(
    corpus: Corpus, generator: ErrorGenerator, rng: random.Random
) -> Iterator[Example]:
    for sentence in corpus.sentences(rng):
        errors = 0
        if rng.random() > CLEAN_SHARE:
            errors = int(len(sentence) / SYMBOLS_PER_ERROR * rng.uniform(0.4, 1.6) + rng.random())
        yield Example(*generator.corrupt(sentence, errors))


def example_of(pair: Pair) -> Example:
    """A long pair is cut to the clauses round its errors."""
    written = simplified_symbols(pair.written)
    mends = edits_between(written, simplified_symbols(pair.correct))
    start, end = 0, MAX_SENTENCE
    if mends:
        pauses = [pause.end() for pause in _PAUSE.finditer(written)]
        start = max((at for at in pauses if at <= mends[0].start - _CONTEXT), default=0)
        start = max(start, mends[0].start - MAX_SENTENCE // 2)
        end = min([start + MAX_SENTENCE, *(at for at in pauses if at >= mends[-1].end + _CONTEXT)])
    inside = [Edit(m.start - start, m.end - start, m.new) for m in mends if m.end <= end]
    return Example(written[start:end], inside)


def label(examples: Sequence[Example], generator: torch.Generator, hides: bool = True) -> Batch:
    ids = padded_ids([example.written for example in examples])
    output, inserted = ids.clone(), torch.full_like(ids, PAD)
    pointer = (torch.arange(ids.shape[1]) + FIRST_POSITION).repeat(len(ids), 1)
    hide = torch.rand(ids.shape, generator=generator) < MASK_SHARE
    hide &= torch.rand(len(ids), 1, generator=generator) < MASKED_SENTENCES * hides
    for row, (written, mends) in enumerate(examples):
        for start, end, new in mends:
            old, meant = written[start:end], alphabet().encode(new).tolist()
            hide[row, max(start - 1, 0) : end + 3] = False  # an error keeps its neighbours
            for column, (was, now) in enumerate(zip(old, new, strict=False), start + 1):
                if was != now:
                    output[row, column] = meant[column - start - 1]
                    moved = sorted(old) == sorted(new)
                    pointer[row, column] = (
                        FIRST_POSITION + start + 1 + old.index(now) if moved else GENERATE
                    )
            pointer[row, start + 1 + len(new) : end + 1] = DELETE
            if (
                not new
                and written[max(2 * start - end, 0) : start] != old == written[end:][: len(old)]
            ):
                # Of two equal runs it is always the second that goes.
                pointer[row, start + 1 : end + 1] = FIRST_POSITION + torch.arange(start, end) + 1
                pointer[row, end + 1 : end + 1 + len(old)] = DELETE
            if len(new) > len(old) and meant[len(old)] >= FIRST_HAN:
                inserted[row, end] = meant[len(old)]
    hide &= ids >= FIRST_HAN
    pointer[hide | (ids < FIRST_HAN) | (output < FIRST_HAN)] = IGNORED
    return Batch(ids.masked_fill(hide, MASK), output, pointer, inserted)


def shuffled_batches(
    examples: Iterator[Example], tokens: int, rng: random.Random, hides: bool
) -> Iterator[Batch]:
    generator = torch.Generator().manual_seed(rng.getrandbits(32))
    while pool := list(islice(examples, tokens)):
        groups = list(batches([example.written for example in pool], tokens))
        rng.shuffle(groups)
        for group in groups:
            yield label([pool[i] for i in group], generator, hides)
