"""The API's debug commands."""

from enum import IntEnum

from ...gamedata.units import UNITS, UNITS_BY_ID
from ..maps.neutrals import neutral
from ..state.codes import MAX_UNITS, NEUTRAL
from ..state.unit import Point, SimUnit
from . import bases, events, placement
from .actions.training import grant
from .game import Game

GIFT = 5000


class Cheat(IntEnum):
    """Numbered as the API's DebugGameState."""

    SHOW_MAP = 1
    CONTROL_ENEMY = 2
    FOOD = 3
    FREE = 4
    ALL_RESOURCES = 5
    GOD = 6
    MINERALS = 7
    GAS = 8
    COOLDOWN = 9
    TECH_TREE = 10
    UPGRADE = 11
    FAST_BUILD = 12


TOGGLES = {
    Cheat.SHOW_MAP: "sees_all",
    Cheat.CONTROL_ENEMY: "controls_enemy",
    Cheat.FOOD: "ignores_supply",
    Cheat.FREE: "free",
    Cheat.GOD: "god",
    Cheat.COOLDOWN: "ignores_cooldowns",
    Cheat.TECH_TREE: "ignores_tech",
    Cheat.FAST_BUILD: "fast_build",
}
FOR_THE_SENDER = Cheat.SHOW_MAP, Cheat.CONTROL_ENEMY, Cheat.GOD
"""The other toggles hold for both players."""


def create_unit(game: Game, type_id: int, owner: int, point: Point, count: int = 1) -> list[SimUnit]:
    """As many as there is room for, each at the nearest free place. An owner that is no player is neutral."""
    kind = UNITS_BY_ID.get(type_id)
    if kind is None or not game.ground.contains(point):
        return []
    owner = owner if owner in game.players else NEUTRAL
    made = []
    for _ in range(min(count, MAX_UNITS)):
        if "gas_building" in kind.traits and not placement.check_geyser(game, None, placement.geyser_at(game, point)):
            unit = game.construction.begin(kind, owner, point)
        elif kind.footprint or "minerals" in kind.traits:
            plain = UNITS[kind.counts_as[-1]] if "addon" in kind.traits else kind
            place = placement.nearest_room(game, kind, point, owner)
            unit = game.construction.begin(plain, owner, place) if place else None
        else:
            unit = game.roster.spawn(kind, owner, point)
        if unit is None:
            break
        if kind.traits & {"minerals", "geyser"}:
            unit.contents = neutral(kind.name, 0, 0).contents
            for player in game.players.values():
                bases.share_out_fields(game, player)
        made.append(unit)
    game.world.vision_stale = True
    return made


def kill_unit(game: Game, tag: int) -> None:
    """Also by a snapshot's tag."""
    unit = game.find(tag) or game.roster.remembered_as(tag)
    if unit:
        game.roster.kill(unit)
        while game.world.event_count:
            events.handle(game, game.dispatch.actions)


def set_value(game: Game, tag: int, vital: str, value: float) -> None:
    """Set a unit's "energy", "life" or "shields". As in the real game, 0 fills it."""
    if unit := game.find(tag):
        field = "health" if vital == "life" else vital
        most = getattr(unit.stats, field)
        setattr(unit, field, min(value, most) if value > 0 else most)


def cheat(game: Game, player: int, number: int) -> None:
    sender = game.players[player]
    if number in TOGGLES:
        name = TOGGLES[Cheat(number)]
        for other in [sender] if number in FOR_THE_SENDER else game.players.values():
            holder = other if hasattr(other, name) else other.account
            setattr(holder, name, not getattr(holder, name))
        game.world.vision_stale = True
    if number in (Cheat.ALL_RESOURCES, Cheat.MINERALS):
        sender.account.minerals += GIFT
    if number in (Cheat.ALL_RESOURCES, Cheat.GAS):
        sender.account.vespene += GIFT
    if number == Cheat.UPGRADE:
        missing = [row for row in game.patch.upgrades.values() if row.researched_at and row.name not in sender.upgrades]
        for row in [row for row in missing if all(name in sender.upgrades or name in UNITS for name in row.requires)]:
            grant(game, sender, row)
