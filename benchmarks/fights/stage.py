"""One staged fight in the simulator."""

import random
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import numpy as np
from s2clientprotocol import sc2api_pb2 as api
from s2clientprotocol.common_pb2 import Race

from benchmarks.fights.armies import Army, race_of, with_detector
from benchmarks.fights.sides import Carl, Side
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from carl_sc2.gamedata.units import UNITS
from carl_sc2.gamedata.upgrades import UPGRADES
from carl_sc2.layers.geometry import Point
from carl_sc2.layers.goals import Mode
from carl_sc2.layers.kinds import KINDS
from carl_sc2.simulator.api.setup import Setup
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.engine import debug
from carl_sc2.simulator.engine.actions.training import grant
from carl_sc2.simulator.maps.catalog import find_map

STEP_LOOPS = 4
FIGHT_LOOPS = 45 * LOOPS_PER_SECOND
RETREAT_LOOPS = 14 * LOOPS_PER_SECOND
SETTLE_LOOPS = 128
"""The time that a side which holds a place has to make ready."""

APART = 28
ENERGY = 125
ROUTED_SHARE = 0.1
"""An army that is down to this share of its value has lost."""

# fmt: off
RESEARCH = (
    "Stimpack", "ShieldWall", "PunisherGrenades", "InterferenceMatrix", "BattlecruiserEnableSpecializations", "Charge",
    "BlinkTech", "PsiStormTech", "ExtendedThermalLance", "zerglingmovementspeed", "CentrificalHooks",
    "GlialReconstitution", "EvolveGroovedSpines", "EvolveMuscularAugments", "ChitinousPlating",
)
# fmt: on


class Setting(StrEnum):
    MEETING = "meeting"
    """Both armies attack, in the middle of the map."""
    ASSAULT = "assault"
    """Theirs holds its ground."""
    RAMP = "ramp"
    """Theirs holds the top of its main ramp."""
    DEFENCE = "defence"
    """Ours holds its ground."""
    RETREAT = "retreat"
    """Ours runs for home, from just out of range."""


@dataclass(frozen=True)
class Fight:
    ours: Army
    theirs: Army
    setting: Setting
    map_name: str
    seed: int


class Stage:
    """Player 1 has our army."""

    def __init__(self, fight: Fight, our_side: type[Side], their_side: type[Side]) -> None:
        self.fight = fight
        players = tuple(
            api.PlayerInfo(
                player_id=number, type=api.Participant, race_requested=Race.Value(race_of(army).name.title())
            )
            for number, army in ((1, fight.ours), (2, fight.theirs))
        )
        self.simulation = Simulation(Setup(_map(fight.map_name), fight.map_name, players, fight.seed))
        self.game = self.simulation.game
        self.sides = {1: our_side(self.simulation, 1), 2: their_side(self.simulation, 2)}
        self.posts = self._posts()
        for player, army, enemy in ((1, fight.ours, fight.theirs), (2, fight.theirs, fight.ours)):
            for name in RESEARCH:
                grant(self.game, self.game.players[player], UPGRADES[name])
            self.add(player, with_detector(army, enemy), self.posts[player])
        self.values = {player: self.value(player) for player in self.sides}

    def add(self, player: int, army: Army, place: Point) -> None:
        for name, count in army.items():
            for unit in debug.create_unit(self.game, UNITS[name].id, player, (place.real, place.imag), count):
                unit.energy = min(ENERGY, unit.stats.energy)

    def value(self, player: int) -> float:
        return sum(KINDS[unit.type.name].value for unit in self._army(player))

    def play(self) -> float:
        """The share of our army that is left, less that of theirs."""
        loops = RETREAT_LOOPS if self.fight.setting == Setting.RETREAT else FIGHT_LOOPS
        while self.game.loop < loops and min(self.shares()) > ROUTED_SHARE and not self.game.results:
            self.step()
        ours, theirs = self.shares()
        return ours - theirs

    def shares(self) -> list[float]:
        return [self.value(player) / self.values[player] for player in self.sides]

    def step(self) -> None:
        if self.game.loop % 16 == 0:
            self._orders = {player: self._order(player) for player in self.sides}
        for player, side in self.sides.items():
            side.act(*self._orders[player])
        self.simulation.step(STEP_LOOPS)

    def _order(self, player: int) -> tuple[Mode, Point]:
        setting, post = self.fight.setting, self.posts[player]
        holder = {Setting.ASSAULT: 2, Setting.RAMP: 2, Setting.DEFENCE: 1}.get(setting)
        if holder == player or (holder and self.game.loop < SETTLE_LOOPS):
            return Mode.HOLD, post
        if setting == Setting.RETREAT and player == 1:
            return Mode.FLEE, self._road[0]
        own = [complex(*unit.position) for unit in self._army(player)] or [post]
        middle = sum(own) / len(own)
        foes = [complex(*unit.position) for unit in self._army(3 - player) if not unit.stats.flying]
        foes = foes or [complex(*unit.position) for unit in self._army(3 - player)]
        return Mode.FIGHT, min(foes, key=lambda foe: abs(foe - middle), default=post)

    def _army(self, player: int) -> list:
        return [unit for unit in self.game.players[player].units.values() if KINDS[unit.type.name].is_army]

    def _posts(self) -> dict[int, Point]:
        terrain = Carl(self.simulation, 2).agent.view.terrain
        road = self._road = terrain.to_home.path(complex(*self.game.players[1].start))
        apart = APART // 2 if self.fight.setting == Setting.RETREAT else APART
        theirs = (len(road) + APART) // 2 + random.Random(self.fight.seed).randint(-15, 15)
        if self.fight.setting == Setting.RAMP and (top := terrain.ramp_top) is not None:
            theirs = int(np.abs(np.array(road) - top).argmin()) + 4
        ours = max(index for index in range(theirs) if abs(road[index] - road[theirs]) >= apart - 2 or not index)
        return {1: road[ours], 2: road[theirs]}


_map = cache(find_map)
