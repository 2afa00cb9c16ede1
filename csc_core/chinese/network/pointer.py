"""The confusionset-guided pointer network (Wang, Tay and Zhong, 2019), over either encoder.

At each position the pointer picks an input position to copy, or one of two sentinels: generate a
character, or delete this one. Pointing at a neighbour mends a swap. A gate of its own inserts.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from csc_core.chinese.network.config import ModelConfig
from csc_core.chinese.network.device import mixed_precision
from csc_core.chinese.tables.confusion import GRADES, Grades, Shape, confusion_sets
from csc_core.chinese.text.symbols import FIRST_HAN, MASK, PAD, Ids

GENERATE, DELETE, FIRST_POSITION = 0, 1, 2  # the pointer's columns
IMPOSSIBLE = -1e4  # minus infinity, but an empty confusion set gives no NaN
EXIT_WIDTH = 32
_KEY = 32
_REACH = 3  # offsets beyond this share one bias

Narrow = Callable[[int, Tensor, Tensor], Tensor]
"""Given a depth, the states there of the live positions and their mask, says which stay live."""


class Encoder(nn.Module):
    """What the head needs of an encoder. Rows of `ids` are START, a sentence, END and padding."""

    state_width: int
    output_embedding: Tensor  # (symbols, width)
    output_bias: Tensor  # (symbols,)
    reads_output = False  # whether `decode` looks at `output`
    verifies = False  # whether asking it again about an edit is worth the time
    cpu_batch_tokens: int  # larger batches are no faster, and more is lost when one is given up
    # How it learns: the symbols of a batch, the rate, and the symbols of a run from nothing.
    learning: tuple[int, float, int]
    skimming: Mapping[int, float]  # by depth, the share of right findings that a probe may miss

    def prepare(self, device: torch.device) -> torch.dtype:
        """Get ready to read or to learn on `device`, and return the precision to do so in."""
        raise NotImplementedError

    def slow_steps(self) -> Iterable[nn.Module]:
        """The modules before which a batch can be given up."""
        return ()

    def forward(self, ids: Tensor, narrow: Narrow | None = None) -> Tensor:
        """Return states, (batch, length, state_width): 0 where `narrow`, if heeded, left off."""
        raise NotImplementedError

    def decode(self, ids: Tensor, states: Tensor, output: Tensor) -> Tensor:
        """Return contexts, (batch, length, width), each from the `output` before its position."""
        raise NotImplementedError


class OffsetBias(nn.Module):
    """A learnt score for looking from one position at another; it takes the one-hot's place."""

    def __init__(self, at_zero: float, elsewhere: float) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.full((2 * _REACH + 1,), elsewhere))
        self.bias.data[_REACH] = at_zero

    def forward(self, ids: Tensor) -> Tensor:
        places = torch.arange(ids.shape[1], device=ids.device)
        offsets = (places - places[:, None]).clamp(-_REACH, _REACH) + _REACH
        return self.bias[offsets] + IMPOSSIBLE * (ids == PAD)[:, None]  # (batch, length, length)


def padded(values: Tensor, real: Tensor) -> Tensor:
    """Lay out a row of `values` at each `real` position, and zeros at the others."""
    return values.new_zeros(*real.shape, values.shape[1]).index_put_((real,), values)


def sounds_of_symbols() -> Tensor:
    """An embedding row for each symbol's main reading; marks and placeholders get their own."""
    sounds = confusion_sets().readings[:, 0] + FIRST_HAN
    sounds[:FIRST_HAN] = np.arange(FIRST_HAN)
    return torch.from_numpy(sounds)


class Reading(NamedTuple):
    """One pass over a batch."""

    ids: Tensor  # (batch, length)
    contexts: Tensor  # (batch, length, width)
    gates: Tensor  # (batch, length, gate)
    pointer: Tensor  # logits: (batch, length, FIRST_POSITION + length)
    insert: Tensor  # the logit of a missing character after each position: (batch, length)


Places = tuple[Tensor, Tensor]  # rows and columns


