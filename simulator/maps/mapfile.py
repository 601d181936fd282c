"""The file that an imported map is kept in: xz-packed JSON with a format version."""

import base64
import json
import lzma
from pathlib import Path
from typing import Any

import numpy as np

from ...common.errors import InputError
from ...common.files import whole_file
from ...formats.capture import unpack
from ...gamedata.units import UNITS, UNITS_BY_ID
from .gamemap import GameMap, Neutral
from .validity import check_map

SUFFIX = ".carlmap"
VERSION = 1
GRIDS = ("height", "walkable", "buildable")


class NewerFormatError(InputError):
    """The map was written by a later CARL, and must be left as it is."""


def map_to_json(game_map: GameMap) -> dict[str, Any]:
    return {
        "version": VERSION,
        "name": game_map.name,
        "size": list(game_map.height.shape[::-1]),
        "playable": list(game_map.playable),
        "starts": [list(start) for start in game_map.starts],
        "neutrals": [
            {
                "type": UNITS_BY_ID[each.type_id].name,
                "at": [each.x, each.y],
                "contents": each.contents,
                "blocks": [list(cell) for cell in each.blocks],
            }
            for each in game_map.neutrals
        ],
    } | {grid: base64.b64encode(getattr(game_map, grid).tobytes()).decode() for grid in GRIDS}


def map_from_json(stored: Any, source: object) -> GameMap:
    """The map that `map_to_json` described. `source` says in errors where it came from."""
    try:
        if stored["version"] > VERSION:
            raise NewerFormatError(
                f"{source} has map format {stored['version']}, and this CARL reads up to {VERSION}; upgrade CARL"
            )
        columns, rows = stored["size"]
        height, walkable, buildable = (
            np.frombuffer(base64.b64decode(stored[grid]), np.uint8).reshape(rows, columns) for grid in GRIDS
        )
        x0, y0, x1, y1 = map(int, stored["playable"])
        starts = tuple((float(x), float(y)) for x, y in stored["starts"])
        neutrals = tuple(map(_neutral, stored["neutrals"]))
        name = str(stored["name"])
        return check_map(
            GameMap(name, height.copy(), walkable != 0, buildable != 0, (x0, y0, x1, y1), starts, neutrals)
        )
    except (LookupError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"{source} is not a usable map ({error!r}); import it again") from error


def read_map(path: Path) -> GameMap:
    try:
        stored = json.loads(unpack(path))
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path} is not an imported map; import it again") from error
    return map_from_json(stored, path)


def write_map(game_map: GameMap, path: Path) -> None:
    """Writes the whole file or none of it, so that games running at once never read half a map."""
    with whole_file(path, "set CARL_HOME to a folder you can write") as file:
        file.write(lzma.compress(json.dumps(map_to_json(game_map)).encode(), preset=2))


def _neutral(stored: Any) -> Neutral:
    unit = UNITS[stored["type"]]
    x, y = map(float, stored["at"])
    blocks = tuple((int(column), int(row)) for column, row in stored["blocks"])
    return Neutral(unit.id, x, y, unit.radius, int(stored["contents"]), blocks)
