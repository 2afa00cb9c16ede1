"""What the linear model weighs around a word: patterns hashed to 32 bits, and meanings.

Stored weights are keyed by these hashes, so a change here or in how tokens are described needs a
new format version in `model.py`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from csc_core.confusables.tokens import EDGE, REACH, Ids, Members, is_chinese
from csc_core.confusables.word_classes import (
    BROAD,
    CASE,
    ENDING,
    FINE,
    TAG,
    TAGS,
    WORD,
    Described,
    Floats,
    Hashes,
    hashes,
)

NO_FEATURE = 0
_ADJACENT = REACH + np.array([-2, -1, 1, 2])
MEANINGS = len(_ADJACENT) + 1  # the vectors that `meanings` joins
_ATTRIBUTES = {"w": WORD, "t": TAG, "a": TAGS, "b": BROAD, "f": FINE, "e": ENDING, "c": CASE}

# A letter of _ATTRIBUTES and an offset: "w-1 t1" is the word before and the tag after.
_WORD_RUNS = """w-1, w1, w-2, w2, w-2 w-1, w-1 w1, w1 w2, w-3 w-2 w-1, w-2 w-1 w1, w-1 w1 w2,
    w1 w2 w3"""
_CLASS_RUNS = """t-1, t1, t-2, t2, t-3, t3, a-1, a1, a2, b-1, b1, b-2, b2, f-1, f1, f-2, f2, e-1,
    e1, t-2 t-1, t-1 t1, t1 t2, a1 a2, b-2 b-1, b-1 b1, b1 b2, f-1 f1, t-3 t-2 t-1, t-2 t-1 t1,
    t-1 t1 t2, t1 t2 t3, w-1 t1, t-1 w1, t-2 w-1, w-2 t-1, w1 t2, t1 w2, w-1 b1, b-1 w1, b-2 w-1,
    w1 b2, b1 w2, t-1 t1 w2, c-1 t-1, c1 t1"""


@dataclass(frozen=True, slots=True)
class Template:
    name: str  # templates of one name share their weights
    slots: tuple[tuple[int, int], ...]  # attribute and offset
    floating: bool = False  # it matches anywhere in a range, so the sentence's edge is no match


def _fixed(patterns: str) -> list[Template]:
    runs = (pattern.split() for pattern in patterns.split(","))
    return [
        Template(" ".join(run), tuple((_ATTRIBUTES[slot[0]], int(slot[1:])) for slot in run))
        for run in runs
    ]


def _floating(name: str, attribute: int, offsets: Iterable[int], size: int = 1) -> list[Template]:
    return [
        Template(name, tuple((attribute, first + i) for i in range(size)), floating=True)
        for first in offsets
    ]


@cache
def templates_for(members: Members) -> tuple[Template, ...]:
    before, after = range(-REACH, -1), range(2, REACH + 1)
    shared = [
        Template("bias", ()),
        *_fixed(_WORD_RUNS),
        *_floating("word before", WORD, before),
        *_floating("word after", WORD, after),
    ]
    if is_chinese(members):
        return (
            *shared,
            *_fixed("w-3 w-2, w2 w3, w-3, w3"),
            *_floating("pair", WORD, [*before, *range(1, REACH)], size=2),
        )
    return (
        *shared,
        *_fixed(_CLASS_RUNS),
        *_floating("tag before", TAG, range(-7, -1)),
        *_floating("tag after", TAG, range(2, 6)),
        *_floating("cluster", FINE, [*range(-5, -1), *range(2, 6)]),
    )


def feature_keys(members: Members, described: Described, windows: Ids) -> Hashes:
    """One key for each window and template."""
    templates = templates_for(members)
    columns = np.ascontiguousarray(windows.T)
    keys = np.repeat(hashes(template.name for template in templates)[:, None], len(windows), 1)
    for key, template in zip(keys, templates, strict=True):
        for attribute, offset in template.slots:
            key ^= described.values[attribute][columns[REACH + offset]]
            key *= np.uint32(0x9E3779B1)
            key ^= key >> 15
        if template.floating:
            for _, offset in template.slots:
                key[columns[REACH + offset] == EDGE] = NO_FEATURE
    return np.ascontiguousarray(keys.T)


def meanings(described: Described, windows: Ids) -> Floats:
    """For each window, the vectors of the four nearest words, and the topic of all its words."""
    adjacent = described.vectors[windows[:, _ADJACENT]]
    around = np.delete(windows, REACH, 1)
    topic = described.salience[around][:, None] @ described.vectors[around]
    return (np.hstack([adjacent, topic]) / 2).astype(np.float32).reshape(len(windows), -1)
