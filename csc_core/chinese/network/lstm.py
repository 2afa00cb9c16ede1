"""The paper's BiLSTM encoder, and its LSTM decoder with attention."""

from pathlib import Path
from types import MappingProxyType

import torch
from torch import Tensor, nn

from csc_core.chinese.network.config import ModelConfig
from csc_core.chinese.network.device import pick_precision
from csc_core.chinese.network.pointer import Encoder, Narrow, OffsetBias, sounds_of_symbols
from csc_core.chinese.text.symbols import PAD, alphabet


class LstmEncoder(Encoder):
    reads_output = True
    verifies = False  # it would add 0.1 to the development F1, and a third to the time
    cpu_batch_tokens = 3000
    learning = 2048, 3e-3, 13_000_000
    skimming = MappingProxyType({0: 0.03})
    sounds: Tensor

    def __init__(self, config: ModelConfig, pretrained: Path | None = None) -> None:
        super().__init__()
        width, hidden = config.embedding, config.hidden
        self.state_width = 2 * hidden
        self.register_buffer("sounds", sounds_of_symbols(), persistent=False)
        self.output_embedding = nn.Parameter(0.1 * torch.randn(len(alphabet()), width))
        self.output_bias = nn.Parameter(torch.zeros(len(alphabet())))
        self.sound_embedding = nn.Parameter(0.03 * torch.randn(int(self.sounds.max()) + 1, width))
        self.rightward = nn.LSTM(width, hidden, batch_first=True)
        self.leftward = nn.LSTM(width, hidden, batch_first=True)
        self.decoder = nn.LSTM(width, hidden, batch_first=True)
        self.w1 = nn.Linear(hidden, config.attention)
        self.w2 = nn.Linear(2 * hidden, config.attention, bias=False)
        self.v = nn.Linear(config.attention, 1, bias=False)
        self.offset_bias = OffsetBias(at_zero=5.0, elsewhere=0.0)
        self.w = nn.Linear(3 * hidden, width)
        self.dropout = nn.Dropout(config.dropout)

    def prepare(self, device: torch.device) -> torch.dtype:
        """It gains little from bfloat16 when it only reads, and would lose its exactness."""
        return pick_precision(device) if self.training else torch.float32

    def _embed(self, ids: Tensor) -> Tensor:
        sounds = nn.functional.embedding(self.sounds[ids], self.sound_embedding)
        embedded: Tensor = self.dropout(
            8 * (nn.functional.embedding(ids, self.output_embedding) + sounds)
        )
        return embedded

    def forward(self, ids: Tensor, narrow: Narrow | None = None) -> Tensor:
        # Each row is mirrored within its own length, so that padding reaches neither direction.
        places = torch.arange(ids.shape[1], device=ids.device)
        mirror = ((ids != PAD).sum(1, keepdim=True) - 1 - places) % ids.shape[1]
        mirrored = torch.arange(len(ids), device=ids.device)[:, None], mirror
        embedded = self._embed(ids)
        leftward = self.leftward(embedded[mirrored])[0][mirrored]
        return torch.cat([self.rightward(embedded)[0], leftward], -1)

    def decode(self, ids: Tensor, states: Tensor, output: Tensor) -> Tensor:
        previous = nn.functional.pad(output[:, :-1], (1, 0))
        hidden = self.decoder(self._embed(previous))[0]  # (batch, length, hidden)
        energy = self.v(torch.tanh(self.w1(hidden)[:, :, None] + self.w2(states)[:, None]))[..., 0]
        attended = (energy + self.offset_bias(ids)).softmax(-1) @ states
        return torch.tanh(self.w(self.dropout(torch.cat([hidden, attended], -1))))
