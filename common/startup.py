"""How a process of our own starts: where it finds CARL, and how it spares Python's collector."""

import functools
import gc
import os
import site
import sys
from importlib import metadata
from pathlib import Path

PACKAGE = "carl_sc2"
FRAMEWORK = Path(__file__).resolve().parents[1]
"""The package's folder: a checkout under any name, or `carl_sc2` among installed packages or in a ladder zip."""


def release() -> str:
    return metadata.version("carl-sc2")


def python_path() -> str:
    """What another process of this Python needs on PYTHONPATH to import this very CARL.

    Nothing, if CARL is installed: site-packages would come before the standard library, parts of which it may hide.
    """
    libraries = {Path(library).resolve() for library in (*site.getsitepackages(), site.getusersitepackages())}
    searched = {Path(entry).resolve() for entry in sys.path} - libraries
    return str(FRAMEWORK.parent) if FRAMEWORK.name == PACKAGE and FRAMEWORK.parent in searched else ""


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
