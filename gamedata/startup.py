"""How a process of our own starts: where it finds CARL, and how it spares Python's collector."""

import functools
import gc
import os
import site
import sys
from pathlib import Path


def python_path() -> str:
    """What another process of this Python needs on PYTHONPATH to import this very CARL.

    Nothing, if CARL is installed: site-packages would come before the standard library, parts of which it may hide.
    """
    root = Path(__file__).resolve().parents[1]
    libraries = (*site.getsitepackages(), site.getusersitepackages())
    return "" if any(Path(library).resolve() == root for library in libraries) else str(root)


def child_environment() -> dict[str, str]:
    """This process's, in which such a process imports this very CARL."""
    paths = os.pathsep.join(filter(None, (os.environ.get("PYTHONPATH"), python_path())))
    return dict(os.environ) | ({"PYTHONPATH": paths} if paths else {})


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
