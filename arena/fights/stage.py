"""One staged fight in the simulator: a scenario, and an order for each army."""

import random
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from ...gamedata.upgrades import UPGRADE_EFFECTS, UPGRADES, Stat
from ...layers.geometry import Point
from ...layers.goals import Mode
from ...layers.kinds import KINDS
from ...learning.fights.examples import Force
from ..scenarios.game import ScenarioGame
from ..scenarios.result import ScenarioResult
from ..scenarios.scenario import Scenario, Side, Spawn
from ..scenarios.sides import players_of
from ..scenarios.simulator_link import SimulatorLink
from .armies import Army, race_of, with_detector
from .sides import AttackMove, Carl

FIGHT_SECONDS, RETREAT_SECONDS = 45, 14
SETTLE_LOOPS = 128
"""The time that a side which holds a place has to make ready."""

APART = 26
TOWERS_BEHIND = 2
ROUTED_SHARE = 0.1
"""An army that is down to this share of its value has lost."""

FIGHTER_NAMES = {name for name, kind in KINDS.items() if kind.is_army or (kind.is_armed and kind.value)}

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
    ours: Army | Force
    theirs: Army | Force
    """An army alone is unhurt, and has the usual research."""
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
        ours, theirs = _force(self.ours, self.theirs), _force(self.theirs, self.ours)
        return Scenario(
            ours=_side(ours, place, behind - apart),
            theirs=_side(theirs, place, -behind),
            map=self.map_name,
            seconds=RETREAT_SECONDS if is_retreat else FIGHT_SECONDS,
            routed_at=ROUTED_SHARE,
        )


def _force(army: Army | Force, enemy: Army | Force) -> Force:
    if isinstance(army, Force):
        return army
    research = tuple(name for name in RESEARCH if UPGRADES[name].race == race_of(army))
    return Force(with_detector(army, enemy.units if isinstance(enemy, Force) else enemy), research)


def _side(force: Force, place: str | float, forward: float) -> Side:
    units = []
    for name, count in force.units.items():
        kind, share = KINDS[name].type, force.life_share
        life, shields = (share * full if share < 1 and full else None for full in (kind.health, kind.shields))
        ahead = forward - TOWERS_BEHIND * kind.is_structure
        units.append(Spawn(name, count, place, ahead, life=life, shields=shields, energy=force.energy))
    if any("needs_power" in KINDS[name].type.traits for name in force.units):
        units.append(Spawn("Pylon", 1, place, forward - 2 * TOWERS_BEHIND))
    levels = {Stat.ATTACK_LEVEL: force.attack_level, Stat.ARMOR_LEVEL: force.armor_level}
    upgrades = [
        name
        for name, effects in UPGRADE_EFFECTS.items()
        for effect in effects
        if name.endswith(f"Level{levels.get(effect.stat)}") and not force.units.keys().isdisjoint(effect.units)
    ]
    return Side(units, upgrades=[*force.research, *upgrades])


class Stage:
    """Player 1 has our army."""

    def __init__(self, fight: Fight, our_side: type[AttackMove | Carl], their_side: type[AttackMove | Carl]) -> None:
        self.fight, scenario = fight, fight.scenario()
        link = SimulatorLink(fight.map_name, *players_of(scenario, "Ours", "Theirs"), fight.seed, fight.patch)
        self._players = link.simulation.game.players
        sides = {1: our_side, 2: their_side}
        ours, theirs = (side(link.simulation, player, partial(self._order, player)) for player, side in sides.items())
        self.game = ScenarioGame(scenario, ours, theirs, seed=fight.seed, link=link)

    def result(self) -> ScenarioResult:
        result = self.game.play()
        assert result is not None
        return result

    def play(self) -> float:
        return self.result().score

    def _order(self, player: int) -> tuple[Mode, Point]:
        setting, run = self.fight.setting, self.game.run
        post = (run.layout.ours if player == 1 else run.layout.theirs)[0].at
        holder = {Setting.ASSAULT: 2, Setting.RAMP: 2, Setting.DEFENCE: 1}.get(setting)
        if holder == player or (holder and self.game.loop < run.judge.start_loop + SETTLE_LOOPS):
            return Mode.HOLD, post
        if setting == Setting.RETREAT and player == 1:
            return Mode.FLEE, run.layout.homes[0]
        own = [complex(*unit.position) for unit in self._fighters(player)] or [post]
        middle, enemies = sum(own) / len(own), self._fighters(3 - player)
        foes = [complex(*unit.position) for unit in [one for one in enemies if not one.stats.flying] or enemies]
        return Mode.FIGHT, min(foes, key=lambda foe: abs(foe - middle), default=post)

    def _fighters(self, player: int) -> list:
        return [unit for unit in self._players[player].units.values() if unit.type.name in FIGHTER_NAMES]
