"""The terrain planes of the maps that a dataset's games were played on, where a capture is at hand."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..common.errors import InputError
from ..common.names import fold
from .planes import Grid, shrink_terrain
from .store import GAMES, TERRAIN, read_shard, shards

Captures = Mapping[str, Callable[[], tuple[Grid, Grid]]]
"""By a map's name, what reads its height and the cells that can be walked."""


def new_terrain(folder: Path, captures: Captures) -> Iterator[tuple[str, bytes]]:
    """The name and contents of a file for each map that has a capture and no planes yet."""
    by_name = {fold(name): grids for name, grids in captures.items()}
    paths = shards(folder, GAMES) if captures else []
    for name in sorted({name for path in paths for name in read_shard(path, ["map"])["map"].to_pylist()}):
        if fold(name) in by_name and not (folder / _file_name(name)).exists():
            np.savez_compressed(contents := io.BytesIO(), planes=shrink_terrain(*by_name[fold(name)]()))
            yield _file_name(name), contents.getvalue()


def read_terrain(folder: Path, map_name: str) -> NDArray[np.float32] | None:
    return load_planes(path) if (path := folder / _file_name(map_name)).exists() else None


def load_planes(path: Path) -> NDArray[np.float32]:
    try:
        with path.open("rb") as file:
            return np.asarray(np.load(file)["planes"])
    except (OSError, ValueError, LookupError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is damaged; build the dataset again, which restores it") from error


def _file_name(map_name: str) -> str:
    return f"{TERRAIN}/map-{fold(map_name)[:60]}.npz"
