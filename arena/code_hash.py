"""Hashes of the code and data that play a game, so that a series plays a game again once its bot has changed."""

import functools
import os
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from ..common.digests import file_digest, short_digest
from ..common.outputs import has_receipt
from ..common.startup import FRAMEWORK

PLAYING_PACKAGES = ("arena", "bot", "common", "dataset", "formats", "gamedata", "layers", "learning", "simulator")
OUR_SOURCES = (".py", ".toml", ".csv", ".json", ".pt")
BOT_FILES = (
    *(".py", ".pyx", ".so", ".pyd", ".dll", ".dylib", ".exe", ".jar"),
    *(".toml", ".yml", ".yaml", ".json", ".ini", ".cfg", ".conf", ".xml", ".csv", ".txt"),
    *(".npy", ".npz", ".pkl", ".pickle", ".pt", ".pth", ".onnx", ".h5", ".pb", ".safetensors"),
)
"""Code, settings and weights. They count even if the bot is not seen to open them, as when a library does so in C."""
BOT_OUTPUTS = ("data", "logs", "__pycache__")


@functools.cache
def code_hash() -> str:
    """Of CARL's code, tables, cases and networks, and of the simulator."""
    files = (file for package in PLAYING_PACKAGES for file in (FRAMEWORK / package).rglob("*"))
    return short_digest(file_digest(file) for file in sorted(files) if file.suffix in OUR_SOURCES)


@functools.cache
def packages_hash() -> str:
    """Of the installed packages, any of which someone's bot may be built on."""
    return short_digest(sorted({f"{each.name} {each.version}" for each in metadata.distributions()}))


def bot_files(home: Path) -> dict[str, str]:
    """The digest of a zip, or of each file of code, settings or weights in a bot's folder."""
    return {str(file): file_digest(file) for file in (_bot_files(home) if home.is_dir() else [home])}


def _bot_files(home: Path) -> Iterator[Path]:
    """A bot's file may be in a large folder, such as a home folder, so the search stops at folders with no source."""
    for folder, folders, names in os.walk(home):
        is_code = Path(folder) == home or Path(folder).name == "src" or any(name.endswith(".py") for name in names)
        folders[:] = [name for name in folders if is_code and not name.startswith(".") and name not in BOT_OUTPUTS]
        files = (Path(folder, name) for name in names if name.lower().endswith(BOT_FILES))
        yield from (file for file in files if not has_receipt(file))
