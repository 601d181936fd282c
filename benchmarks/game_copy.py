"""What a copy of a LocalGame costs, with CARL and the computer, when both sides have 200 supply.

python -m benchmarks.game_copy [MAP]
"""

import pickle
import sys

from sc2.data import Difficulty, Race

from benchmarks.simulator_copy import TOP_UP, median_ms
from carl_sc2.arena.built_in import make_agent
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.players import Carl, Computer
from carl_sc2.common.startup import spare_imports_from_collection
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.engine import debug
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

PLAYED_SECONDS = 540
SETTLING_STEPS = 8


def late_game(map_name: str) -> LocalGame:
    """Nine minutes of play, and then each side filled up to 200 supply and given its orders."""
    carl = AgentPlayer(Race.Terran, make_agent(Carl(Race.Terran), seed=1))
    game = LocalGame(map_name, carl, Computer(Race.Zerg, Difficulty.VeryHard), seed=1)
    if game.play(until=lambda game: game.seconds >= PLAYED_SECONDS):
        sys.exit(f"the game on {map_name} was over after {game.seconds:.0f} seconds; name another map")
    world = game.simulation.game
    for number, player in world.players.items():
        kind = UNITS[TOP_UP[number]]
        debug.create_unit(world, kind.id, number, player.start, int((200 - player.account.supply_used) / kind.supply))
    for _ in range(SETTLING_STEPS):
        game.step()
    return game


def main(map_name: str = DEFAULT_MAP) -> None:
    spare_imports_from_collection()
    game = late_game(map_name)
    data = pickle.dumps(game)
    print(f"{map_name}: supply {[player.account.supply_used for player in game.simulation.game.players.values()]}")
    print(f"copy {median_ms(game.copy):.1f} ms, of which the agent {median_ms(game.agents[1].copy):.1f} ms")
    print(f"copy with a seed {median_ms(lambda: game.copy(seed=2)):.1f} ms")
    print(f"pickle {median_ms(lambda: pickle.dumps(game)):.1f} ms, {len(data) / 1e6:.1f} MB")
    print(f"unpickle {median_ms(lambda: pickle.loads(data)):.1f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
