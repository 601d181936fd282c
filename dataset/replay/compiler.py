"""Compiles the kernels that read replays."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Bounds are checked, since the indexes come from the file.

    References to arrays are not counted, which took nine tenths of the time. So a kernel makes no array.
    """
    compiled = numba.njit(boundscheck=True, _nrt=False)(function)
    # numba would first try beside the source, and on Windows it tries for hours where that is read-only.
    chosen = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = chosen or platformdirs.user_cache_dir("carl", appauthor=False)
    try:
        compiled.enable_caching()
    except RuntimeError:  # With nowhere to write, every run compiles.
        pass
    finally:
        numba.config.CACHE_DIR = chosen
    return cast(Function, compiled)
