"""What it costs to start the simulator, with and without compiled kernels, and the memory of a whole game.

Run: python -m benchmarks.simulator_start
"""

import os
import subprocess
import sys
import tempfile
import time

GAME_LOOPS = 30_000


def play() -> None:
    """In a process of its own. Prints CPU seconds up to the first observed step, and megabytes at the end."""
    import psutil
    from s2clientprotocol import common_pb2 as common
    from s2clientprotocol import sc2api_pb2 as api

    from carl_sc2.simulator.api.setup import Setup
    from carl_sc2.simulator.api.simulation import Simulation
    from carl_sc2.simulator.api.view import ApiView
    from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
    from carl_sc2.simulator.maps.catalog import find_map

    players = tuple(
        api.PlayerInfo(player_id=number, type=api.Computer, race_requested=race, difficulty=api.VeryHard)
        for number, race in ((1, common.Terran), (2, common.Zerg))
    )
    simulation = Simulation(Setup(find_map(DEFAULT_MAP), DEFAULT_MAP, players, seed=0))
    view = ApiView(simulation, 1, api.InterfaceOptions(raw=True, score=True))
    simulation.step(8)
    view.observe()
    first_step = time.process_time()
    while simulation.loop < GAME_LOOPS and not simulation.results:
        simulation.step(8)
        view.observe()
    megabytes = psutil.Process().memory_info().rss / 2**20
    rate = simulation.loop / (time.process_time() - first_step)
    print(f"{first_step:>14.1f} {megabytes:>9.0f} {simulation.loop:>12} {rate:>16,.0f}")


def main() -> None:
    print("run      first step s        MB   game loops   loops a second", flush=True)
    with tempfile.TemporaryDirectory() as cache:
        for name in "first", "later":
            print(f"{name:<6}", end=" ", flush=True)
            command = [sys.executable, "-c", "from benchmarks.simulator_start import play; play()"]
            subprocess.run(command, env={**os.environ, "NUMBA_CACHE_DIR": cache}, stderr=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    main()
