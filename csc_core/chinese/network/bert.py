"""bert-base-chinese with a low-rank adapter. Importing transformers would cost four seconds."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from pathlib import Path
from types import MappingProxyType

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from csc_core.chinese.network.config import ModelConfig
from csc_core.chinese.network.device import pick_precision
from csc_core.chinese.network.int8 import (
    FrozenInt8Linear,
    Int8Linear,
    NormedInt8Linear,
    int8_is_fast,
)
from csc_core.chinese.network.pointer import Encoder, Narrow, padded, sounds_of_symbols
from csc_core.chinese.text.symbols import FIRST_HAN, LATIN, NUMBER, PAD, alphabet

_LAYERS, _HEADS, _WIDTH = 12, 12, 768
_SCALE = (_WIDTH // _HEADS) ** -0.5
_TOKENS = {"\0": "[PAD]", "\1": "[CLS]", "\2": "[SEP]", "\3": "[MASK]", "?": "[UNK]", "…": "⋯"}
_TOKENS |= {LATIN: "[UNK]", NUMBER: "3"}

# An ordinary sentence, with placeholders and a mask, shows the integer layers their input.
_SAMPLE = "昨天，市政府宣布了0项措施：他们希望用A的人更快地找到\3题，并把数据保存在自己的电脑里。"

Weights = Callable[[str], Tensor]
Groups = list[tuple[int, int]]  # the count and the length of each run of equally long sentences


def _read(folder: Path, name: str) -> Tensor:
    """The file is mapped anew for each tensor, so that only what is kept stays in memory."""
    with safe_open(folder / "model.safetensors", "pt") as file:
        tensor: Tensor = file.get_tensor(name)
    return tensor


def _groups(real: Tensor) -> Groups:
    lengths = filter(None, real.sum(1).tolist())
    return [(len(list(run)), length) for length, run in groupby(lengths)]


class AdaptedLinear(nn.Module):
    """A frozen linear layer, plus the product of two thin matrices that training changes."""

    weight: Tensor
    bias: Tensor

    def __init__(
        self,
        weights: Weights,
        names: list[str],
        rank: int,
        inputs: int = _WIDTH,
        *,
        normed: bool = False,
        gelu: bool = False,
    ) -> None:
        """`normed` says that its input comes from a layer norm, and `gelu` that one follows it."""
        super().__init__()
        self._weights, self._names, self._normed, self._gelu = weights, names, normed, gelu
        self.register_buffer("bias", self._pretrained("bias"), persistent=False)
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(len(self.bias), rank))
        self._integers: Callable[[Tensor], Tensor] | None = None

    def _pretrained(self, part: str) -> Tensor:
        return torch.cat([self._weights(f"{name}.{part}") for name in self._names])

    def _merged(self) -> Tensor:
        return self._pretrained("weight").addmm_(self.up.detach(), self.down.detach())

    def load(self, precision: torch.dtype) -> None:
        """Read the frozen matrix, with the adapter merged in unless that is to learn."""
        weight = self._pretrained("weight") if self.training else self._merged()
        self.register_buffer("weight", weight.to(precision), persistent=False)
        self.bias = self.bias.to(precision)

    def load_as_integers(self, sample: Tensor) -> None:
        if self.training:
            self._integers = FrozenInt8Linear(self._pretrained("weight"), self.bias, sample.float())
        elif self._normed:
            self._integers = NormedInt8Linear(self._merged(), self.bias, sample, self._gelu)
        else:
            self._integers = Int8Linear(self._merged(), self.bias)

    def forward(self, x: Tensor) -> Tensor:  # (tokens, inputs)
        y = self._integers(x) if self._integers else functional.linear(x, self.weight, self.bias)
        if self.training:
            y = y.addmm_(functional.linear(x, self.down.to(x)), self.up.to(y).T)
        fused = isinstance(self._integers, NormedInt8Linear)
        return functional.gelu(y) if self._gelu and not fused else y


class Norm(nn.Module):
    gamma: Tensor
    beta: Tensor

    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        for part in ("gamma", "beta"):
            self.register_buffer(
                part, weights(f"{name}.LayerNorm.{part}").clone(), persistent=False
            )

    def forward(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, (_WIDTH,), self.gamma.to(x), self.beta.to(x), 1e-12)


class Layer(nn.Module):
    def __init__(self, weights: Weights, name: str, rank: int) -> None:
        super().__init__()
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        self.attend = AdaptedLinear(weights, parts, rank, normed=True)
        self.mix = AdaptedLinear(weights, [f"{name}.attention.output.dense"], rank)
        self.mix_norm = Norm(weights, f"{name}.attention.output")
        self.widen = AdaptedLinear(
            weights, [f"{name}.intermediate.dense"], rank, normed=True, gelu=True
        )
        self.narrow = AdaptedLinear(weights, [f"{name}.output.dense"], rank, 4 * _WIDTH)
        self.norm = Norm(weights, f"{name}.output")

    def _attention(self, heads: Tensor, count: int) -> Tensor:
        query, key, value = heads.view(count, -1, 3, _HEADS, _WIDTH // _HEADS).permute(
            2, 0, 3, 1, 4
        )
        if self.training:  # on the CPU the fused kernel's backward pass is three times slower
            attended = (query @ key.mT * _SCALE).softmax(-1) @ value
        else:
            attended = functional.scaled_dot_product_attention(query, key, value)
        return attended.transpose(1, 2).reshape(-1, _WIDTH)

    def forward(self, x: Tensor, groups: Groups) -> Tensor:  # (tokens, width), with no padding
        parts = self.attend(x).split([count * length for count, length in groups])
        attended = [
            self._attention(part, count) for part, (count, _) in zip(parts, groups, strict=True)
        ]
        x = self.mix_norm(x + self.mix(torch.cat(attended)))
        states: Tensor = self.norm(x + self.narrow(self.widen(x)))
        return states


class BertEncoder(Encoder):
    """Pretrained tensors are buffers outside `state_dict`, which so holds the adapter alone."""

    state_width = _WIDTH
    verifies = True
    cpu_batch_tokens = 1200
    learning = 1024, 5e-4, 10_000_000
    skimming = MappingProxyType({0: 0.01, 2: 0.012, 4: 0.008, 6: 0.005, 8: 0.004})
    sounds: Tensor
    position_embedding: Tensor

    def __init__(self, config: ModelConfig, folder: Path) -> None:
        super().__init__()
        tokens = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
        numbers = {token: i for i, token in enumerate(tokens)}
        unknown = numbers["[UNK]"]
        rows = torch.tensor([numbers.get(_TOKENS.get(s, s), unknown) for s in alphabet().symbols])
        weights = partial(_read, folder)
        bias = weights("cls.predictions.bias")[rows]
        bias[FIRST_HAN:][rows[FIRST_HAN:] == unknown] = -15
        buffers = {
            "sounds": sounds_of_symbols(),
            "output_embedding": weights("bert.embeddings.word_embeddings.weight")[rows],
            "output_bias": bias,
            "position_embedding": weights("bert.embeddings.position_embeddings.weight")
            + weights("bert.embeddings.token_type_embeddings.weight")[0],
        }
        for name, tensor in buffers.items():
            self.register_buffer(name, tensor, persistent=False)
        self.norm = Norm(weights, "bert.embeddings")
        self.layers = nn.ModuleList(
            Layer(weights, f"bert.encoder.layer.{i}", config.rank) for i in range(_LAYERS)
        )
        self.transform = AdaptedLinear(
            weights, ["cls.predictions.transform.dense"], config.rank, gelu=True
        )
        self.transform_norm = Norm(weights, "cls.predictions.transform")
        self.sound_embedding = nn.Parameter(torch.zeros(int(self.sounds.max()) + 1, _WIDTH))

    def prepare(self, device: torch.device) -> torch.dtype:
        precision = pick_precision(device, learning=self.training)
        integers = int8_is_fast(device) and (precision == torch.bfloat16 or not self.training)
        if integers and not self.training:
            precision = torch.float32
        self.load(precision, integers)
        return precision

    def slow_steps(self) -> Iterable[nn.Module]:
        return self.layers

    def load(self, precision: torch.dtype, integers: bool) -> None:
        """Read the large matrices, in `precision`; with `integers`, the layers' as int8."""
        self.transform.load(precision)
        linears = [module for module in self.layers.modules() if isinstance(module, AdaptedLinear)]
        if not integers:
            for linear in linears:
                linear.load(precision)
            return
        # Each is rounded as the sample reaches it, so one float matrix is in memory at a time.
        hooks = [
            linear.register_forward_pre_hook(lambda own, inputs: own.load_as_integers(*inputs))
            for linear in linears
        ]
        with torch.no_grad():
            self(torch.from_numpy(alphabet().encode_sentences([_SAMPLE]))[None])
        for hook in hooks:
            hook.remove()

    def forward(self, ids: Tensor, narrow: Narrow | None = None) -> Tensor:
        real = ids != PAD
        symbols, places = ids[real], real.nonzero()[:, 1]
        x = functional.embedding(symbols, self.output_embedding) + self.position_embedding[places]
        x = self.norm(x) + functional.embedding(self.sounds[symbols], self.sound_embedding)
        x = x.to(self.transform.weight)
        groups = _groups(real)
        for depth, layer in enumerate(self.layers, 1):
            x = layer(x, groups)
            if narrow and (live := narrow(depth, x, real)) is not real:
                x, real, groups = x[live[real]], live, _groups(live)
                if not groups:
                    break
        return padded(x, real)

    def decode(self, ids: Tensor, states: Tensor, output: Tensor) -> Tensor:
        real = ids != PAD
        return padded(self.transform_norm(self.transform(states[real]).float()), real)
