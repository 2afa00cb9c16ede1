"""Linear layers in 8-bit integers, for x86 processors: twice bfloat16, four times float32."""

from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_MIDDLE = 128
_CACHED_VALUES = 150_000  # so many stay in a core's own cache from one pass to the next
_SPREADS = 4  # how far from its mean a channel is expected to get, beyond what a sample shows
_EVENNESS = (
    0.75  # how far the channels' ranges are evened out, at the cost of the weights' evenness
)


@cache
def int8_is_fast(device: torch.device) -> bool:
    """The operators are private to torch, so a release may drop or change them: try them."""
    if device.type != "cpu" or not torch.cpu.get_capabilities().get("avx2"):
        return False
    same = torch.eye(8)
    try:
        linear = NormedInt8Linear(same.clone(), torch.zeros(8), same, gelu=True)
        return torch.allclose(linear(same), functional.gelu(same), atol=0.05)
    except (AttributeError, RuntimeError, TypeError):
        return False


class _Matrix:
    """Rounded weights, for inputs that are bytes round `_MIDDLE`."""

    def __init__(self, weight: Tensor) -> None:
        """`weight` is (outputs, inputs), and is overwritten."""
        # Without VNNI, two products are added in 16 bits, which 8-bit weights would overflow.
        capabilities = torch.cpu.get_capabilities()
        top = 127 if capabilities.get("avx512_vnni") or capabilities.get("avx_vnni") else 63
        self._steps = _largest(weight, 1) / top
        rounded = weight.div_(self._steps[:, None]).round_()
        self.sums = rounded.sum(1) * self._steps
        self._packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
        self._zeros = torch.zeros(len(weight), dtype=torch.int64)

    def times(
        self, rounded: Tensor, result: torch.dtype, bias: Tensor | None = None, gelu: bool = False
    ) -> Tensor:
        return torch.ops.onednn.qlinear_pointwise(
            *(rounded, 1.0, _MIDDLE),
            *(self._packed, self._steps, self._zeros, bias),
            *(1.0, 0, result),
            *(("gelu", [], "none") if gelu else ("none", [], "")),
        )


class Int8Linear:
    """Each token is rounded on a scale of its own, so its result does not depend on the batch."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._matrix, self._bias = _Matrix(weight), bias

    def __call__(self, x: Tensor) -> Tensor:
        """`x` is (tokens, inputs), and is overwritten."""
        low, high = x.amin(1, keepdim=True), x.amax(1, keepdim=True)
        step = (high - low).clamp_(min=1e-6) / 255
        y = self._matrix.times(_bytes(x.div_(step).add_(0.5 - low / step)), torch.float32)
        y = torch.addcmul(self._bias, y, step, out=y)
        return y.addcmul_(low + _MIDDLE * step, self._matrix.sums)


class NormedInt8Linear:
    """After a layer norm one scale fits all tokens, and the kernel can add the bias and the GELU.

    A few of BERT's channels are always far from zero, and would use up that scale. `sample`, some
    typical input, shows how to centre and even out the channels first.
    """

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor, gelu: bool) -> None:
        mean, spread = sample.mean(0), sample.std(0)
        reach = 1.1 * _largest(sample - mean, 0)
        reach = reach.maximum(_SPREADS * (spread + spread.median()) / 2)
        stretch = _largest(weight, 0) ** (1 - _EVENNESS) / reach**_EVENNESS
        self._stretch = stretch * (_MIDDLE - 1) / (stretch * reach).max()
        self._shift = _MIDDLE + 0.5 - mean * self._stretch
        self._bias, self._gelu = bias.addmv(weight, mean), gelu
        self._matrix = _Matrix(weight.div_(self._stretch))

    def __call__(self, x: Tensor) -> Tensor:
        rounded = _bytes(torch.addcmul(self._shift, x, self._stretch).clamp_(0, 255))
        return self._matrix.times(rounded, torch.float32, self._bias, self._gelu)


class _RoughLinear:
    """For learning, which bears more rounding: bfloat16 in and out, and a scale for each token."""

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        mean, spread = sample.mean(0), sample.std(0)
        stretch = (_largest(weight, 0) / (spread + spread.mean())).sqrt()
        self._stretch, self._shift = stretch.bfloat16(), (-mean * stretch).bfloat16()
        self._bias = bias.addmv(weight, mean).bfloat16()
        self._matrix = _Matrix(weight.div_(stretch))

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
        y = self._matrix.times(rounded.view(torch.uint8).bitwise_xor_(_MIDDLE), x.dtype)
        return torch.addcmul(self._bias, y, steps, out=y)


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


def _bytes(x: Tensor) -> Tensor:
    return x.to(torch.int16).to(torch.uint8)  # the direct cast is not vectorised


def _largest(weight: Tensor, axis: int) -> Tensor:
    return torch.maximum(weight.amax(axis), -weight.amin(axis)).clamp_(min=1e-8)