class PointerNetwork(nn.Module):
    def __init__(self, config: ModelConfig, encoder: Encoder) -> None:
        super().__init__()
        self.config, self.encoder = config, encoder
        self.precision = torch.float32  # of the encoder; the head is cheap, and stays exact
        self.confusions: Callable[[Ids], Grades] = confusion_sets().rows
        width, gate = encoder.output_embedding.shape[1], config.gate
        self.gate = nn.Linear(encoder.state_width + width, gate)
        self.query = nn.Linear(gate, _KEY)
        self.key = nn.Linear(gate, _KEY)
        self.offset_bias = OffsetBias(at_zero=0.0, elsewhere=-9.0)
        self.sentinels = nn.Linear(gate, FIRST_POSITION)
        self.gap = nn.Linear(2 * gate, gate)
        self.insert = nn.Linear(gate, 1)
        self.gap_context = nn.Linear(gate, width)
        self.prices = nn.Linear(gate, GRADES)
        # What the lower layers know already, for skimming to go by.
        self.exits = nn.ModuleDict(
            {
                str(depth): nn.Sequential(
                    nn.Linear(encoder.state_width, EXIT_WIDTH), nn.ReLU(), nn.Linear(EXIT_WIDTH, 1)
                )
                for depth in config.exits
            }
        )
        with torch.no_grad():
            self.sentinels.bias.copy_(torch.tensor([-3.5, -6.0]))
            self.insert.bias.fill_(-6.0)
            sound, shape = np.divmod(np.arange(GRADES), len(Shape))
            self.prices.bias.copy_(torch.tensor(np.array([0, 2.0, 4, 6.5])[sound] + 2.0 * shape))

    def encode(self, ids: Tensor, narrow: Narrow | None = None) -> Tensor:
        with mixed_precision(ids.device, self.precision):
            states: Tensor = self.encoder(ids, narrow)
        return states

    def summary(self, depth: int, states: Tensor) -> Tensor:
        """What a probe sees of the states after `depth` layers."""
        if depth not in self.config.exits:
            return states
        project, activate, doubt = self.exits[str(depth)].children()
        hidden = activate(project(states.float()))
        return torch.cat([hidden, 3 * doubt(hidden)], 1)

    def _decode(self, ids: Tensor, states: Tensor, output: Tensor) -> Tensor:
        with mixed_precision(ids.device, self.precision):
            return self.encoder.decode(ids, states, output).float()

    def point(self, ids: Tensor, states: Tensor, output: Tensor) -> Reading:
        """Run the decoder and the head, given the `output` so far."""
        contexts, real = self._decode(ids, states, output), ids != PAD
        # The terms of the written character's own logit: how well it fits here.
        fit = contexts[real] * functional.embedding(ids[real], self.encoder.output_embedding)
        gates = functional.gelu(self.gate(torch.cat([states[real].float(), 8 * fit], -1)))
        gates = padded(gates, real)
        positions = self.query(gates) @ self.key(gates).mT / _KEY**0.5 + self.offset_bias(ids)
        pointer = torch.cat([self.sentinels(gates), positions], -1)
        return Reading(ids, contexts, gates, pointer, self.insert(self._gaps(gates))[..., 0])

    def _gaps(self, gates: Tensor) -> Tensor:
        return functional.gelu(self.gap(torch.cat([gates, gates.roll(-1, 1)], -1)))

    def _vocabulary(self, contexts: Tensor) -> Tensor:
        weight, bias = self.encoder.output_embedding, self.encoder.output_bias
        if len(contexts) < 16:  # MKL would spend five times as long on repacking the weight
            return torch.addmm(bias[:, None], weight, contexts.T).T.contiguous()
        return functional.linear(contexts, weight, bias)

    def hidden_logits(self, reading: Reading, places: Places) -> Tensor:
        """What stands under each MASK: (places, symbols)."""
        return self._vocabulary(reading.contexts[places])

    def generated_logits(self, reading: Reading, places: Places) -> Tensor:
        """What was meant instead of each written character: (places, symbols)."""
        logits, written = self._vocabulary(reading.contexts[places]), reading.ids[places]
        if self.config.guidance != "none":
            grades = torch.from_numpy(self.confusions(written.cpu().numpy())).to(written)
            logits += self.prices(reading.gates[places]).gather(1, grades)
            if self.config.guidance == "mask":
                logits.masked_fill_(grades == 0, IMPOSSIBLE)
        logits[:, :FIRST_HAN] = IMPOSSIBLE
        return logits.scatter_(1, written[:, None], IMPOSSIBLE)

    def inserted_logits(self, reading: Reading, places: Places) -> Tensor:
        """What is missing after each place: (places, symbols)."""
        logits = self._vocabulary(self.gap_context(self._gaps(reading.gates)[places]))
        logits[:, :FIRST_HAN] = IMPOSSIBLE
        return logits

    def choose(self, reading: Reading) -> Tensor:
        """The likeliest output at each position. Only Han changes; a deleted character stays."""
        ids, choice = reading.ids, reading.pointer.argmax(-1)
        copied = ids.gather(1, (choice - FIRST_POSITION).clamp(min=0))
        free = ids >= FIRST_HAN
        output = torch.where(free & (choice >= FIRST_POSITION) & (copied >= FIRST_HAN), copied, ids)
        rows, columns = (free & (choice == GENERATE)).nonzero(as_tuple=True)
        best, symbols = self.generated_logits(reading, (rows, columns)).max(-1)
        output[rows, columns] = torch.where(best > IMPOSSIBLE, symbols, ids[rows, columns])
        return output

    def read(self, ids: Tensor, narrow: Narrow | None = None) -> Reading:
        """Decode in parallel, fed with the input, and again only where the output then changed.

        Each round settles one more changed position, so the result is that of stepwise decoding.
        """
        states = self.encode(ids, narrow)
        if narrow:
            ids = ids.where(states.any(-1), PAD)
        reading = self.point(ids, states, ids)
        if not self.encoder.reads_output:
            return reading
        rows, fed, latest = torch.arange(len(ids), device=ids.device), ids, reading
        for _ in range(ids.shape[1]):
            output = self.choose(latest)
            changed = (output != fed).any(1)
            if not changed.any():
                break
            rows, fed = rows[changed], output[changed]
            latest = self.point(ids[rows], states[rows], fed)
            for whole, part in zip(reading[1:], latest[1:], strict=True):
                whole[rows] = part
        return reading

    def read_hidden(self, ids: Tensor) -> Tensor:
        """Log probabilities of the symbol under each MASK, in reading order: (masks, symbols)."""
        contexts = self._decode(ids, self.encode(ids), ids)
        return self._vocabulary(contexts[ids == MASK]).log_softmax(-1)
