"""How the simulator's kernels are compiled: once each, for the types in their annotations."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import extending

from ...common.jit import Kernel, KernelSet
from ..state.record import MemoryRecord, dtype_of

Function = TypeVar("Function", bound=Callable[..., Any])

ROOT = Path(__file__).parents[2]
SOURCES = (
    "simulator/kernels/*.py",
    "simulator/state/*.py",
    "gamedata/weapons.py",
    "gamedata/clock.py",
    "gamedata/supply.py",
)
"""A kernel may use what is in these and in its own file. From elsewhere it takes only the API's fixed ids."""
KERNELS = KernelSet(
    "simulator",
    (path for pattern in SOURCES for path in ROOT.glob(pattern)),
    notice="Compiling the simulator, which takes up to a minute.",
)
SCALARS = {bool: numba.boolean, int: numba.int64, float: numba.float64}


def kernel(function: Function) -> Function:
    """Indices are checked only if NUMBA_BOUNDSCHECK=1. A kernel can make no array."""
    return _kernel(function, forceinline=False)  # Left unsaid, it is inherited from the first caller.


def inline(function: Function) -> Function:
    """A small kernel that is written out in its callers."""
    return _kernel(function, forceinline=True)


def unchecked(function: Function) -> Function:
    """A kernel for Python to call, without numba's check of argument types, which takes longer than a short step.

    Give it records as Python reads them: NumPy would describe all their fields anew for every call.
    """
    compiled = cast(Kernel, function)
    return cast(Function, compiled.dispatcher.get_overload(compiled.signature))


def _kernel(function: Function, *, forceinline: bool) -> Function:
    signature = tuple(_numba_type(each.annotation) for each in inspect.signature(function).parameters.values())
    return cast(Function, Kernel(function, KERNELS, signature, error_model="numpy", forceinline=forceinline))


@functools.cache
def _numba_type(annotation: Any) -> Any:
    return SCALARS.get(annotation) or numba.from_dtype(dtype_of(annotation))


def _copy(context: Any, destination: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, records: Any) -> None:
        size, volatile = context.get_constant(numba.intp, source.size), context.get_constant(numba.boolean, False)
        bytes_at = [builder.bitcast(each, context.get_value_type(numba.types.voidptr)) for each in records]
        memcpy = builder.module.declare_intrinsic("llvm.memcpy", [each.type for each in (*bytes_at, size)])
        builder.call(memcpy, [*bytes_at, size, volatile])

    return (numba.void(destination, source), generate) if destination == source else None


def _trailing_zeros(context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], context.get_constant(numba.boolean, False))

    return numba.int64(numba.int64), generate


copy: Callable[[MemoryRecord, MemoryRecord], None] = extending.intrinsic(_copy)
"""In a kernel, `copy(destination, source)` for two records. An assignment would be compiled byte by byte."""
trailing_zeros: Callable[[int], int] = extending.intrinsic(_trailing_zeros)
"""In a kernel, the place of the lowest bit that is set."""
