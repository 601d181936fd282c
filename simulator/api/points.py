"""Points as clients send them."""

import math

from s2clientprotocol import common_pb2 as common

from ..maps.gamemap import GameMap
from ..state.unit import Point


def finite(point: common.Point | common.Point2D) -> Point | None:
    x, y = point.x, point.y
    return (x, y) if math.isfinite(x + y) else None


def inside(game_map: GameMap, point: Point) -> Point:
    """The nearest point of the playable area."""
    x0, y0, x1, y1 = game_map.playable
    return min(max(point[0], x0), x1), min(max(point[1], y0), y1)
