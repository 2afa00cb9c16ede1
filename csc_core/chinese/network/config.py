"""A model's sizes, as its folder's config.json holds them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from csc_core.errors import ModelError

FORMAT = 1
CONFIG_FILE = "config.json"
LARGEST_SIZE = 2048


@dataclass(frozen=True, slots=True)
class ModelConfig:
    encoder: Literal["lstm", "bert"]
    # What it costs to leave the confusion set: everything, a learnt price, or nothing.
    guidance: Literal["mask", "price", "none"]
    gate: int = 128  # the width of the pointer head
    embedding: int = 128  # this and the next two are the LSTM network's
    hidden: int = 192  # of the decoder, and of each direction of the encoder
    attention: int = 16
    dropout: float = 0.0
    rank: int = 16  # of BERT's adapter
    exits: Sequence[int] = ()  # the depths after which the encoder also learns to doubt a place

    def __post_init__(self) -> None:
        if self.encoder not in ("lstm", "bert") or self.guidance not in ("mask", "price", "none"):
            raise ValueError(f"unknown encoder or guidance: {self.encoder!r}, {self.guidance!r}")
        for size in ("gate", "embedding", "hidden", "attention", "rank"):
            if not 1 <= getattr(self, size) <= LARGEST_SIZE:
                raise ValueError(f"{size} must be from 1 to {LARGEST_SIZE}")

    def save(self, folder: Path) -> None:
        fields = {"format": FORMAT, **asdict(self)}
        (folder / CONFIG_FILE).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")

    @staticmethod
    def load(folder: Path) -> "ModelConfig":
        path = folder / CONFIG_FILE
        try:
            fields = dict(json.loads(path.read_bytes()))
            version = fields.pop("format", None)
            if version != FORMAT:
                raise ValueError(
                    f"it has format {version!r}, and this release reads format {FORMAT}"
                )
            config = ModelConfig(**fields)
        except (OSError, ValueError, TypeError) as error:
            raise ModelError(
                f"{folder} is not a usable model folder: {CONFIG_FILE}: {error}"
            ) from error
        return config


PRESETS = {
    "small": ModelConfig("lstm", "mask"),
    "base": ModelConfig("bert", "price", gate=192, exits=(2, 4, 6, 8)),
}
