"""Draws a map."""

import io

import numpy as np
from numpy.typing import NDArray

from ...gamedata.units import UNITS_BY_ID
from .gamemap import GameMap, Neutral

COLOURS = {
    "cliff": (28, 30, 38),
    "ramp": (196, 150, 92),
    "minerals": (70, 160, 255),
    "rich": (255, 205, 50),
    "geyser": (60, 200, 90),
    "obstacle": (170, 70, 60),
    "watchtower": (190, 110, 230),
    "start": (255, 255, 255),
}
DARKEST_GROUND, LIGHTEST_GROUND = 95, 190
PIXELS_PER_CELL = 6


def kind_of(unit: Neutral) -> str:
    traits = UNITS_BY_ID[unit.type_id].traits
    return next((trait for trait in ("geyser", "rich", "minerals", "watchtower") if trait in traits), "obstacle")


def colours(game_map: GameMap) -> NDArray[np.uint8]:
    """The playable area, one RGB pixel a cell, north first. Higher ground is lighter."""
    heights = game_map.height[game_map.walkable] if game_map.walkable.any() else game_map.height
    low, high = np.percentile(heights, (2, 98))
    grey = np.interp(game_map.height, (low, high + 1), (DARKEST_GROUND, LIGHTEST_GROUND))
    image = np.repeat(grey[..., None], 3, axis=2).astype(np.uint8)
    image[~game_map.buildable] = COLOURS["ramp"]
    image[~game_map.walkable] = COLOURS["cliff"]
    for unit in game_map.neutrals:
        for x, y in unit.blocks:
            image[y, x] = COLOURS[kind_of(unit)]
    for x, y in np.array(game_map.starts, int):
        image[y - 2 : y + 3, x - 2 : x + 3] = COLOURS["start"]
    x0, y0, x1, y1 = game_map.playable
    return image[y0:y1, x0:x1][::-1]


def thumbnail(game_map: GameMap, most_columns: int) -> NDArray[np.uint8]:
    """The picture at a fraction of its size, with an even number of rows for a terminal's half blocks."""
    image = colours(game_map)
    step = max(2, -(-image.shape[1] // most_columns))
    image = image[::step, ::step]
    return image[: len(image) // 2 * 2]


def png(game_map: GameMap) -> bytes:
    from matplotlib.image import imsave

    imsave(file := io.BytesIO(), colours(game_map).repeat(PIXELS_PER_CELL, 0).repeat(PIXELS_PER_CELL, 1), format="png")
    return file.getvalue()
