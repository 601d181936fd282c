"""Names the code and data that play a game, so that a result which was kept is never taken for a changed bot's."""

import functools
import hashlib
import os
import tomllib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from gamedata.outputs import has_receipt

FRAMEWORK = Path(__file__).resolve().parents[1]
PLAYING_PACKAGES = ("arena", "bot", "dataset", "gamedata", "layers", "learning", "simulator")
OUR_SOURCES = (".py", ".toml", ".csv", ".json", ".pt")
GUEST_FILES = (
    *(".py", ".pyx", ".so", ".pyd", ".dll", ".dylib", ".exe", ".jar"),
    *(".toml", ".yml", ".yaml", ".json", ".ini", ".cfg", ".conf", ".xml", ".csv", ".txt"),
    *(".npy", ".npz", ".pkl", ".pickle", ".pt", ".pth", ".onnx", ".h5", ".pb", ".safetensors"),
)
"""Code, settings and weights. They count even if the bot is not seen to open them, as when a library does so in C."""
GUEST_OUTPUTS = ("data", "logs", "__pycache__")


def release() -> str:
    try:
        return metadata.version("carl-sc2")
    except metadata.PackageNotFoundError:  # A checkout that was not installed.
        return tomllib.loads((FRAMEWORK / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]


@functools.cache
def own_edition() -> str:
    """Of CARL's code, tables, cases and networks, and of the simulator."""
    files = (file for package in PLAYING_PACKAGES for file in (FRAMEWORK / package).rglob("*"))
    return short_digest(file_digest(file) for file in sorted(files) if file.suffix in OUR_SOURCES)


@functools.cache
def libraries_edition() -> str:
    """Of the installed packages, any of which someone's bot may be built on."""
    return short_digest(sorted({f"{each.name} {each.version}" for each in metadata.distributions()}))


def guest_files(home: Path) -> dict[str, str]:
    """The digest of a zip, or of each file of code, settings or weights in a bot's folder."""
    return {str(file): file_digest(file) for file in (_guest_files(home) if home.is_dir() else [home])}


def file_digest(file: Path) -> str:
    """Empty for what is not a file that can be read."""
    try:
        if file.is_file():
            with file.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()[:16]
    except OSError:
        pass
    return ""


def short_digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="backslashreplace")).hexdigest()[:16]


def _guest_files(home: Path) -> Iterator[Path]:
    """A bot's file may lie among all that its author has, so a folder with no source in it ends the search."""
    for folder, folders, names in os.walk(home):
        is_code = Path(folder) == home or Path(folder).name == "src" or any(name.endswith(".py") for name in names)
        folders[:] = [name for name in folders if is_code and not name.startswith(".") and name not in GUEST_OUTPUTS]
        files = (Path(folder, name) for name in names if name.lower().endswith(GUEST_FILES))
        yield from (file for file in files if not has_receipt(file))
