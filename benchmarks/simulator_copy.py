"""What a copy of a game costs, with its computer player and a client's view, when both sides have 200 supply.

Run: python -m benchmarks.simulator_copy [MAP]
"""

import copy
import pickle
import statistics
import sys
import time
from collections.abc import Callable

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.api.setup import Setup
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.api.view import ApiView
from carl_sc2.simulator.engine import debug
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
from carl_sc2.simulator.maps.catalog import find_map

ROUNDS = 21
LOOPS = 13_440
TOP_UP = {1: "Marine", 2: "Roach"}


def late_game(map_name: str) -> tuple[Simulation, ApiView]:
    """Ten minutes between two computers, and then each side filled up to 200 supply and given its orders."""

    players = tuple(
        api.PlayerInfo(player_id=number, type=api.Computer, race_requested=race, difficulty=api.VeryHard)
        for number, race in ((1, common.Terran), (2, common.Zerg))
    )
    simulation = Simulation(Setup(find_map(map_name), map_name, players, seed=1))
    view = ApiView(simulation, 1, api.InterfaceOptions(raw=True, score=True, show_placeholders=True))
    simulation.step(LOOPS)
    for number, player in simulation.game.players.items():
        kind = UNITS[TOP_UP[number]]
        missing = int((200 - player.account.supply_used) / kind.supply)
        debug.create_unit(simulation.game, kind.id, number, player.start, missing)
    for _ in range(6):
        simulation.step(8)
        view.observe()
    return simulation, view


def median_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * statistics.median(times)


def main(map_name: str = DEFAULT_MAP) -> None:
    both = simulation, _ = late_game(map_name)
    supplies = [player.account.supply_used for player in simulation.game.players.values()]
    data = pickle.dumps(both)
    print(f"{map_name}: supply {supplies}, {simulation.game.world.slot_count} unit slots")
    print(f"deepcopy {median_ms(lambda: copy.deepcopy(both)):.1f} ms")
    print(f"pickle {median_ms(lambda: pickle.dumps(both)):.1f} ms, {len(data) / 1e6:.1f} MB")
    print(f"unpickle {median_ms(lambda: pickle.loads(data)):.1f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
