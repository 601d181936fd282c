"""A hatchery's larvae."""

from ...gamedata.units import UNITS
from ..state.unit import SimUnit
from .battlefield import Battlefield

LARVA = UNITS["Larva"]
NATURAL_LIMIT = 3
LIMIT = 19
BELOW = 3.1
SPREAD = 1.5


def of(game: Battlefield, hatchery: SimUnit) -> list[SimUnit]:
    near = game.units_near(hatchery.position, 8)
    return [unit for unit in near if unit.type_id == LARVA.id and unit.partner == hatchery.slot]


def add(game: Battlefield, hatchery: SimUnit, count: int) -> None:
    for _ in range(min(count, LIMIT - len(of(game, hatchery)))):
        place = hatchery.x + game.random.uniform(-SPREAD, SPREAD), hatchery.y - BELOW
        if larva := game.roster.spawn(LARVA, hatchery.owner, place):
            larva.partner = hatchery.slot


def schedule(game: Battlefield, hatchery: SimUnit, newly_built: bool = False) -> None:
    """Start the clock for the next larva, which runs only while there are fewer than three."""
    if "Hatchery" not in hatchery.type.counts_as or not hatchery.alive:
        return
    if newly_built:
        add(game, hatchery, NATURAL_LIMIT if game.loop == 0 else 1)
    if hatchery.free_loop <= game.loop and len(of(game, hatchery)) < NATURAL_LIMIT:
        hatchery.free_loop = game.loop + game.patch.rules.larva_loops
        tag = hatchery.tag
        game.after(game.patch.rules.larva_loops, _spawn, game, tag)


def _spawn(game: Battlefield, tag: int) -> None:
    if hatchery := game.find(tag):
        add(game, hatchery, len(of(game, hatchery)) < NATURAL_LIMIT)
        schedule(game, hatchery)
