"""Finds the places that a scenario names, on whatever map it is played."""

from collections.abc import Mapping
from functools import cached_property

from s2clientprotocol import raw_pb2
from s2clientprotocol import sc2api_pb2 as api

from ...bot.mapping import terrain_of
from ...common.errors import InputError
from ...layers.geometry import Point
from ...layers.kinds import KINDS_BY_ID, UNKNOWN, UnitKind
from ...layers.terrain import Base, Terrain
from ...layers.unit import Unit
from .names import CENTRE, Place

Kinds = Mapping[int, UnitKind]
"""By the running game's ids."""


def units_in(observation: api.Observation, owner: int, kinds: Kinds = KINDS_BY_ID) -> list[Unit]:
    """Without what is only planned or hallucinated."""
    return [
        _unit(proto, kinds)
        for proto in observation.raw_data.units
        if proto.owner == owner and proto.tag and not proto.is_hallucination
    ]


def _unit(proto: raw_pb2.Unit, kinds: Kinds) -> Unit:
    return Unit(proto, kinds.get(proto.unit_type, UNKNOWN), 0)


class Places:
    """Side 0 is ours, and side 1 theirs."""

    def __init__(
        self,
        game_info: api.ResponseGameInfo,
        first: api.Observation,
        townhalls: tuple[Unit, Unit],
        kinds: Kinds = KINDS_BY_ID,
    ) -> None:
        """`game_info` and `first` are our side's, from before anything was set up."""
        self.map_name = game_info.map_name
        self.homes = townhalls[0].pos, townhalls[1].pos
        self._game_info, self._townhalls = game_info, townhalls
        self._neutral = [_unit(proto, kinds) for proto in first.raw_data.units if proto.alliance == raw_pb2.Neutral]
        self.terrain = terrain_of(game_info, [townhalls[0]], self._neutral)
        self._to_homes = self.terrain.to_home, self.terrain.ground.routes_to(self.homes[1])

    @cached_property
    def their_terrain(self) -> Terrain:
        game_info = api.ResponseGameInfo()
        game_info.CopyFrom(self._game_info)
        del game_info.start_raw.start_locations[:]
        game_info.start_raw.start_locations.add(x=self.homes[0].real, y=self.homes[0].imag)
        return terrain_of(game_info, [self._townhalls[1]], self._neutral)

    def expansions(self, terrain: Terrain) -> list[Base]:
        """The bases that are no start and can be walked to, the nearest first."""
        starts = {terrain.home, *terrain.to_enemy_starts}
        return [base for base in terrain.bases if base not in starts and terrain.can_reach(base.pos)]

    def point(self, place: Place) -> Point:
        if isinstance(place, tuple):
            return self._on_map(complex(*place))
        if isinstance(place, str) and place != CENTRE:
            whose, _, landmark = place.partition(" ")
            terrain = self.terrain if whose == "our" else self.their_terrain
            found = dict(zip(("natural", "third"), (base.pos for base in self.expansions(terrain)), strict=False))
            found |= {"home": terrain.home.pos, "mineral line": (terrain.home.pos + 2 * terrain.home.mineral_line) / 3}
            if (point := terrain.ramp_top if landmark == "ramp" else found.get(landmark)) is None:
                raise InputError(f"{self.map_name} has no {landmark} for {place!r}; choose another map or place")
            return point
        road = self._to_homes[1].path(self.homes[0])
        return road[round((0.5 if isinstance(place, str) else place) * (len(road) - 1))]

    def forward(self, point: Point, cells: float, side: int) -> Point:
        """So far from the point, on the walk to the other side's start or, if negative, to this side's."""
        if not cells:
            return point
        walk = self._to_homes[1 - side if cells > 0 else side].path(point)
        return next((step for step in walk if abs(step - point) >= abs(cells)), walk[-1])

    def aside(self, point: Point, cells: float) -> Point:
        line = self.homes[1] - self.homes[0]
        return self._on_map(point + 1j * cells * line / abs(line))

    def _on_map(self, point: Point) -> Point:
        if not self.terrain.can_fly(point):
            area = self._game_info.start_raw.playable_area
            raise InputError(
                f"[{point.real:g}, {point.imag:g}] is off {self.map_name}; "
                f"choose a place from [{area.p0.x}, {area.p0.y}] to [{area.p1.x - 1}, {area.p1.y - 1}]"
            )
        return point
