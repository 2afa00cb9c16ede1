"""Building, loading and saving pointer networks."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from csc_core.chinese.network.bert import BertEncoder
from csc_core.chinese.network.config import ModelConfig
from csc_core.chinese.network.device import pick_precision
from csc_core.chinese.network.int8 import int8_is_fast
from csc_core.chinese.network.lstm import LstmEncoder
from csc_core.chinese.network.pointer import PointerNetwork
from csc_core.chinese.text.symbols import PAD, alphabet

NETWORK_FILE = "network.safetensors"
_PADDING = 400  # the most that a batch may have: about what one more batch would cost


def build_network(
    config: ModelConfig,
    device: torch.device,
    *,
    trained: Path | None,
    bert: Path | None,
    learning: bool = False,
) -> PointerNetwork:
    """Make a network, with the weights of the model folder `trained` if there is one."""
    encoder = BertEncoder(config, bert) if bert else LstmEncoder(config)
    network = PointerNetwork(config, encoder)
    if trained:
        # A network that is to learn may gain exits.
        fresh = {k: v for k, v in network.state_dict().items() if learning and "exits." in k}
        network.load_state_dict(fresh | load_file(trained / NETWORK_FILE))
    network.train(learning).requires_grad_(learning)
    integers = int8_is_fast(device) and (not learning or pick_precision(device) == torch.bfloat16)
    # The LSTM gains little from bfloat16 when it only reads, and would lose its exactness.
    if learning or (bert and not integers):
        network.precision = pick_precision(device, learning=learning)
    if isinstance(encoder, BertEncoder):
        encoder.load(network.precision, integers)
    return network.to(device)


def save_network(network: torch.nn.Module, config: ModelConfig, folder: Path) -> None:
    config.save(folder)
    halves = {
        name: tensor.to("cpu", torch.float16) for name, tensor in network.state_dict().items()
    }
    save_file(halves, folder / NETWORK_FILE)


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
    """Rows of START, a sentence, END and padding."""
    lengths = np.array([len(sentence) + 2 for sentence in sentences])
    ids = np.full((len(sentences), lengths.max()), PAD)
    ids[np.arange(ids.shape[1]) < lengths[:, None]] = alphabet().encode_sentences(sentences)
    return torch.from_numpy(ids)
