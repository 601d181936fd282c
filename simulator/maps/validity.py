"""What must hold of a map from a file before kernels, which check no bounds, may run on it."""

from ...gamedata.units import UNITS_BY_ID
from ..state.codes import MAP_SIDE
from .gamemap import TOWNHALL_SIDE, GameMap

MOST_STARTS = 16
MOST_NEUTRALS = 1000
TOWNHALL_REACH = TOWNHALL_SIDE / 2
MOST_CONTENTS = 1_000_000


def check_map(game_map: GameMap) -> GameMap:
    """The map itself, or a ValueError that says what is wrong with it."""
    rows, columns = game_map.height.shape
    x0, y0, x1, y1 = game_map.playable
    if not game_map.walkable.shape == game_map.buildable.shape == (rows, columns):
        raise ValueError("its grids differ in size")
    if max(rows, columns) > MAP_SIDE or rows * columns % 8:
        raise ValueError(f"the game has no map of {columns} by {rows} cells")
    if not (0 <= x0 < x1 <= columns and 0 <= y0 < y1 <= rows):
        raise ValueError("its playable area lies outside it")
    if len(game_map.starts) == 1 or len(game_map.starts) > MOST_STARTS:
        raise ValueError(f"it needs 2 to {MOST_STARTS} start locations and has {len(game_map.starts)}")
    for x, y in game_map.starts:
        if not (x0 + TOWNHALL_REACH <= x <= x1 - TOWNHALL_REACH and y0 + TOWNHALL_REACH <= y <= y1 - TOWNHALL_REACH):
            raise ValueError("a start location lies outside its playable area")
    if len(game_map.neutrals) > MOST_NEUTRALS:
        raise ValueError(f"it has more than {MOST_NEUTRALS} neutral units")
    for each in game_map.neutrals:
        if not all(0 <= x < columns and 0 <= y < rows for x, y in ((each.x, each.y), *each.blocks)):
            raise ValueError(f"a {UNITS_BY_ID[each.type_id].name} lies outside it")
        if not 0 <= each.contents <= MOST_CONTENTS:
            raise ValueError(f"a {UNITS_BY_ID[each.type_id].name} holds {each.contents} resources")
    return game_map
