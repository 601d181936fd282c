"""Finds room for the scenarios on whatever map is installed. Both engines are given the same points."""

from functools import cached_property
from itertools import product

import numpy as np
from scipy import ndimage

from ...gamedata.units import UNITS_BY_ID
from ...layers.geometry import Point, box
from ...simulator.maps.gamemap import CLIFF, GameMap
from ..errors import EngineError

FIELD_RADIUS = 6.5
"""Every scenario but the kiting one stays within 6 cells of the field's centre, and that one turns at the rim."""
FROM_STARTS = 22
"""Beyond a town hall's sight and creep, also from the rim of the field."""
ZONE_SIDE = 12
"""Of the square that is left out round a zone that slows or speeds up units."""
ACROSS_CLIFF = (5, -5, 5j, -5j, 4 + 4j, 4 - 4j, -4 + 4j, -4 - 4j, 6, -6, 6j, -6j, 7, -7, 7j, -7j)
"""All within a marauder's range of a roach."""
CLIFF_ROOMS = (2, 1.4)
"""From the unit's cell to the nearest that is not open. The second is for maps whose cliffs are thick."""


class ScenarioSites:
    def __init__(self, game_map: GameMap) -> None:
        self._height = game_map.height.astype(int)
        # Ramps and the grass that blocks sight cannot be built on, so what is left is level and open.
        is_open = game_map.walkable & game_map.buildable
        for each in game_map.neutrals:
            is_open[box(complex(each.x, each.y), ZONE_SIDE if "Zone" in UNITS_BY_ID[each.type_id].name else 2)] = False
            for x, y in each.blocks:
                is_open[y, x] = False
        rows, columns = np.indices(is_open.shape)
        self._centres = np.asarray(columns + 0.5 + 1j * (rows + 0.5))
        self._room = ndimage.distance_transform_edt(np.pad(is_open, 1))[1:-1, 1:-1]
        for start in game_map.starts:
            self._room[abs(self._centres - complex(*start)) < FROM_STARTS] = 0

    @cached_property
    def field(self) -> Point:
        """The centre of the widest open ground, which is a cell's."""
        if self._room.max() < FIELD_RADIUS:
            raise EngineError("the map has no open ground for this scenario; name another with --map")
        return complex(self._centres.flat[self._room.argmax()])

    @cached_property
    def cliff(self) -> tuple[Point, Point]:
        """A point below a cliff, and one on top of it."""
        for room, across in product(CLIFF_ROOMS, ACROSS_CLIFF):
            has_room = self._room >= room
            shift = -int(across.imag), -int(across.real)
            rise = np.roll(self._height, shift, (0, 1)) - self._height
            fits = has_room & np.roll(has_room, shift, (0, 1)) & (rise > CLIFF / 2)
            if fits.any():
                below = complex(self._centres[fits][0])
                return below, below + across
        raise EngineError("the map has no cliff for this scenario; name another with --map")
