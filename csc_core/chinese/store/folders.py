"""Finding and loading the models of the Chinese checker. Nothing here touches the network."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from csc_core.catalogue import _
from csc_core.chinese.network.config import PRESETS, ModelConfig
from csc_core.errors import ModelError

if TYPE_CHECKING:
    from csc_core.chinese.model import Model
    from csc_core.chinese.network.reader import Reader
    from csc_core.chinese.tables.error_model import ErrorModel
    from csc_core.chinese.tables.ngrams import NGrams

SHIPPED = Path(__file__).parents[2] / "data" / "models"
COUNTS_FILE = "counts.safetensors"  # the n-grams of a team's own text; optional


def model_folder(name: str) -> Path:
    """The folder of `small`, of `base`, or of the model at the path `name`."""
    return SHIPPED / name if name in PRESETS else Path(name).expanduser()


def needs_encoder(name: str) -> bool:
    """Whether the model runs on bert-base-chinese."""
    return ModelConfig.load(model_folder(name)).pretrained


def bert_folder() -> Path:
    from csc_core.chinese.store.hub import encoder_folder

    folder = encoder_folder()
    if folder is None:
        raise ModelError(
            _("bert-base-chinese is not on this machine; run `csc-lsp model download`")
        )
    return folder


@contextmanager
def reading_model(folder: Path) -> Iterator[None]:
    """Turn the ways in which a damaged model folder fails into a ModelError that names it."""
    from safetensors import SafetensorError

    try:
        yield
    except (OSError, SafetensorError, RuntimeError, ValueError, KeyError, TypeError) as error:
        cause = " ".join(str(error).split())[:200]
        raise ModelError(
            _("the model in {folder} cannot be loaded: {cause}", folder=folder, cause=cause)
        ) from error


def load_reader(folder: Path, device: str) -> "Reader":
    config = ModelConfig.load(folder)
    pretrained = bert_folder() if config.pretrained else None

    import torch

    from csc_core.chinese.network.building import build_network
    from csc_core.chinese.network.device import pick_device
    from csc_core.chinese.network.reader import Reader

    build = partial(build_network, config, trained=folder, pretrained=pretrained)
    try:
        return Reader(build(pick_device(device)))
    except torch.OutOfMemoryError:  # other programs fill the GPU
        if device != "auto":
            raise
        return Reader(build(pick_device("cpu")))


def load_ngrams(folder: Path) -> "NGrams":
    from csc_core.chinese.tables.ngrams import CountTable, NGrams, shipped_counts

    own = [CountTable(folder / COUNTS_FILE)] if (folder / COUNTS_FILE).exists() else []
    return NGrams([shipped_counts(), *own])


def load_errors(folder: Path) -> "ErrorModel":
    from csc_core.chinese.tables.error_model import ERRORS_FILE, ErrorModel, error_model

    own = folder / ERRORS_FILE
    return ErrorModel.load(own) if own.exists() else error_model()


@cache
def load_model(name: str, device: str = "auto") -> "Model":
    from csc_core.chinese.decide.decision import Decision
    from csc_core.chinese.model import Model
    from csc_core.chinese.store.checksums import verify

    folder = model_folder(name)
    with reading_model(folder):
        if ModelConfig.load(folder).format > 1:
            verify(folder)
        reader, decision = load_reader(folder, device), Decision.load(folder)
        return Model(name, reader, load_ngrams(folder), load_errors(folder), decision)
