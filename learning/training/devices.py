"""Where a network trains, on how many threads, and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ...common.errors import InputError
from ...common.names import choose
from ..network import SequenceNetwork
from ..paper.networks import Global, Spatial

_ALL_THREADS = torch.get_num_threads()
"""One for each core, or what OMP_NUM_THREADS says."""


@contextmanager
def threads_for(network: SequenceNetwork | None = None) -> Iterator[None]:
    """One thread, unless the network is one of the paper's large ones.

    Threads meet after every operation, and on a busy machine each meeting waits for one that has no core. Only long
    operations repay that. The number never follows the load, since the last bits of a sum depend on it.
    """
    before = torch.get_num_threads()
    torch.set_num_threads(_ALL_THREADS if isinstance(network, (Global, Spatial)) else 1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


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
