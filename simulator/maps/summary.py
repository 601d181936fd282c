"""The figures that `carl maps` gives of maps."""

import math
from pathlib import Path
from typing import Any

from ...common.errors import InputError
from .builtin import BUILT_IN
from .catalog import load_map, saved_maps
from .expansions import find_expansions
from .gamemap import GameMap
from .walking import walking_distances


def list_maps(folder: Path) -> list[dict[str, Any]]:
    """The built-in maps and those in the folder. One that cannot be read has an `error` in place of its figures."""
    maps = [_outline(make()) | {"source": "built-in"} for make in BUILT_IN.values()]
    for name, path in saved_maps(folder).items():
        try:
            figures = _outline(load_map(path))
        except InputError as error:
            figures = {"error": str(error)}
        maps.append(figures | {"name": name, "source": "imported", "path": str(path)})
    return maps


def summarise(game_map: GameMap) -> dict[str, Any]:
    """`rush_distance` is the walk in cells from the first start to the nearest other, where there is one."""
    walk = math.inf
    if game_map.starts:
        distances = walking_distances(game_map, game_map.starts[0])
        walk = min(distances[int(y), int(x)] for x, y in game_map.starts[1:])
    rush_distance = round(walk) if math.isfinite(walk) else None
    return _outline(game_map) | {"bases": len(find_expansions(game_map)), "rush_distance": rush_distance}


def _outline(game_map: GameMap) -> dict[str, Any]:
    x0, y0, x1, y1 = game_map.playable
    return {"name": game_map.name, "playable": [x1 - x0, y1 - y0], "starts": [list(each) for each in game_map.starts]}
