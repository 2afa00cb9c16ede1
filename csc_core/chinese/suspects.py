"""What a model makes of a sentence on its own, and how the cache holds that."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from csc_core.chinese.tables.ngrams import Floats
from csc_core.chinese.text.edit import Edit

_NAMES = "names"  # the key of the features' names, which all suspects share


class Store(Protocol):
    """The part of the result cache that belongs to one model."""

    def get(self, keys: Sequence[str]) -> dict[str, bytes]: ...

    def put(self, values: Mapping[str, bytes]) -> None: ...


class Reading(NamedTuple):
    """All that a sentence's suspects depend on."""

    sentence: str
    hints: tuple[Edit, ...]
    skim: bool


class Suspect(NamedTuple):
    edit: Edit
    evidence: Floats  # a value for each of the model's features


Suspects = Mapping[Reading, tuple[Suspect, ...]]


def load_suspects(cache: Store, readings: Iterable[Reading]) -> tuple[Suspects, list[str]]:
    """Those that the cache has, and the names of their features."""
    keys = {repr(reading): reading for reading in readings}
    found = cache.get([_NAMES, *keys]) if keys else {}
    names = json.loads(found.pop(_NAMES, b"[]"))
    usable = {keys[key]: value for key, value in found.items() if names or not value}
    return {reading: _unpacked(value) for reading, value in usable.items()}, names


def store_suspects(cache: Store, suspects: Suspects, names: list[str]) -> None:
    values = {repr(reading): _packed(own) for reading, own in suspects.items()}
    cache.put({**values, _NAMES: json.dumps(names).encode()} if any(values.values()) else values)


def _packed(suspects: tuple[Suspect, ...]) -> bytes:
    if not suspects:
        return b""
    edits = json.dumps([suspect.edit for suspect in suspects]).encode()
    return edits + b"\n" + b"".join(suspect.evidence.tobytes() for suspect in suspects)


def _unpacked(value: bytes) -> tuple[Suspect, ...]:
    if not value:
        return ()
    head, numbers = value.split(b"\n", 1)
    edits = [Edit(*edit) for edit in json.loads(head)]
    return tuple(map(Suspect, edits, np.frombuffer(numbers, np.float32).reshape(len(edits), -1)))
