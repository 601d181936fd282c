"""Kernels that pick a few units out of hundreds for the computer player.

Each puts slots into `World.found`, and returns how many.
"""

import functools
from collections.abc import Callable

from ..engine.game import Game
from ..kernels.compiler import kernel, unchecked
from ..state.codes import OrderTask
from ..state.unit import SimUnit
from ..state.world import World

_compiled = functools.cache(unchecked)


def scan(game: Game, finder: Callable[[World, int], int], player: int) -> list[SimUnit]:
    """The units that one of the kernels below finds."""
    world, units = game.world, game.roster.slots
    return [units[slot] for slot in world.found[: _compiled(finder)(world, player)]]


@kernel
def enemies_in_sight(world: World, player: int) -> int:
    count = 0
    for slot in range(world.first_active, world.slot_count):
        unit = world.units[slot]
        world.found[count] = slot
        count += unit.alive and unit.owner != player and unit.seen[player] != 0 and not unit.hidden
    return count


@kernel
def making_something(world: World, player: int) -> int:
    """The player's units that have an order which may be to build, train or morph."""
    count = 0
    for slot in range(world.first_active, world.slot_count):
        unit = world.units[slot]
        if unit.alive and unit.owner == player:
            for index in range(unit.order_count):
                if unit.orders[index].task > OrderTask.CONSTRUCT:
                    world.found[count] = slot
                    count += 1
                    break
    return count
