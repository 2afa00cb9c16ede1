"""A linear layer in 8-bit integers, for x86 processors: twice bfloat16, four times float32."""

import torch
from torch import Tensor

_MIDDLE = 128


def int8_is_fast(device: torch.device) -> bool:
    return (
        device.type == "cpu"
        and bool(torch.cpu.get_capabilities().get("avx2"))
        and hasattr(torch.ops.onednn, "qlinear_pointwise")
    )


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
        y: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(rounded, 1.0, _MIDDLE),
            *(self._packed, self._steps, self._zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        sums, bias = self._offsets
        return torch.addcmul(bias, y, step, out=y).addcmul_(low + _MIDDLE * step, sums)


def _largest(weight: Tensor, axis: int) -> Tensor:
    return torch.maximum(weight.amax(axis), -weight.amin(axis)).clamp_(min=1e-8)
