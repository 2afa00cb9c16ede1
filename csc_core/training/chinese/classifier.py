"""Fit the perceptrons of `csc_core.chinese.decide.decision`."""

from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from csc_core.chinese.decide.decision import Classifier, matrix
from csc_core.chinese.propose.candidates import Features

_BATCH = 512


def fit_classifier(
    features: Features,
    right: NDArray[np.bool_],
    weights: NDArray[np.floating],
    *,
    states: torch.Tensor | None = None,
    hidden: tuple[int, ...],
    members: int,
    epochs: int,
    dropout: float = 0.0,
    decay: float = 0.05,
) -> Classifier:
    """Minimise the weighted log loss, which is what calibrates the probabilities."""
    names = list(features)
    x = torch.from_numpy(matrix(features, names))
    if states is not None:
        x = torch.cat([x, states.float()], 1)
    y, weight = torch.tensor(right).float(), torch.tensor(weights / weights.mean()).float()
    mean, scale = x.mean(0), x.std(0).clamp(min=0.3)
    scale[len(names) :] *= 3  # so that so many inputs do not drown the named ones
    x = x.sub_(mean).div_(scale)
    torch.manual_seed(0)
    sizes = list(pairwise((x.shape[1], *hidden, 1)))
    layers = [(torch.randn(members, m + 1, n) / m**0.5).requires_grad_() for m, n in sizes]
    steps = epochs * len(x) // _BATCH + 50
    optimizer = torch.optim.AdamW(layers, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 1e-2, total_steps=steps, pct_start=0.1
    )
    for _ in range(steps):
        rows = torch.randint(len(x), (members, _BATCH))
        out = x[rows]
        for i, layer in enumerate(layers):
            out = torch.baddbmm(
                layer[:, -1:], functional.dropout(out.relu(), dropout) if i else out, layer[:, :-1]
            )
        optimizer.zero_grad()
        torch.autograd.backward(
            functional.binary_cross_entropy_with_logits(out[..., 0], y[rows], weight[rows])
        )
        optimizer.step()
        schedule.step()
    first, *rest = (layer.detach() for layer in layers)
    first[:, :-1] /= scale[:, None]  # so that it takes the features as they come
    first[:, -1] -= mean @ first[:, :-1]
    return Classifier(names, [first, *rest])
