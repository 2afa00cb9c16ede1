"""Building, loading and saving pointer networks."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from pkgutil import resolve_name

import torch
from safetensors.torch import load_file, save

from csc_core.chinese.network.config import ENCODERS, ModelConfig
from csc_core.chinese.network.pointer import Encoder, PointerNetwork
from csc_core.chinese.text.symbols import alphabet
from csc_core.text.atomic_write import write_file

NETWORK_FILE = "network.safetensors"
_PADDING = 400  # the most that a batch may have: about what one more batch would cost


def build_network(
    config: ModelConfig,
    device: torch.device,
    *,
    trained: Path | None,
    pretrained: Path | None,
    learning: bool = False,
) -> PointerNetwork:
    """Make a network, with the weights of the model folder `trained` if there is one."""
    encoder: Encoder = resolve_name(ENCODERS[config.encoder].name)(config, pretrained)
    network = PointerNetwork(config, encoder)
    if trained:
        # A network that is to learn may gain exits.
        fresh = {k: v for k, v in network.state_dict().items() if learning and "exits." in k}
        network.load_state_dict(fresh | load_file(trained / NETWORK_FILE))
    network.train(learning).requires_grad_(learning)
    network.precision = encoder.prepare(device)
    return network.to(device)


def save_network(network: torch.nn.Module, config: ModelConfig, folder: Path) -> None:
    config.save(folder)
    halves = {
        name: tensor.to("cpu", torch.float16) for name, tensor in network.state_dict().items()
    }
    write_file(folder / NETWORK_FILE, save(halves))


def batches(sentences: Sequence[str], tokens: int) -> Iterator[list[int]]:
    """Group the indexes of sentences of like length, about `tokens` to a batch with its padding."""
    batch: list[int] = []
    used = 0
    for index in sorted(range(len(sentences)), key=lambda i: len(sentences[i])):
        length = len(sentences[index]) + 2
        size = length * (len(batch) + 1)
        if batch and (size > tokens or size - length - used > _PADDING):
            yield batch
            batch, used = [], 0
        batch.append(index)
        used += length
    if batch:
        yield batch


def padded_ids(sentences: Sequence[str]) -> torch.Tensor:
    return torch.from_numpy(alphabet().encode_rows(sentences))
