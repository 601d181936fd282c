"""What a turn costs the simulator, beside what python-sc2 then spends parsing it.

A turn is an 8-loop step, an observation and game_info, from request bytes to response bytes. Both players have 200
supply. There is no computer player and no bot: `simulator_games` has the cost of whole games.
Run: python -m benchmarks.simulator_api [MAP]
"""

import asyncio
import gc
import sys
import time
from dataclasses import astuple, dataclass

from loguru import logger
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.client import Client
from sc2.game_state import GameState

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.api.identity import BASE_BUILD
from carl_sc2.simulator.api.local import LocalConnection
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

ROUNDS = 5
FIGHT_TURNS = 25
FORCES = {
    1: {"Marine": 80, "Marauder": 16, "SiegeTank": 8, "Medivac": 12, "SCV": 28},
    2: {"Zergling": 60, "Roach": 35, "Hydralisk": 30, "Drone": 28},
}
"""With the 12 starting workers, 200 supply each."""
STEP = api.Request(step={"count": 8}).SerializeToString()
OBSERVE = api.Request(observation={}).SerializeToString()
GAME_INFO = api.Request(game_info={}).SerializeToString()


@dataclass
class Tally:
    turns: int = 0
    units: int = 0
    step: float = 0
    answers: float = 0
    parsing: float = 0


async def exchange(socket: LocalConnection, request: bytes) -> bytes:
    await socket.send_bytes(request)
    return await socket.receive_bytes()


async def ask(socket: LocalConnection, **request: object) -> api.Response:
    return api.Response.FromString(await exchange(socket, api.Request(**request).SerializeToString()))


async def start(game_map: str, seed: int) -> list[LocalConnection]:
    first = LocalConnection()
    sockets = [first, LocalConnection(first.server)]
    players = [{"type": "Participant"}] * 2
    await ask(first, create_game={"local_map": {"map_path": game_map}, "player_setup": players, "random_seed": seed})
    options = {"raw": True, "score": True, "show_cloaked": True, "show_placeholders": True}
    joins = ({"race": race, "options": options} for race in ("Terran", "Zerg"))
    await asyncio.gather(*(ask(socket, join_game=join) for socket, join in zip(sockets, joins, strict=True)))
    return sockets


async def raise_armies(sockets: list[LocalConnection]) -> None:
    """Spawn both sides at home, set the workers mining, and send each army at the other."""
    game = sockets[0].server.match.simulation.game
    for player, socket in enumerate(sockets, start=1):
        x, y = game.players[player].start
        spawns = [
            {"create_unit": {"unit_type": UNITS[name].id, "owner": player, "pos": {"x": x, "y": y}, "quantity": count}}
            for name, count in FORCES[player].items()
        ]
        await ask(socket, debug={"debug": spawns})
    await asyncio.gather(*(exchange(socket, STEP) for socket in sockets))
    for player, socket in enumerate(sockets, start=1):
        own, (x, y) = game.players[player].units.values(), game.players[3 - player].start
        field = next(unit for unit in game.units_near(game.players[player].start, 9) if "minerals" in unit.type.traits)
        attack = {"ability_id": ABILITIES["ATTACK"].id, "target_world_space_pos": {"x": x, "y": y}}
        gather = {"ability_id": ABILITIES["HARVEST_GATHER"].id, "target_unit_tag": field.tag}
        attack["unit_tags"] = [unit.tag for unit in own if unit.type.supply and not unit.type.is_worker]
        gather["unit_tags"] = [unit.tag for unit in own if unit.type.is_worker and not unit.order_count]
        await ask(socket, action={"actions": [{"action_raw": {"unit_command": each}} for each in (attack, gather)]})


async def play(game_map: str, seed: int, tallies: dict[str, Tally]) -> None:
    first, second = await start(game_map, seed)
    client, bot = Client(first), BotAI()
    bot._initialize_variables()
    bot._prepare_start(client, 1, await client.get_game_info(), await client.get_game_data(), base_build=BASE_BUILD)
    await raise_armies([first, second])
    # The second client steps far ahead and waits, as an opponent that takes no time would.
    waiting = asyncio.create_task(ask(second, step={"count": 100_000}))
    fought = 0
    while fought < FIGHT_TURNS:
        began = time.process_time()
        await exchange(first, STEP)
        stepped = time.process_time()
        observation, info = await exchange(first, OBSERVE), await exchange(first, GAME_INFO)
        answered = time.process_time()
        bot._prepare_step(GameState(api.Response.FromString(observation).observation), api.Response.FromString(info))
        parsed = time.process_time()
        fought += bool(fought or bot.state.score.total_damage_dealt_life)
        tally = tallies["fighting" if fought else "marching"]
        tally.turns += 1
        tally.units += len(bot.all_units)
        tally.step += stepped - began
        tally.answers += answered - stepped
        tally.parsing += parsed - answered
    await first.close()
    await waiting


def main() -> None:
    logger.remove()
    game_map = sys.argv[1] if len(sys.argv) > 1 else DEFAULT_MAP
    asyncio.run(play(game_map, ROUNDS, {"marching": Tally(), "fighting": Tally()}))
    gc.disable()  # As timeit does: a collection would be charged to whichever side happens to set it off.
    tallies = {"marching": Tally(), "fighting": Tally()}
    for seed in range(ROUNDS):
        asyncio.run(play(game_map, seed, tallies))
    tallies["all turns"] = Tally(*map(sum, zip(*map(astuple, tallies.values()), strict=True)))
    print("armies     units shown   step ms   answers ms   python-sc2 ms   ratio")
    for name, tally in tallies.items():
        step, answers, parsing = (1000 * each / tally.turns for each in (tally.step, tally.answers, tally.parsing))
        units, ratio = tally.units // tally.turns, (step + answers) / parsing
        print(f"{name:<10} {units:>11} {step:>9.3f} {answers:>12.3f} {parsing:>15.3f} {ratio:>7.2f}")


if __name__ == "__main__":
    main()
