"""Where a network runs, and in what precision."""

import logging

import torch

from csc_core.catalogue import _
from csc_core.errors import ModelError

_log = logging.getLogger(__name__)


def _works(device: str) -> bool:
    """Torch calls a GPU available even if it was built with no kernels for it."""
    try:
        one = torch.ones(1, 1, device=device)
        (one @ one + one).cpu()
    except RuntimeError as error:
        _log.warning(
            _(
                "using the CPU, since torch cannot run on this GPU: {cause}",
                cause=str(error).split("\n")[0],
            )
        )
        return False
    return True


def pick_device(name: str) -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(device for device, present in available.items() if present and _works(device))
    if not available.get(name):
        raise ModelError(
            _("device {name} is not available to this build of torch; use auto or cpu", name=name)
        )
    return torch.device(name)


def pick_precision(device: torch.device, *, learning: bool = True) -> torch.dtype:
    """Half precision where the hardware has it; emulated, it is a hundred times slower."""
    if device.type == "cuda" and not learning:
        return torch.float16  # finer than bfloat16, whose range only gradients need
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device, precision: torch.dtype) -> torch.autocast:
    mixed = precision != torch.float32
    return torch.autocast(device.type, precision if mixed else None, enabled=mixed)
