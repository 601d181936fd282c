"""One staged fight in the simulator: a scenario, and an order for each army."""

import random
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from benchmarks.fights.armies import Army, race_of, with_detector
from benchmarks.fights.sides import AttackMove, Carl
from carl_sc2 import Mode, Scenario, ScenarioGame, Side, Spawn
from carl_sc2.arena.scenarios.sides import players_of
from carl_sc2.arena.scenarios.simulator_link import SimulatorLink
from carl_sc2.gamedata.upgrades import UPGRADES
from carl_sc2.layers.geometry import Point
from carl_sc2.layers.kinds import KINDS

FIGHT_SECONDS, RETREAT_SECONDS = 45, 14
SETTLE_LOOPS = 128
"""The time that a side which holds a place has to make ready."""

APART = 26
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
    patch: str | None = None

    def scenario(self) -> Scenario:
        """Its score is the share of our army that is left, less that of theirs."""
        is_retreat = self.setting == Setting.RETREAT
        apart = APART / 2 if is_retreat else APART
        place: str | float = random.Random(self.seed).uniform(0.5, 0.7)
        behind = 0
        if self.setting == Setting.RAMP:
            place, behind = "their ramp", 4
        return Scenario(
            ours=_side(self.ours, self.theirs, place, behind - apart),
            theirs=_side(self.theirs, self.ours, place, -behind),
            map=self.map_name,
            seconds=RETREAT_SECONDS if is_retreat else FIGHT_SECONDS,
            routed_at=ROUTED_SHARE,
        )


def _side(army: Army, enemy: Army, place: str | float, forward: float) -> Side:
    units = [Spawn(name, count, place, forward, energy=ENERGY) for name, count in with_detector(army, enemy).items()]
    return Side(units, upgrades=[name for name in RESEARCH if UPGRADES[name].race == race_of(army)])


class Stage:
    """Player 1 has our army."""

    def __init__(self, fight: Fight, our_side: type[AttackMove | Carl], their_side: type[AttackMove | Carl]) -> None:
        self.fight, scenario = fight, fight.scenario()
        link = SimulatorLink(fight.map_name, *players_of(scenario, "Ours", "Theirs"), fight.seed, fight.patch)
        self._players = link.simulation.game.players
        sides = {1: our_side, 2: their_side}
        ours, theirs = (side(link.simulation, player, partial(self._order, player)) for player, side in sides.items())
        self.game = ScenarioGame(scenario, ours, theirs, seed=fight.seed, link=link)

    def play(self) -> float:
        return self.game.play().score

    def _order(self, player: int) -> tuple[Mode, Point]:
        setting, run = self.fight.setting, self.game.run
        post = (run.layout.ours if player == 1 else run.layout.theirs)[0].at
        holder = {Setting.ASSAULT: 2, Setting.RAMP: 2, Setting.DEFENCE: 1}.get(setting)
        if holder == player or (holder and self.game.loop < run.judge.start_loop + SETTLE_LOOPS):
            return Mode.HOLD, post
        if setting == Setting.RETREAT and player == 1:
            return Mode.FLEE, run.layout.homes[0]
        own = [complex(*unit.position) for unit in self._army(player)] or [post]
        middle = sum(own) / len(own)
        foes = [complex(*unit.position) for unit in self._army(3 - player) if not unit.stats.flying]
        foes = foes or [complex(*unit.position) for unit in self._army(3 - player)]
        return Mode.FIGHT, min(foes, key=lambda foe: abs(foe - middle), default=post)

    def _army(self, player: int) -> list:
        return [unit for unit in self._players[player].units.values() if KINDS[unit.type.name].is_army]
