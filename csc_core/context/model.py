"""A linear model for each confusion set, and the one file that holds them."""

import json
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from csc_core.context.tokens import Members
from csc_core.context.word_classes import Floats, Hashes, WordClasses, look_up
from csc_core.errors import ModelError

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "data" / "english" / "confusables.safetensors"
_WORD_TENSORS = [field.name for field in fields(WordClasses)]
_SET_TENSORS = ["keys", "levels", "slopes"]


def team_model_path(root: Path) -> Path:
    return root / ".csc" / "confusion-sets.safetensors"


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
        scores: Floats = self.weights(keys).sum(1) + meanings @ self.slopes
        return scores


@dataclass(frozen=True, slots=True)
class Model:
    """It holds its own word classes, so a team's model outlives the release that trained it."""

    word_classes: WordClasses
    sets: tuple[SetModel, ...]

    def only(self, wanted: Callable[[SetModel], bool]) -> "Model | None":
        """The model of some of the sets; None if there are none."""
        sets = tuple(filter(wanted, self.sets))
        return Model(self.word_classes, sets) if sets else None

    def save(self, path: Path) -> None:
        tensors = {f"words.{name}": getattr(self.word_classes, name) for name in _WORD_TENSORS}
        for number, model in enumerate(self.sets):
            tensors |= {f"{name}.{number}": getattr(model, name) for name in _SET_TENSORS}
        sets = [
            {"members": m.members, "step": m.step, "margins": m.margins, "quiet": m.quiet}
            for m in self.sets
        ]
        config = json.dumps({"format": FORMAT, "sets": sets})
        contiguous = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")  # a running server must never read half a file
        unfinished.unlink(missing_ok=True)  # it might be a link to another file
        unfinished.write_bytes(save(contiguous, {"config": config}))
        unfinished.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Model":
        try:
            with safe_open(path, "numpy") as file:
                config = json.loads(file.metadata()["config"])
                if config["format"] != FORMAT:
                    raise ModelError(
                        f"{path} has format {config['format']}, and this release reads format "
                        f"{FORMAT}: upgrade csc-lsp, or run `csc-lsp train sets` again"
                    )
                tensor = file.get_tensor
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
                return cls(WordClasses(*(tensor(f"words.{name}") for name in _WORD_TENSORS)), sets)
        except (OSError, SafetensorError, ValueError, KeyError, TypeError) as error:
            raise ModelError(
                f"{path} is not a readable model of confusion sets ({error}): "
                "run `csc-lsp train sets` again"
            ) from error
