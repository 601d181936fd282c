import random

import numpy as np
import pytest
from scipy import sparse

from carl_sc2.gamedata.units import Race
from carl_sc2.simulator.engine.game import Game
from carl_sc2.simulator.kernels.search import DIAGONAL_COST, OBSTACLE_COST, STRAIGHT_COST
from carl_sc2.simulator.maps.builtin import BUILT_IN
from carl_sc2.simulator.state.codes import MAP_SIDE, Cell, Mobility


def least_costs(free, goal):
    """By Dijkstra's method, over the free cells, without cutting corners."""
    cells, costs = np.flatnonzero(free), sparse.dok_array((free.size, free.size))
    for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        tails = cells[free[cells + dx] & free[cells + dy * MAP_SIDE] & free[cells + dx + dy * MAP_SIDE]]
        costs[tails, tails + dx + dy * MAP_SIDE] = DIAGONAL_COST if dx and dy else STRAIGHT_COST
    return sparse.csgraph.dijkstra(costs.tocsr(), directed=False, indices=goal)


@pytest.mark.parametrize("mobility", Mobility)
def test_a_search_that_is_resumed_for_other_units_finds_the_least_costs(mobility):
    game = Game(BUILT_IN["GraniteGate"](), [Race.TERRAN, Race.ZERG])
    free = game.memory["walking"][mobility].ravel() == Cell.FREE
    x, y = game.ground.free_spot(game.players[1].start, 0, mobility)
    least = least_costs(free, int(y) * MAP_SIDE + int(x))
    for start in random.Random(0).sample(np.flatnonzero(np.isfinite(least)).tolist(), 20):
        game.kernels.path_length(mobility, start % MAP_SIDE + 0.5, start // MAP_SIDE + 0.5, x, y)
    found = game.memory["fields"][0]["costs"]
    final = (found > 0) & (found < OBSTACLE_COST)
    assert final.sum() > np.isfinite(least).sum() / 4
    np.testing.assert_array_equal(found[final] - 1, least[final])
