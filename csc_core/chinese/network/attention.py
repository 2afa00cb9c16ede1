"""BERT's self-attention over sentences whose symbols lie end to end, with no padding."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

HEADS, WIDTH = 12, 768
_SCALE = (WIDTH // HEADS) ** -0.5
_KERNELS = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]  # cuDNN's compiles for each shape

Attention = Callable[[Tensor], Tensor]  # from (tokens, 3 * width) to (tokens, width)


def attention_within(real: Tensor) -> Attention:
    """Each row of `real` marks the symbols of one sentence."""
    return by_length(real) if real.device.type == "cpu" else all_at_once(real)


def by_length(real: Tensor) -> Attention:
    """Each run of equally long sentences apart, which spares a CPU the padding."""
    runs = [(len(list(run)), size) for size, run in groupby(filter(None, real.sum(1).tolist()))]

    def attend(heads: Tensor) -> Tensor:
        parts = zip(heads.split([count * size for count, size in runs]), runs, strict=True)
        kernel = _plain if heads.requires_grad else functional.scaled_dot_product_attention
        return torch.cat([_attend(kernel, part, count) for part, (count, _size) in parts])

    return attend


def all_at_once(real: Tensor) -> Attention:
    """Padded, since a GPU spends longer on starting a kernel than on running it."""
    real = real[real.any(1)]
    places = real.flatten().nonzero()[:, 0]
    kernel = partial(functional.scaled_dot_product_attention, attn_mask=real[:, None, None])

    def attend(heads: Tensor) -> Tensor:
        spread = heads.new_zeros(real.numel(), 3 * WIDTH).index_copy_(0, places, heads)
        with sdpa_kernel(_KERNELS):
            return _attend(kernel, spread, len(real)).index_select(0, places)

    return attend


def _attend(kernel: Callable[..., Tensor], heads: Tensor, sentences: int) -> Tensor:
    parts = heads.view(sentences, -1, 3, HEADS, WIDTH // HEADS).unbind(2)
    return kernel(*(part.transpose(1, 2) for part in parts)).transpose(1, 2).reshape(-1, WIDTH)


def _plain(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """On the CPU the fused kernel's backward pass is three times slower."""
    return (query @ key.mT * _SCALE).softmax(-1) @ value
