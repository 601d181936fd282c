"""What follows from where a player's town halls stand: whose fields are whose, and being revealed for having none."""

import math

from ..state.codes import NOBODY, Resource
from ..state.unit import Point, SimUnit
from .core import GameCore
from .player import Player

BASE_RADIUS = 9.0
WORKERS_A_FIELD = 2
WORKERS_A_GEYSER = 3
REVEAL_LOOPS = 720
"""A player with no town hall for this long has its structures shown to the enemy."""


def mineral_fields(game: GameCore, point: Point) -> list[SimUnit]:
    """Those of a base at the point, nearest first."""
    fields = [unit for unit in game.units_near(point, BASE_RADIUS) if unit.stats.holds == Resource.MINERALS]
    return sorted(fields, key=lambda field: math.dist(field.position, point))


def share_out_fields(game: GameCore, player: Player) -> None:
    game.memory["units"]["townhalls"][: game.world.slot_count, player.id] = NOBODY
    for hall in player.units.values():
        if hall.type.is_townhall:
            fields = mineral_fields(game, hall.position) if hall.stats.townhall and hall.is_ready else []
            hall.ideal_harvesters = WORKERS_A_FIELD * len(fields)
            for field in fields:
                if field.townhalls[player.id] == NOBODY:
                    field.townhalls[player.id] = hall.slot


def on_townhalls_changed(game: GameCore, player: Player) -> None:
    share_out_fields(game, player)
    if _has_townhall(player):
        player.account.revealed = False
    elif game.melee:
        game.after(REVEAL_LOOPS, _reveal_if_no_townhall, player)


def _reveal_if_no_townhall(player: Player) -> None:
    player.account.revealed = not _has_townhall(player)


def _has_townhall(player: Player) -> bool:
    return any(unit.type.is_townhall for unit in player.units.values())
