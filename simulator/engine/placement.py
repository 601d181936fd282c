"""Where a structure may stand."""

import math

from ...gamedata.units import Race, UnitType
from ..state.codes import NEUTRAL, NOBODY, OrderTask
from ..state.unit import Point, SimUnit
from . import fog
from .battlefield import Battlefield
from .commands import Refusal, Result
from .ground import square
from .player import Player

ADDON_OFFSET = 2.5, -0.5
NEEDS_SIGHT = frozenset({"CreepTumor", "NydusCanal"})
SEARCH_CELLS = 14


def snap(kind: UnitType, point: Point) -> Point:
    """A footprint of odd side is centred on a cell, and one of even side on a corner."""
    half = kind.footprint % 2 / 2
    if "minerals" in kind.traits:
        return math.floor(point[0] + 0.5), math.floor(point[1]) + 0.5
    return math.floor(point[0] + 0.5 - half) + half, math.floor(point[1] + 0.5 - half) + half


def addon_site(host: Point) -> Point:
    return host[0] + ADDON_OFFSET[0], host[1] + ADDON_OFFSET[1]


def check(
    game: Battlefield,
    player: Player,
    kind: UnitType,
    point: Point,
    builder: SimUnit | None = None,
    *,
    truly: bool = False,
) -> Refusal:
    """Judged by what the player knows, so that asking reveals nothing, or else `truly`, as when building begins."""
    point = snap(kind, point)
    if "needs_power" in kind.traits and game.ground.contains(point) and not game.power.covering(player.id, point):
        return Result.CantBuildTooFarFromBuildPowerSource
    refusal = check_room(game, None if truly else player, kind, point, builder, player.id)
    if refusal:
        return refusal
    window = square(point, kind.footprint)
    if kind.is_townhall and game.ground.near_resources[window].any():
        return Result.CantBuildTooCloseToResources
    creep = (game.creep.grid if truly else game.creep.known(player.id))[window]
    if "needs_creep" in kind.traits:
        if not creep.all():
            return Result.CantBuildTooFarFromCreepSource
    elif kind.race is not Race.ZERG and "temporary" not in kind.traits and creep.any():
        return Result.CantBuildTooCloseToCreepSource
    if kind.name in NEEDS_SIGHT and not game.ground.is_visible(player.id, point):
        return Result.CantSeeBuildLocation
    return None


def check_room(
    game: Battlefield, knower: Player | None, kind: UnitType, point: Point, builder: SimUnit | None, owner: int
) -> Refusal:
    """Whether the ground is fit and free. The owner's units that can walk away are no hindrance."""
    half = kind.footprint / 2
    x, y = point
    if not (game.ground.contains((x - half, y - half)) and game.ground.contains((x + half - 0.5, y + half - 0.5))):
        return Result.CantBuildLocationInvalid
    window = square(point, kind.footprint)
    # A tumour grows wherever creep does: on ramps and bridges too, which the placement grid rules out.
    if not (game.map.walkable if "CreepTumor" in kind.counts_as else game.map.buildable)[window].all():
        return Result.CantBuildLocationInvalid
    for slot in set(game.ground.occupant[window].ravel().tolist()) - {NOBODY}:
        if game.slots[slot] is not builder and _is_known(game.slots[slot], knower):
            return Result.CantBuildLocationInvalid
    for unit in game.units_near(point, half * math.sqrt(2)):
        stats = unit.stats
        if stats.flying or stats.remembered or unit.type.footprint or unit is builder or not _is_known(unit, knower):
            continue
        stays = unit.owner not in (owner, NEUTRAL) or stats.speed == 0
        stays |= knower is None and unit.order_count > 0 and unit.orders[0].task == OrderTask.HOLD
        distance = math.hypot(max(abs(unit.x - x) - half, 0), max(abs(unit.y - y) - half, 0))
        if stays and (stats.solid or stats.burrowed) and distance < stats.radius - 0.1:
            return Result.CantBuildLocationInvalid
    if knower and (
        fog.is_remembered_taken(game, knower.id, point, kind.footprint)
        or game.ground.known.is_wrongly_blocked(knower.id, window)
    ):
        return Result.CantBuildLocationInvalid
    return None


def check_geyser(game: Battlefield, player: Player | None, geyser: object) -> Refusal:
    """With no player, by the truth."""
    if not isinstance(geyser, SimUnit) or "geyser" not in geyser.type.traits:
        return Result.CantBuildOnThat
    if geyser.partner != NOBODY and _is_known(game.slots[geyser.partner], player):
        return Result.CantBuildLocationInvalid
    if player and fog.is_remembered_taken(game, player.id, geyser.position, 1):
        return Result.CantBuildLocationInvalid
    return None


def geyser_at(game: Battlefield, point: Point) -> SimUnit | None:
    return next((unit for unit in game.units_near(point, 0) if "geyser" in unit.type.traits), None)


def nearest_room(game: Battlefield, kind: UnitType, point: Point, owner: int) -> Point | None:
    x, y = snap(kind, point)
    for dx, dy in _OFFSETS:
        if check_room(game, None, kind, (x + dx, y + dy), None, owner) is None:
            return x + dx, y + dy
    return None


def _is_known(unit: SimUnit, player: Player | None) -> bool:
    if player is None or (unit.owner == NEUTRAL and unit.stats.structure):
        return True
    snapshot = unit.snapshots[player.id]
    return bool(unit.exposed[player.id]) or (snapshot.present and (snapshot.x, snapshot.y) == unit.position)


_SPAN = range(-SEARCH_CELLS, SEARCH_CELLS + 1)
_OFFSETS = sorted(((dx, dy) for dx in _SPAN for dy in _SPAN), key=lambda offset: math.hypot(*offset))
