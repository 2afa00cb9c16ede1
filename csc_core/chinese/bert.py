"""bert-base-chinese with a low-rank adapter. Importing transformers would cost four seconds."""

from collections.abc import Callable
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from csc_core.chinese.config import ModelConfig
from csc_core.chinese.pointer import IMPOSSIBLE, Encoder, sounds_of_symbols
from csc_core.chinese.symbols import FIRST_HAN, LATIN, NUMBER, PAD, alphabet

_LAYERS, _HEADS, _WIDTH = 12, 12, 768
_SCALE = (_WIDTH // _HEADS) ** -0.5
_TOKENS = {"\0": "[PAD]", "\1": "[CLS]", "\2": "[SEP]", "\3": "[MASK]", "?": "[UNK]", "…": "⋯"}
_TOKENS |= {LATIN: "[UNK]", NUMBER: "3"}

Weights = Callable[[str], Tensor]


class AdaptedLinear(nn.Module):
    """A frozen linear layer, plus the product of two thin matrices that training changes."""

    weight: Tensor
    bias: Tensor

    def __init__(self, weights: Weights, names: list[str], rank: int) -> None:
        super().__init__()
        for part in ("weight", "bias"):
            joined = torch.cat([weights(f"{name}.{part}") for name in names])
            self.register_buffer(part, joined, persistent=False)
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))
        self.merged = False

    def merge(self) -> None:
        self.weight.addmm_(self.up.detach().to(self.weight), self.down.detach().to(self.weight))
        self.merged = True

    def forward(self, x: Tensor) -> Tensor:  # (tokens, inputs)
        y = functional.linear(x, self.weight, self.bias)
        return y if self.merged else y.addmm_(functional.linear(x, self.down), self.up.to(y).T)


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
        self.attend = AdaptedLinear(weights, parts, rank)
        self.mix = AdaptedLinear(weights, [f"{name}.attention.output.dense"], rank)
        self.mix_norm = Norm(weights, f"{name}.attention.output")
        self.widen = AdaptedLinear(weights, [f"{name}.intermediate.dense"], rank)
        self.narrow = AdaptedLinear(weights, [f"{name}.output.dense"], rank)
        self.norm = Norm(weights, f"{name}.output")

    def forward(self, x: Tensor, padding: Tensor) -> Tensor:  # (batch * length, width)
        heads = self.attend(x).view(len(padding), -1, 3, _HEADS, _WIDTH // _HEADS)
        query, key, value = heads.permute(2, 0, 3, 1, 4)
        # Written out: on the CPU the fused kernel's backward pass is three times slower.
        attended = torch.add(padding, query @ key.mT, alpha=_SCALE).softmax(-1) @ value
        x = self.mix_norm(x + self.mix(attended.transpose(1, 2).reshape(-1, _WIDTH)))
        states: Tensor = self.norm(x + self.narrow(functional.gelu(self.widen(x))))
        return states


class BertEncoder(Encoder):
    """Pretrained tensors are buffers outside `state_dict`, which so holds the adapter alone."""

    state_width = _WIDTH
    sounds: Tensor
    position_embedding: Tensor

    def __init__(self, config: ModelConfig, folder: Path) -> None:
        super().__init__()
        tokens = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
        numbers = {token: i for i, token in enumerate(tokens)}
        unknown = numbers["[UNK]"]
        rows = torch.tensor([numbers.get(_TOKENS.get(s, s), unknown) for s in alphabet().symbols])
        with safe_open(folder / "model.safetensors", "pt") as file:
            weights: Weights = file.get_tensor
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
                weights, ["cls.predictions.transform.dense"], config.rank
            )
            self.transform_norm = Norm(weights, "cls.predictions.transform")
        self.sound_embedding = nn.Parameter(torch.zeros(int(self.sounds.max()) + 1, _WIDTH))

    def freeze(self, precision: torch.dtype, merge: bool) -> None:
        """Store the large matrices in `precision`; `merge` the adapter in unless it is to learn."""
        for module in self.modules():
            if isinstance(module, AdaptedLinear):
                if merge:
                    module.merge()
                module.weight, module.bias = module.weight.to(precision), module.bias.to(precision)

    def forward(self, ids: Tensor) -> Tensor:
        x = (
            functional.embedding(ids, self.output_embedding)
            + self.position_embedding[: ids.shape[1]]
        )
        x = self.norm(x) + functional.embedding(self.sounds[ids], self.sound_embedding)
        x = x.to(self.transform.weight).flatten(0, 1)
        padding = IMPOSSIBLE * (ids == PAD)[:, None, None].to(x)
        for layer in self.layers:
            x = layer(x, padding)
        return x.view(*ids.shape, _WIDTH)

    def decode(self, ids: Tensor, states: Tensor, output: Tensor) -> Tensor:
        transformed = functional.gelu(self.transform(states.flatten(0, 1)))
        contexts: Tensor = self.transform_norm(transformed.float()).view_as(states)
        return contexts
