"""Where a network runs, and in what precision."""

import torch

from csc_core.errors import ModelError


def pick_device(name: str) -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(device for device, present in available.items() if present)
    if not available.get(name):
        raise ModelError(f"device {name} is not available to this build of torch; use auto or cpu")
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
