"""Hides from a bot's own code the packages that this Python has and the ladder's image lacks.

The check puts a copy on the bot's path as `sitecustomize`, so that the command line stays the ladder's.
It finds mistakes and is no sandbox.
"""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import FrameType

VARIABLE = "CARL_LADDER_IMPORTABLE"


class ImageFinder:
    def __init__(self, folder: Path, importable: set[str]) -> None:
        self._folder = folder
        self._importable = importable

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        # A library may need other packages here than its version in the image does, so only the bot is held to it.
        if path is not None or name in self._importable or not self._is_inside(_importer(sys._getframe(1))):
            return None
        spec = PathFinder.find_spec(name, list(filter(self._is_inside, map(str, sys.path))))
        if spec is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec

    def _is_inside(self, path: str) -> bool:
        return not path.startswith("<") and Path(path).resolve().is_relative_to(self._folder)


def _importer(frame: FrameType) -> str:
    """The file that asked for the import."""
    while frame.f_back and frame.f_globals.get("__name__") in (
        "importlib",
        "importlib._bootstrap",
        "_frozen_importlib",
    ):
        frame = frame.f_back
    return frame.f_code.co_filename


if __name__ == "sitecustomize":
    sys.meta_path.insert(0, ImageFinder(Path.cwd().resolve(), set(os.environ[VARIABLE].split())))
