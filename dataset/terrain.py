"""The terrain planes of the maps that a dataset's games were played on, where a capture is at hand."""

import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dataset.planes import Grid, shrink_terrain
from dataset.store import GAMES, read_shard, shards
from gamedata.files import whole_file
from gamedata.names import InputError, fold

TERRAIN = "terrain"


def add_terrain(folder: Path, captures: Mapping[str, Path], grids: Callable[[Path], tuple[Grid, Grid]]) -> None:
    """Store the planes of each map that has a capture of its name. `grids` reads its height and what can be walked."""
    by_name = {fold(name): path for name, path in captures.items()}
    played = {name for path in shards(folder, GAMES) for name in read_shard(path, ["map"])["map"].to_pylist()}
    for name in sorted(played):
        if fold(name) in by_name and not _path(folder, name).exists():
            planes = shrink_terrain(*grids(by_name[fold(name)]))
            with whole_file(_path(folder, name)) as file:
                np.savez_compressed(file, planes=planes)


def read_terrain(folder: Path, map_name: str) -> NDArray[np.float32] | None:
    if not (path := _path(folder, map_name)).exists():
        return None
    try:
        with path.open("rb") as file:
            return np.asarray(np.load(file)["planes"])
    except (OSError, ValueError, LookupError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is damaged; delete it and build again, which restores it") from error


def _path(folder: Path, map_name: str) -> Path:
    return folder / TERRAIN / f"map-{fold(map_name)[:60]}.npz"
