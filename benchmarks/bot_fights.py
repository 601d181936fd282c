"""Staged fights in the simulator: the fight estimate, and CARL's unit control beside a plain attack-move.

python -m benchmarks.bot_fights
"""

import asyncio
from dataclasses import replace

from loguru import logger
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId
from sc2.main import play_from_websocket
from sc2.player import Bot
from sc2.portconfig import Portconfig
from sc2.position import Point2

from bot.carl_bot import CarlBot
from gamedata.units import UNITS
from layers.fight import odds
from layers.goals import Mission, Mode
from layers.kinds import KINDS
from layers.parts import Parts
from layers.tactical.learner import FULL_GAME
from layers.unit import value
from simulator.api.local import LocalConnection
from simulator.api.server import Server
from simulator.api.setup import typed_game
from simulator.maps.builtin import DEFAULT_MAP

Army = dict[str, int]

ARMIES: dict[str, Army] = {
    "bio and tanks": {"Marine": 30, "Marauder": 6, "SiegeTank": 4, "Medivac": 3},
    "gateway and robotics": {"Zealot": 10, "Stalker": 10, "Immortal": 2, "Colossus": 1},
    "roach and hydralisk": {"Roach": 16, "Ravager": 4, "Hydralisk": 10, "Zergling": 8},
}
FIGHT_SECONDS = 40
APART = 26


class AttackMover(BotAI):
    async def on_start(self) -> None:
        self.client.game_step = 16

    async def on_step(self, iteration: int) -> None:
        army = self.units.exclude_type({UnitTypeId.SCV, UnitTypeId.PROBE, UnitTypeId.DRONE})
        for unit in army.idle:
            enemies = self.enemy_units.closer_than(40, unit)
            unit.attack(enemies.closest_to(unit).position if enemies else self.game_info.map_center)


class Fighter(CarlBot):
    """CARL with no economy, and Attack as its only tactic."""

    def __init__(self, ours: Army, theirs: Army) -> None:
        super().__init__()
        self.armies = ours, theirs
        self.estimate: float | None = None
        tactics = {"Attack": lambda squad: [Mission(squad.tags, Mode.FIGHT, self._goal(squad.pos))]}
        self.parts = Parts(tactics=tactics, routines=lambda _: [], parameters=replace(FULL_GAME, epsilon=0))

    def _goal(self, pos: complex) -> complex:
        enemies = [unit.pos for unit in self.view.enemy_army] if self.view else []
        return min(enemies, key=lambda place: abs(place - pos), default=complex(*self.game_info.map_center))

    async def on_start(self) -> None:
        await super().on_start()
        assert self.view is not None
        road = self.view.terrain.to_home.path(self.view.memory.enemy_start.pos)
        places = road[len(road) // 2 + APART // 2], road[len(road) // 2 - APART // 2]
        await self.client.debug_show_map()
        for army, place, player in zip(self.armies, places, (self.player_id, 3 - self.player_id), strict=True):
            at = Point2((place.real, place.imag))
            await self.client.debug_create_unit(
                [(UnitTypeId(UNITS[name].id), n, at, player) for name, n in army.items()]
            )

    async def on_step(self, iteration: int) -> None:
        await self.control(iteration)
        if self.estimate is None and self.view and self.view.army and self.view.enemy_army:
            self.estimate = odds(self.view.army, self.view.enemy_army)

    async def control(self, iteration: int) -> None:
        await super().on_step(iteration)


class PlainFighter(Fighter):
    async def control(self, iteration: int) -> None:
        self.view = self._perception.see(self.state.observation, self.state.dead_units)
        for unit in self.units.tags_in({unit.tag for unit in self.view.army}).idle:
            goal = self._goal(complex(*unit.position))
            unit.attack(Point2((goal.real, goal.imag)))


async def fight(server: Server, bot: Fighter, seed: int) -> float:
    """The share of our army that is left, less that of theirs."""
    server.create(typed_game(DEFAULT_MAP, "bot", "easy", seed))
    ports = Portconfig()

    async def play(ai: BotAI) -> None:
        socket = LocalConnection(server)
        await play_from_websocket(socket, Bot(Race.Terran, ai), False, ports, game_time_limit=FIGHT_SECONDS)  # type: ignore[arg-type]

    await asyncio.gather(play(bot), play(AttackMover()))
    assert bot.view is not None and not bot.report.errors
    ours, theirs = (sum(KINDS[name].value * count for name, count in army.items()) for army in bot.armies)
    return value(bot.view.army) / ours - value(bot.view.enemy_army) / theirs


def main() -> None:
    logger.remove()
    server = Server()
    print(f"{'ours':22}{'theirs':22}estimate  attack-move  CARL")
    for our_name, ours in ARMIES.items():
        for their_name, theirs in ARMIES.items():
            bots = PlainFighter(ours, theirs), Fighter(ours, theirs)
            plain, carl = (asyncio.run(fight(server, bot, seed=1)) for bot in bots)
            print(f"{our_name:22}{their_name:22}{bots[1].estimate:8.2f}{plain:+13.2f}{carl:+6.2f}", flush=True)


if __name__ == "__main__":
    main()
