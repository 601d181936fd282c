"""Keeps Python's collector away from what imports make."""

import functools
import gc
import sys


@functools.cache
def spare_imports_from_collection() -> None:
    """For a process of our own. torch, numba and SciPy make half a million objects that live as long as it does.

    The collector would search them again and again while they load, and once more at exit: a third of a short
    command. Since our imports are late, whatever exists is set aside each time that more modules have been loaded.
    """
    modules = 0

    def set_aside(phase: str, info: dict[str, int]) -> None:
        nonlocal modules
        if phase == "start" and len(sys.modules) > modules:
            modules = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(set_aside)
