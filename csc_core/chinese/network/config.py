"""A model's sizes, as its folder's config.json holds them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from csc_core.catalogue import _
from csc_core.errors import ModelError

FORMAT = 2  # format 1 has no exits, no checksums and no error model of its own
CONFIG_FILE = "config.json"
LARGEST_SIZE = 2048


class EncoderEntry(NamedTuple):
    name: str  # of its class, which is imported with torch, and so only when it is needed
    pretrained: bool  # whether it runs on bert-base-chinese


ENCODERS = {
    "lstm": EncoderEntry("csc_core.chinese.network.lstm:LstmEncoder", pretrained=False),
    "bert": EncoderEntry("csc_core.chinese.network.bert:BertEncoder", pretrained=True),
}


@dataclass(frozen=True, slots=True)
class ModelConfig:
    encoder: str
    # What it costs to leave the confusion set: everything, a learnt price, or nothing.
    guidance: Literal["mask", "price", "none"]
    gate: int = 128  # the width of the pointer head
    embedding: int = 128  # this and the next two are the LSTM network's
    hidden: int = 192  # of the decoder, and of each direction of the encoder
    attention: int = 16
    dropout: float = 0.0
    rank: int = 16  # of BERT's adapter
    exits: Sequence[int] = ()  # the depths after which the encoder also learns to doubt a place

    format: int = FORMAT

    def __post_init__(self) -> None:
        if self.encoder not in ENCODERS or self.guidance not in ("mask", "price", "none"):
            raise ValueError(
                _(
                    "unknown encoder or guidance: {encoder!r}, {guidance!r}",
                    encoder=self.encoder,
                    guidance=self.guidance,
                )
            )
        for size in ("gate", "embedding", "hidden", "attention", "rank"):
            if not 1 <= getattr(self, size) <= LARGEST_SIZE:
                raise ValueError(
                    _(
                        "{size} must be from 1 to {largest_size}",
                        size=size,
                        largest_size=LARGEST_SIZE,
                    )
                )

    @property
    def pretrained(self) -> bool:
        return ENCODERS[self.encoder].pretrained

    def save(self, folder: Path) -> None:
        fields = asdict(self)
        (folder / CONFIG_FILE).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")

    @staticmethod
    def load(folder: Path) -> "ModelConfig":
        path = folder / CONFIG_FILE
        try:
            fields = dict(json.loads(path.read_bytes()))
            version = fields.get("format")
            if version not in range(1, FORMAT + 1):
                raise ValueError(
                    _(
                        "it has format {version!r}, and this release reads up to {format}",
                        version=version,
                        format=FORMAT,
                    )
                )
            config = ModelConfig(**fields)
        except (OSError, ValueError, TypeError) as error:
            raise ModelError(
                _(
                    "{folder} is not a usable model folder: {file}: {error}",
                    folder=folder,
                    file=CONFIG_FILE,
                    error=error,
                )
            ) from error
        return config


PRESETS = {
    "small": ModelConfig("lstm", "mask"),
    "base": ModelConfig("bert", "price", gate=192, exits=(2, 4, 6, 8)),
}
