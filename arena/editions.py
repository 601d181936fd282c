"""Names the code that plays a game, so that a result which was kept is never taken for that of a changed bot."""

import functools
import hashlib
import os
import tomllib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from gamedata.names import InputError

FRAMEWORK = Path(__file__).resolve().parents[1]
PLAYING_PACKAGES = ("arena", "bot", "dataset", "gamedata", "layers", "learning", "simulator")
OUR_SOURCES = (".py", ".toml", ".csv", ".json", ".pt")
GUEST_SOURCES = (".py", ".toml", ".yml", ".yaml")
"""A file of any other kind may be one that the bot writes as it plays, or a series' own results."""


def release() -> str:
    try:
        return metadata.version("carl-sc2")
    except metadata.PackageNotFoundError:  # A checkout that was not installed.
        return tomllib.loads((FRAMEWORK / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]


@functools.cache
def own_edition() -> str:
    """Of CARL's code, tables, cases and networks, and of the simulator."""
    files = (file for package in PLAYING_PACKAGES for file in (FRAMEWORK / package).rglob("*"))
    return _digest(file for file in files if file.suffix in OUR_SOURCES)


def guest_edition(home: Path) -> str:
    """Of a zip, or of the code and settings in a bot's folder."""
    return _digest(_guest_sources(home) if home.is_dir() else [home])


def _guest_sources(home: Path) -> Iterator[Path]:
    """A bot's file may lie among all that its author has, so a folder with no source in it ends the search."""
    for folder, folders, files in os.walk(home):
        sources = [Path(folder, name) for name in files if name.endswith(GUEST_SOURCES)]
        is_code = bool(sources) or Path(folder).name == "src"
        folders[:] = [name for name in folders if is_code and not name.startswith(".") and name != "data"]
        yield from filter(Path.is_file, sources)


def _digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        try:
            with file.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}; make it readable or move it") from error
    return digest.hexdigest()[:16]
