"""Building, loading and saving pointer networks."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name

import torch
from safetensors.torch import load_file, save

from csc_core.chinese.network.config import ENCODERS, ModelConfig
from csc_core.chinese.network.pointer import Encoder, PointerNetwork
from csc_core.chinese.text.symbols import alphabet
from csc_core.text.atomic_write import write_file

NETWORK_FILE = "network.safetensors"
_STEPS = "/steps"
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
        network.load_state_dict(_unpacked(load_file(trained / NETWORK_FILE)))
    network.train(learning).requires_grad_(learning)
    network.precision = encoder.prepare(device)
    return network.to(device)


def save_network(network: torch.nn.Module, config: ModelConfig, folder: Path) -> None:
    config.save(folder)
    write_file(folder / NETWORK_FILE, save(dict(_packed(network.state_dict()))))


def _packed(state: Mapping[str, torch.Tensor]) -> Iterator[tuple[str, torch.Tensor]]:
    """Half precision; but an adapter's matrices as bytes, with a step for each row."""
    for name, tensor in state.items():
        if name.endswith((".down", ".up")):
            steps = tensor.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            yield name, (tensor / steps).round().to("cpu", torch.int8)
            yield name + _STEPS, steps.cpu()
        else:
            yield name, tensor.to("cpu", torch.float16)


def _unpacked(saved: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {
        name: tensor.float() * saved.get(name + _STEPS, 1)
        for name, tensor in saved.items()
        if not name.endswith(_STEPS)
    }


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
