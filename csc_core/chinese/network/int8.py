"""A linear layer in 8-bit integers, for x86 processors: twice bfloat16, four times float32."""

from functools import cache
from typing import Any

import torch
from torch import Tensor

_MIDDLE = 128
_CACHED_VALUES = 150_000  # so many stay in a core's own cache from one pass to the next


@cache
def int8_is_fast(device: torch.device) -> bool:
    """The operators are private to torch, so a release may drop or change them: try them."""
    if device.type != "cpu" or not torch.cpu.get_capabilities().get("avx2"):
        return False
    same = torch.eye(8)
    try:
        return torch.allclose(Int8Linear(same.clone(), torch.zeros(8), same)(same), same, atol=0.05)
    except (AttributeError, RuntimeError, TypeError):
        return False


class Int8Linear:
    """Each token is rounded on a scale of its own, so its result does not depend on the batch.

    A few of BERT's channels are always far from zero, and would use up that scale. `sample`, some
    typical input, shows how to centre and even out the channels first.
    """

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        """`weight` is (outputs, inputs), and is overwritten."""
        mean, spread = sample.mean(0), sample.std(0)
        bias = bias.addmv(weight, mean)
        self._stretch = (_largest(weight, 0) / (spread + spread.mean())).sqrt()
        self._shift = -mean * self._stretch
        # Without VNNI, two products are added in 16 bits, which 8-bit weights would overflow.
        capabilities = torch.cpu.get_capabilities()
        top = 127 if capabilities.get("avx512_vnni") or capabilities.get("avx_vnni") else 63
        self._steps = _largest(weight.div_(self._stretch), 1) / top
        rounded = weight.div_(self._steps[:, None]).round_()
        self._offsets = torch.stack([rounded.sum(1) * self._steps, bias])
        self._packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
        self._zeros = torch.zeros(len(weight), dtype=torch.int64)

    def __call__(self, x: Tensor) -> Tensor:  # (tokens, inputs)
        x = torch.addcmul(self._shift, x, self._stretch)
        low, high = x.amin(1, keepdim=True), x.amax(1, keepdim=True)
        step = (high - low).clamp_(min=1e-6) / 255
        rounded = x.div_(step).add_(0.5 - low / step).to(torch.int16).to(torch.uint8)
        y, (sums, bias) = self._product(rounded, torch.float32), self._offsets
        return torch.addcmul(bias, y, step, out=y).addcmul_(low + _MIDDLE * step, sums)

    def _product(self, rounded: Tensor, result: torch.dtype) -> Tensor:
        return torch.ops.onednn.qlinear_pointwise(
            *(rounded, 1.0, _MIDDLE),
            *(self._packed, self._steps, self._zeros, None),
            *(1.0, 0, result, "none", [], ""),
        )


class _RoughLinear(Int8Linear):
    """For learning, which bears more rounding: bfloat16 in and out, and fewer passes over both."""

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        super().__init__(weight, bias, sample)
        self._stretch, self._shift = self._stretch.bfloat16(), self._shift.bfloat16()
        self._offsets = self._offsets.bfloat16()

    def __call__(self, x: Tensor) -> Tensor:
        rounded = x.new_empty(x.shape, dtype=torch.int8)
        steps = x.new_empty(len(x), 1)
        rows = _CACHED_VALUES // x.shape[1]
        for part, own, step in zip(
            x.split(rows), rounded.split(rows), steps.split(rows), strict=True
        ):
            part = torch.addcmul(self._shift, part, self._stretch)
            # Positive floats are ordered as their bits are, and integers compare faster.
            largest = (part.view(torch.int16) & 0x7FFF).amax(1, keepdim=True).view(x.dtype)
            step.copy_(largest / 126 + 1e-30)
            own.copy_(part.div_(step).round_())
        y = self._product(rounded.view(torch.uint8).bitwise_xor_(_MIDDLE), x.dtype)
        return torch.addcmul(self._offsets[1], y, steps, out=y)


class FrozenInt8Linear:
    """A layer that does not learn itself, but hands gradients on to those that do."""

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        even = torch.stack([torch.ones_like(bias), -torch.ones_like(bias)])
        self.backward = _RoughLinear(weight.T.contiguous(), torch.zeros(weight.shape[1]), even)
        self.forward = _RoughLinear(weight, bias, sample)

    def __call__(self, x: Tensor) -> Tensor:
        return _Through.apply(x.bfloat16(), self)  # type: ignore[no-untyped-call]


class _Through(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, layer: FrozenInt8Linear) -> Tensor:
        context.layer = layer
        return layer.forward(x)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.layer.backward(gradients[0]), None


def _largest(weight: Tensor, axis: int) -> Tensor:
    return torch.maximum(weight.amax(axis), -weight.amin(axis)).clamp_(min=1e-8)
