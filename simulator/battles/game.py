"""A simulator game that holds one battle, and the parts of a step that need Python."""

import functools
import math

import numpy as np

from ...gamedata.abilities import ABILITIES
from ...gamedata.units import UNITS, Race
from ..engine import events
from ..engine.commands import Command
from ..engine.game import Game
from ..spells.rule import UnitRule
from ..spells.spellbook import CAST_TYPES, PASSIVE_TYPES, RULE_NAMES, Spellbook
from ..state.codes import Cell, Mobility
from ..state.unit import Point, SimUnit
from .catalog import AGENT_STATS, BATTLES, COOLDOWN_SCALES, OLD_STATS, OLD_WEAPONS
from .formation import formation
from .grounds import SIDE
from .kernels import FIRST_TARGET, MOVES, RELATIVE_FEATURES
from .records import BattleSetup

AGENTS, ENEMY = 1, 2
ATTACK = ABILITIES["ATTACK"].id


class BattleGame(Game):
    """The kernels restart it and clear its dead without telling the roster, so go by `SimUnit.alive`."""

    def __init__(self, name: str) -> None:
        self.name, self.spec = name, BATTLES[name]
        super().__init__(self.spec.ground, [Race.TERRAN] * 2, melee=False)
        for player in self.players.values():
            player.account.sees_all, player.keeps_formation = True, False
        self.needs_respawn = False
        """Rules in Python have run in this episode, and may hold state that the kernels cannot reset."""
        self._spawn()

    @property
    def has_timers(self) -> bool:
        """Whether a rule in Python waits for a later loop, which only `run_until` heeds."""
        return bool(self._timers)

    def run_until(self, loop: int) -> None:
        self.needs_respawn = True
        while self.world.event_count:
            events.handle(self, self.dispatch.actions)
        self.step(loop - self.loop)

    def respawn(self) -> None:
        """Make every unit anew, in its old slot and with its old tag."""
        for unit in list(self.by_tag.values()):
            unit.alive = False
            self.roster.take_out(unit, None, died=False)
        for unit in self.slots:
            unit.tag -= 1  # The slot's next unit gets this plus one.
            for snapshot in unit.snapshots[:] if unit.stats.structure else ():
                snapshot.present = False
        self.roster.release_slots()
        for player in self.players.values():
            player.deaths.clear()
            player.actions.clear()
        self._timers.clear()
        self.spells = Spellbook(self)
        self.world.loop, self.needs_respawn = 0, False
        self._spawn()

    def _spawn(self) -> None:
        for owner, kind, point in _starts(self.name):
            unit = self.roster.spawn(UNITS[kind], owner, point)
            assert unit is not None
            unit.x, unit.y = point
            unit.heading_x, unit.heading_y = 1 if owner == AGENTS else -1, 0
            _apply_map_figures(unit, kind)
        self.world.vision_stale = True
        self.kernels.advance(0)
        agents, enemies = self.players[AGENTS].units, tuple(self.players[ENEMY].units)
        if self.spec.enemy_goal:
            self.command(ENEMY, Command(ATTACK, enemies, self.spec.enemy_goal))
        if self.spec.enemies_hunt:
            for agent in sorted(agents.values(), key=lambda agent: math.dist(agent.position, self.slots[-1].position)):
                self.command(ENEMY, Command(ATTACK, enemies, agent.tag, queue=True))
        self.dispatch.carry_out()
        self.kernels.advance(1)  # In real episodes the enemy has taken one step by the first observation.


@functools.cache
def _starts(name: str) -> list[tuple[int, str, Point]]:
    """SMAC sorts the agents by type, then x, then y. The ids of their types are in the order of the types' names."""
    spec = BATTLES[name]
    agents = sorted((AGENTS, *start) for cluster in spec.agents for start in formation(cluster, spec.ground))
    return [*agents, *((ENEMY, *start) for cluster in spec.enemies for start in formation(cluster, spec.ground))]


def _apply_map_figures(unit: SimUnit, kind: str) -> None:
    stats = unit.stats
    for field, value in (OLD_STATS.get(kind, {}) | (AGENT_STATS.get(kind, {}) if unit.owner == AGENTS else {})).items():
        setattr(stats, field, value)
    for field, value in OLD_WEAPONS.get(kind, {}).items():
        setattr(stats.weapons[0], field, value)
    unit.health, unit.shields = stats.health, stats.shields
    stats.holds_fire = unit.owner == AGENTS
    unit.autocast &= unit.owner != AGENTS
    stats.needs_creep = False  # The spine crawler's map has creep for it.


def setup_of(game: BattleGame) -> BattleSetup:
    """From a game that has just been made."""
    units, agents = game.slots, len(game.players[AGENTS].units)
    enemies = len(units) - agents
    setup = BattleSetup(agents, len(units), FIRST_TARGET + enemies, episode_limit=game.spec.episode_limit)
    np.asarray(setup.walkable)[:] = game.ground.walking[Mobility.NARROW, :SIDE, :SIDE] == Cell.FREE
    types = sorted({unit.type.name for unit in units[:agents]})
    types = types if len(types) > 1 else []
    enemy_types = types[::-1] if types == ["Stalker", "Zealot"] else types  # SMAC numbers these the other way round.
    for unit in units:
        kind, own_types = unit.type.name, types if unit.owner == AGENTS else enemy_types
        setup.units[unit.slot] = unit
        setup.type_bits[unit.slot] = _vitals(unit) + own_types.index(kind) if types else 0
        setup.death_rules[unit.slot] = unit.stats.structure or _has_death_rule(kind)
        if unit.owner == AGENTS:
            setup.cooldown_scales[unit.slot] = COOLDOWN_SCALES[kind]
    setup.agent_traits, setup.enemy_traits = _vitals(units[0]) + len(types), _vitals(units[-1]) + len(types)
    traits = agents * setup.agent_traits + enemies * setup.enemy_traits
    setup.observation_size = MOVES + RELATIVE_FEATURES * (len(units) - 1) + traits
    # Beside its traits, each unit has its x and y, and each agent its cooldown and its last action.
    setup.state_size = traits + 2 * len(units) + agents * (1 + setup.action_count)
    return setup


def _vitals(unit: SimUnit) -> int:
    return 2 if unit.stats.shields else 1


def _has_death_rule(kind: str) -> bool:
    rules = (CAST_TYPES.get(name) or PASSIVE_TYPES[name] for name in RULE_NAMES.get(kind, ()))
    return any(rule.on_removed is not UnitRule.on_removed for rule in rules)
