"""Compiles the kernels that read replays."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(caching.FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Without first loading all that numba needs to compile, which takes as long as parsing 60 replays."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Function) -> Function:
    """Bounds are checked, since the indexes come from the file.

    References to arrays are not counted, which took nine tenths of the time. So a kernel makes no array.
    """
    compiled = numba.njit(boundscheck=True, _nrt=False)(function)
    # numba would first try beside the source, and on Windows it tries for hours where that is read-only.
    chosen = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = chosen or platformdirs.user_cache_dir("carl", appauthor=False)
    try:
        compiled._cache = _Cache(function)
    except RuntimeError:  # With nowhere to write, every run compiles.
        pass
    finally:
        numba.config.CACHE_DIR = chosen
    return cast(Function, compiled)
