"""What the raw interface shows beside the units and the grids."""

from s2clientprotocol import raw_pb2 as raw

from ...gamedata.units import UNITS_BY_ID
from ..engine import queries
from ..engine.game import Game
from ..state.codes import NEUTRAL
from ..state.unit import Point
from .encoder import HEIGHT_STEP, LOWEST_HEIGHT, NEUTRAL_OWNER


class Surroundings:
    """The camera, upgrades, power, effects and placeholders. They seldom change, so the last encoding is kept."""

    def __init__(self, game: Game, player: int, origin: Point, *, placeholders: bool) -> None:
        self._game, self._player, self._origin = game, player, origin
        self._with_placeholders = placeholders
        self._facts: tuple = ()
        self._encoded = b""

    def encode(self, camera: Point) -> bytes:
        """As part of an ObservationRaw."""
        game, player = self._game, self._player
        facts = (
            camera,
            tuple(game.players[player].upgrades.values()),
            [(unit.tag, unit.x, unit.y, radius) for unit, radius in game.power.sources(player)],
            [(area.id, area.owner, area.radius, tuple(area.points)) for area in game.spells.effects(player)],
            queries.placeholders(game, player) if self._with_placeholders else [],
        )
        if facts != self._facts:
            self._facts, self._encoded = facts, self._message(*facts).SerializeToString()
        return self._encoded

    def _message(self, camera: Point, upgrades: tuple, sources: list, effects: list, sites: list) -> raw.ObservationRaw:
        player, (left, bottom) = self._player, self._origin
        shown = raw.ObservationRaw()
        shown.player.camera.x, shown.player.camera.y = camera[0] - left, camera[1] - bottom
        shown.player.upgrade_ids.extend(upgrades)
        for tag, x, y, radius in sources:
            shown.player.power_sources.add(radius=radius, tag=tag, pos={"x": x - left, "y": y - bottom})
        for effect_id, owner, radius, points in effects:
            alliance = raw.Self if owner == player else raw.Neutral if owner == NEUTRAL else raw.Enemy
            area = shown.effects.add(
                effect_id=effect_id, alliance=alliance, owner=owner or NEUTRAL_OWNER, radius=radius
            )
            for x, y in points:
                area.pos.add(x=x - left, y=y - bottom)
        for type_id, x, y in sites:
            site = shown.units.add(display_type=raw.Placeholder, alliance=raw.Self, owner=player, unit_type=type_id)
            site.radius = UNITS_BY_ID[type_id].radius
            site.pos.x, site.pos.y = x - left, y - bottom
            site.pos.z = self._game.map.height[int(y), int(x)] * HEIGHT_STEP + LOWEST_HEIGHT
        return shown
