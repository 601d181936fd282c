"""The creep and the grids that a player is shown agree with the sites that the game accepts."""

import numpy as np
import pytest

from carl_sc2.formats.capture import read_grid
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import UNITS_BY_ID
from carl_sc2.simulator.engine import queries
from carl_sc2.simulator.engine.commands import Result
from carl_sc2.simulator.engine.ground import square
from carl_sc2.simulator.maps.catalog import find_map
from tests.simulator.api.client import MAP
from tests.simulator.api.watched import Watched

REACH = 22


@pytest.fixture(scope="module")
def game():
    """Creep that has spread over a main base and down its ramp, and is still growing. Some of it is in the fog."""
    game = Watched(find_map(MAP))
    (x, y), game_map = game.map.starts[0], game.map
    ramps = np.argwhere(game_map.walkable & ~game_map.buildable)
    row, column = min(ramps.tolist(), key=lambda cell: np.hypot(cell[1] - x, cell[0] - y))
    game.ramp = column + 0.5, row + 0.5
    for owner, share in ((1, 0), (2, 0.8)):
        hatchery = game.put("Hatchery", x + share * (column - x), y + share * (row - y), owner=owner)
        game.creep.feed(hatchery)
    game.put("Overlord", *game.ramp)
    game.step(500)
    for larva in game.all("Larva") + game.all("Larva", owner=2):
        game.roster.remove(larva)
    return game


def accepted(game, ability, side):
    """By the lower left cell of its footprint, for each site round the ramp that is wholly in sight."""
    in_sight, (x, y) = read_grid(game.shown().map_state.visibility) == 2, map(int, game.ramp)
    for row in range(max(y - REACH, 0), min(y + REACH, len(in_sight) - side)):
        for column in range(max(x - REACH, 0), min(x + REACH, in_sight.shape[1] - side)):
            if in_sight[cells := np.s_[row : row + side, column : column + side]].all():
                verdict = queries.placement(game, 1, ABILITIES[ability].id, (column + side / 2, row + side / 2))
                yield cells, verdict == Result.Success


def grids(game):
    """Creep, and the ground to walk and to build on. Plates and a townhall's corners are walkable, but taken."""
    start, creep = game.start_raw(), read_grid(game.shown().map_state.creep).astype(bool)
    pathable = read_grid(start.pathing_grid).astype(bool)
    for unit in game.shown().units:
        if side := UNITS_BY_ID[unit.unit_type].footprint:
            pathable[square((unit.pos.x, unit.pos.y), side)] = False
    return creep, pathable, pathable & read_grid(start.placement_grid).astype(bool)


@pytest.mark.parametrize("ability", ["BUILD_CREEPTUMOR_QUEEN", "BUILD_CREEPTUMOR_TUMOR"])
def test_a_tumour_is_accepted_wherever_creep_is_shown_on_open_ground_even_on_a_ramp(game, ability):
    creep, pathable, buildable = grids(game)
    sites = list(accepted(game, ability, 1))
    assert [cells for cells, is_accepted in sites if is_accepted != (creep & pathable)[cells].all()] == []
    assert sum(is_accepted and not buildable[cells].all() for cells, is_accepted in sites) > 5


@pytest.mark.parametrize(
    ("ability", "side", "on_creep"), [("ZERGBUILD_SPAWNINGPOOL", 3, True), ("TERRANBUILD_SUPPLYDEPOT", 2, False)]
)
def test_a_structure_is_accepted_exactly_where_the_grids_have_room_for_it(game, ability, side, on_creep):
    creep, _, buildable = grids(game)
    sites, fit = list(accepted(game, ability, side)), buildable & (creep == on_creep)
    assert [cells for cells, is_accepted in sites if is_accepted != fit[cells].all()] == []
    assert 5 < sum(is_accepted for _, is_accepted in sites) < len(sites)
