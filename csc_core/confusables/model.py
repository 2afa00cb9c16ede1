"""A linear model for each confusion set, and the one file that holds them."""

import json
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from csc_core.catalogue import _
from csc_core.confusables.features import MEANINGS
from csc_core.confusables.tokens import Members
from csc_core.confusables.word_classes import Floats, Hashes, WordClasses
from csc_core.errors import CscError
from csc_core.project.trained import TrainedFile, require_format
from csc_core.sorted_keys import look_up

FORMAT = 1
LEAST_MARGIN = 2.0
SHIPPED = Path(__file__).parent.parent / "data" / "english" / "confusables.safetensors"
_MOST_WEIGHT = 1e4  # far above any that training gives, and far below an overflow
_WORD_TENSORS = [field.name for field in fields(WordClasses)]
_SET_TENSORS = ["keys", "levels", "slopes"]


def probabilities(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Floats = odds / odds.sum(-1, keepdims=True)
    return shares


@dataclass(frozen=True, slots=True)
class SetModel:
    """Scores are log odds against the first member, which therefore has no weights."""

    members: Members  # folded
    keys: Hashes  # of the features, sorted
    levels: NDArray[np.int8]  # (keys, members - 1): the weights, in steps
    step: float
    slopes: Floats  # (dimensions of `meanings`, members), the first column zero
    margins: tuple[float, ...]  # by written member: the log odds that another needs to replace it
    quiet: bool = True  # whether it is on below high sensitivity

    def weights(self, keys: Hashes) -> Floats:
        """What each feature says for each member: (*keys.shape, members)."""
        rows, found = look_up(self.keys, keys)
        weights = np.zeros((*keys.shape, len(self.members)), np.float32)
        weights[..., 1:] = self.levels[rows] * found[..., None] * np.float32(self.step)
        return weights

    def scores(self, keys: Hashes, meanings: Floats) -> Floats:
        """(windows, members), from `feature_keys` and `meanings`."""
        # Unlike a matrix product's, each row's rounding does not depend on the other rows.
        scores: Floats = self.weights(keys).sum(1) + np.einsum("wd,dm->wm", meanings, self.slopes)
        return scores

    def is_sound(self, dimensions: int) -> bool:
        """Whether its parts fit each other, and word vectors of so many dimensions."""
        size = len(self.members)
        return (
            all(isinstance(member, str) for member in self.members)
            and self.keys.dtype == np.uint32
            and self.levels.dtype == np.int8
            and self.keys.shape == (max(self.keys.size, 1),)
            and self.levels.shape == (self.keys.size, size - 1)
            and self.slopes.shape == (MEANINGS * dimensions, size)
            and bool(np.all(np.abs(np.append(self.slopes, self.step)) < _MOST_WEIGHT))
            and len(self.margins) == size
            and all(margin >= LEAST_MARGIN for margin in self.margins)
        )


@dataclass(frozen=True, slots=True)
class Model:
    """It holds its own word classes, so a team's model outlives the release that trained it."""

    word_classes: WordClasses
    sets: tuple[SetModel, ...]

    def only(self, wanted: Callable[[SetModel], bool]) -> "Model | None":
        """The model of some of the sets; None if there are none."""
        sets = tuple(filter(wanted, self.sets))
        return Model(self.word_classes, sets) if sets else None

    def to_bytes(self) -> bytes:
        tensors = {f"words.{name}": getattr(self.word_classes, name) for name in _WORD_TENSORS}
        for number, model in enumerate(self.sets):
            tensors |= {f"{name}.{number}": getattr(model, name) for name in _SET_TENSORS}
        sets = [
            {"members": m.members, "step": m.step, "margins": m.margins, "quiet": m.quiet}
            for m in self.sets
        ]
        config = json.dumps({"format": FORMAT, "sets": sets})
        contiguous = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
        return save(contiguous, {"config": config})


def _read(path: Path) -> Model:
    try:
        with safe_open(path, "numpy") as file:
            config = json.loads(file.metadata()["config"])
            require_format(config["format"], FORMAT)
            tensor = file.get_tensor
            classes = WordClasses(*(tensor(f"words.{name}") for name in _WORD_TENSORS))
            sets = tuple(
                SetModel(
                    tuple(entry["members"]),
                    tensor(f"keys.{number}"),
                    tensor(f"levels.{number}"),
                    float(entry["step"]),
                    tensor(f"slopes.{number}"),
                    tuple(map(float, entry["margins"])),
                    entry["quiet"],
                )
                for number, entry in enumerate(config["sets"])
            )
    except (SafetensorError, KeyError, TypeError, AttributeError, OverflowError) as error:
        raise ValueError(_("it is not a model of confusion sets ({error})", error=error)) from error
    if not classes.is_sound() or not all(s.is_sound(classes.vectors.shape[1]) for s in sets):
        raise ValueError(_("its tables are damaged"))
    return Model(classes, sets)


TEAM_MODEL = TrainedFile("confusion-sets.safetensors", "csc-lsp train sets", _read, 200_000_000)


@cache
def shipped_model() -> Model:
    try:
        return _read(SHIPPED)
    except (OSError, ValueError) as error:
        raise CscError(
            _("{file} cannot be used: {error}. Install csc-lsp again", file=SHIPPED, error=error)
        ) from error


def shipped_set_with(members: Members) -> SetModel | None:
    """The shipped set that holds all these words, so that a team need not train them."""
    return next((s for s in shipped_model().sets if set(members) <= set(s.members)), None)
