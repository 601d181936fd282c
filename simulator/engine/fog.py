"""What a player takes a structure in the fog to be. It may have flown, walked off or died since."""

from ...gamedata.units import UNITS_BY_ID
from ..state.codes import NEUTRAL
from ..state.stats import Stats
from ..state.unit import Point, SimUnit
from .core import GameCore
from .unit_stats import stats_of


def is_snapshot(unit: SimUnit, player: int) -> bool:
    return not unit.seen[player] and unit.owner != player and unit.snapshots[player].present


def known_position(unit: SimUnit, player: int) -> Point:
    known = unit.snapshots[player] if is_snapshot(unit, player) else unit
    return known.x, known.y


def known_stats(unit: SimUnit, player: int) -> Stats:
    if not is_snapshot(unit, player):
        return unit.stats
    return stats_of(UNITS_BY_ID[unit.snapshots[player].type_id].name, (), True)


def is_remembered_taken(game: GameCore, player: int, point: Point, side: int) -> bool:
    """Whether the player has a snapshot of an enemy structure that overlaps the square."""
    table = game.memory["units"][game.world.first_active : game.world.slot_count]
    for index in table["snapshots"]["present"][:, player].nonzero()[0].tolist():
        unit = game.slots[game.world.first_active + index]
        snapshot = unit.snapshots[player]
        gap = 2 * max(abs(snapshot.x - point[0]), abs(snapshot.y - point[1])) - side
        if gap < UNITS_BY_ID[snapshot.type_id].footprint and unit.owner != NEUTRAL and not unit.seen[player]:
            return True
    return False
