"""Where a network trains, and in what precision."""

import torch

from gamedata.names import InputError, choose


def choose_device(typed: str) -> torch.device:
    """`auto` is CUDA, then Apple's MPS, then the CPU."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    name = choose("device", typed, {name: name for name in ("auto", *present)})
    if name == "auto":
        return torch.device(next(name for name in present if present[name]))
    if not present[name]:
        raise InputError(f"torch {torch.__version__} finds no {name} device here; use --device auto")
    return torch.device(name)


def fast_type(device: torch.device) -> torch.dtype:
    """The type to multiply in. A CPU with bfloat16 instructions is four times as fast in it, and any other slower."""
    if device.type == "cuda":
        return torch.float16
    abilities = torch.cpu.get_capabilities()
    if device.type == "cpu" and (abilities.get("avx512_bf16") or abilities.get("amx_bf16")):
        return torch.bfloat16
    return torch.float32


def mixed_precision(device: torch.device, *, enabled: bool = True) -> torch.autocast:
    dtype = fast_type(device)
    if not enabled or dtype is torch.float32:
        return torch.autocast("cpu", enabled=False)
    return torch.autocast(device.type, dtype)
