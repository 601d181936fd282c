"""What stands on the map at loop 0."""

import math

from ...gamedata.patch import PatchRules
from ...gamedata.units import UNITS, UNITS_BY_ID, Race
from ..maps.neutrals import FULL_FIELD, GEYSER_GAS, SMALL_FIELD
from ..state.codes import NEUTRAL, OrderTask
from ..state.unit import SimUnit
from . import bases, orders, rallies
from .battlefield import Battlefield
from .player import Player

FIRST_UNITS = {
    Race.TERRAN: ("CommandCenter", "SCV"),
    Race.PROTOSS: ("Nexus", "Probe"),
    Race.ZERG: ("Hatchery", "Drone"),
}
RING = [(x, y) for x in range(-3, 4) for y in range(-3, 4) if 3 in (abs(x), abs(y))]
"""Where round the town hall the workers can stand."""


def set_up(game: Battlefield) -> None:
    for neutral in game.map.neutrals:
        kind = UNITS_BY_ID.get(neutral.type_id)
        unit = kind and game.roster.spawn(kind, NEUTRAL, (neutral.x, neutral.y), blocks=neutral.blocks)
        if unit:
            unit.contents = _contents(neutral.contents, "geyser" in unit.type.traits, game.patch.rules)
            _show_in_fog(unit)
    game.ground.finish_map()
    game.world.first_active = game.world.slot_count
    for player in game.players.values():
        player.account.income_factor = 1
        if game.melee:
            _settle(game, player)
    game.world.vision_stale = True
    game.kernels.advance(0)
    game.kernels.tally()


def _contents(on_map: int, is_geyser: bool, rules: PatchRules) -> int:
    """A map states the ladder's amounts. One that its maker has set by hand stays."""
    if is_geyser:
        return rules.geyser_vespene if on_map == GEYSER_GAS else on_map
    return {FULL_FIELD: rules.large_field_minerals, SMALL_FIELD: rules.small_field_minerals}.get(on_map, on_map)


def _show_in_fog(unit: SimUnit) -> None:
    """Both players know the map's resources and rocks from the start."""
    for snapshot in unit.snapshots[1:]:
        snapshot.present, snapshot.type_id, snapshot.build_progress = unit.stats.remembered, unit.type_id, 1
        snapshot.x, snapshot.y, snapshot.radius = unit.x, unit.y, unit.stats.radius


def _settle(game: Battlefield, player: Player) -> None:
    """The workers stand on the side of the minerals, and are sent to them evenly."""
    hall_name, worker_name = FIRST_UNITS[player.race]
    player.account.minerals, workers = game.patch.rules.starting_minerals, game.patch.rules.starting_workers
    hall = game.roster.spawn(UNITS[hall_name], player.id, player.start)
    fields = bases.mineral_fields(game, player.start)
    assert hall is not None, "maps have far fewer neutrals than the table has slots"
    middle = player.start
    if fields:
        middle = sum(field.x for field in fields) / len(fields), sum(field.y for field in fields) / len(fields)
        rallies.set_rally(hall, rallies.FOR_WORKERS, min(fields, key=lambda field: math.dist(field.position, middle)))
    places = sorted(((hall.x + x, hall.y + y) for x, y in RING), key=lambda place: math.dist(place, middle))[:workers]
    for index in range(workers):
        field = fields[index % len(fields)] if fields else None
        place = min(places, key=lambda place: math.dist(place, (field or hall).position))
        places.remove(place)
        worker = game.roster.spawn(UNITS[worker_name], player.id, place)
        if worker and field:
            orders.give(game, worker, orders.order_at(OrderTask.GATHER, worker.stats.gather_ability, field))
    if player.race is Race.ZERG:
        game.roster.spawn(UNITS["Overlord"], player.id, (hall.x, hall.y + 4))
