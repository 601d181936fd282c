"""The map as one player knows it: game_info, and the observation's map_state. Each is encoded only when it changes."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ..engine.game import Game
from ..engine.known_ground import known_layer
from ..state.codes import Cell, Sight
from ..state.copying import Copyable
from .setup import Setup
from .wire import Parts, embed, image

MODS = tuple(f"Mods/{name}.SC2Mod" for name in ("Core", "Liberty", "Swarm", "Void"))
VISIBLE = Sight.VISIBLE.value


class Grids(Copyable):
    def __init__(self, game: Game, setup: Setup, player: int, options: api.InterfaceOptions) -> None:
        self._game, self._player = game, player
        self._account = game.players[player].account
        height, width = game.map.walkable.shape
        x0, y0, x1, y1 = game.map.playable if options.raw_crop_to_playable_area else (0, 0, width, height)
        self.origin = (x0, y0)
        self._whole, self._window = np.s_[:height, :width], np.s_[y0:y1, x0:x1]
        self._buildable = np.packbits(game.map.buildable[self._window])
        self._with_grids = options.raw
        self._info = self._unchanging_info(setup, options).SerializeToString()
        self._free = (-1, self._buildable)
        self._pathing = ((-1, -1), b"")
        self._visibility = self._creep = (-1, b"")
        """Each grid's cells, with the version that they were encoded for."""

        # A grid keeps its size, and so does all that comes before its cells.
        size = common.Size2DI(x=x1 - x0, y=y1 - y0)
        pathing = _blank_image(raw.StartRaw.PATHING_GRID_FIELD_NUMBER, 1, size)
        visibility = _blank_image(raw.MapState.VISIBILITY_FIELD_NUMBER, 8, size)
        creep = _blank_image(raw.MapState.CREEP_FIELD_NUMBER, 1, size)
        map_state = embed(raw.ObservationRaw.MAP_STATE_FIELD_NUMBER, visibility + creep)
        self._pathing_header = b"".join(embed(api.ResponseGameInfo.START_RAW_FIELD_NUMBER, pathing)[:-1])
        self._visibility_header = b"".join(map_state[: -len(creep) - 1])
        self._creep_header = b"".join(creep[:-1])

    @cached_property
    def vision(self) -> NDArray[np.uint8]:
        return self._game.memory["vision"][self._player][self._whole]

    @cached_property
    def _shown_vision(self) -> NDArray[np.uint8]:
        return self.vision[self._window]

    @cached_property
    def _walking(self) -> NDArray[np.uint8]:
        return self._game.memory["walking"][known_layer(self._player)][self._whole]

    def creep(self) -> NDArray[np.bool_]:
        return self._game.creep.known(self._player)

    def pathable(self) -> NDArray[np.bool_]:
        return (self._walking == Cell.FREE) | (self._game.map.buildable & (self.vision != VISIBLE))

    def game_info(self) -> Parts:
        """As in the real game, ground that can be built on reads as open while it is out of sight."""
        if not self._with_grids:
            return [self._info]
        obstacles = self._game.world.obstacle_version
        if self._pathing[0] != (version := (obstacles, self._account.vision_version)):
            if self._free[0] != obstacles:
                self._free = obstacles, np.packbits(self._walking[self._window] == Cell.FREE.value)
            unseen = np.packbits(self._shown_vision != VISIBLE)
            self._pathing = version, (self._free[1] | (self._buildable & unseen)).tobytes()
        return [self._info, self._pathing_header, self._pathing[1]]

    def map_state(self) -> Parts:
        if self._visibility[0] != (version := self._account.vision_version):
            self._visibility = version, self._shown_vision.tobytes()
        if self._creep[0] != (version := self._account.creep_version):
            self._creep = version, np.packbits(self.creep()[self._window]).tobytes()
        return [self._visibility_header, self._visibility[1], self._creep_header, self._creep[1]]

    def _unchanging_info(self, setup: Setup, options: api.InterfaceOptions) -> api.ResponseGameInfo:
        game_map = setup.game_map
        info = api.ResponseGameInfo(
            map_name=game_map.name,
            local_map_path=setup.map_path,
            mod_names=MODS,
            player_info=setup.players,
            options=options,
        )
        for player in info.player_info:
            if player.player_id != self._player:
                player.ClearField("race_actual")
        if options.raw:
            start, (left, bottom) = info.start_raw, self.origin
            start.terrain_height.CopyFrom(image(game_map.height[self._window]))
            start.placement_grid.CopyFrom(image(game_map.buildable[self._window]))
            start.map_size.CopyFrom(start.terrain_height.size)
            area, (x0, y0, x1, y1) = start.playable_area, game_map.playable
            area.p0.x, area.p0.y, area.p1.x, area.p1.y = x0 - left, y0 - bottom, x1 - left, y1 - bottom
            for x, y in game_map.starts:
                if (x, y) != self._game.players[self._player].start:
                    start.start_locations.add(x=x - left, y=y - bottom)
        return info


def _blank_image(field: int, bits: int, size: common.Size2DI) -> Parts:
    """Its last part is the cells."""
    frame = common.ImageData(bits_per_pixel=bits, size=size).SerializeToString()
    cells = bytes(math.ceil(size.x * size.y * bits / 8))
    return embed(field, [frame, *embed(common.ImageData.DATA_FIELD_NUMBER, [cells])])
