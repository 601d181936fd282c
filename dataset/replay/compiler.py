"""How the kernels that read replays are compiled."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from ...common.jit import Kernel, KernelSet

Function = TypeVar("Function", bound=Callable[..., Any])

ROOT = Path(__file__).parents[2]
SOURCES = ("dataset/replay/*.py", "dataset/catalog.py", "dataset/record.py")
KERNELS = KernelSet("replays", (path for pattern in SOURCES for path in ROOT.glob(pattern)))


def kernel(function: Function) -> Function:
    """Bounds are checked, since the indexes come from the file. A kernel can make no array."""
    return cast(Function, Kernel(function, KERNELS, boundscheck=True))
