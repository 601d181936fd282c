import pytest

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.buffs import BUFFS, EFFECTS
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.gamedata.upgrades import UPGRADES
from carl_sc2.simulator.engine import queries
from carl_sc2.simulator.engine.commands import Command, Result
from carl_sc2.simulator.engine.game import Game
from carl_sc2.simulator.maps.catalog import find_map
from carl_sc2.simulator.state.unit import SimUnit

BUFF_NAMES = {buff.id: name for name, buff in BUFFS.items()}
EFFECT_NAMES = {effect.id: effect.friendly_name for effect in EFFECTS.values()}


class Field:
    """An empty map. Places are counted from its middle, and casters start with full energy."""

    def __init__(self, game):
        self.game = game
        self.step = game.step
        self.bank = game.players[1].account

    def place(self, x, y=0):
        return 64.5 + x, 64.5 + y

    def own(self, name, x=0, y=0, owner=1):
        unit = self.game.roster.spawn(UNITS[name], owner, self.place(x, y))
        unit.energy = unit.stats.energy
        self.game.world.vision_stale = True
        return unit

    def enemy(self, name, x, y=0):
        return self.own(name, x, y, owner=2)

    def research(self, *names):
        player = self.game.players[1]
        player.upgrades.update({name: UPGRADES[name].id for name in names})
        for unit in player.units.values():
            self.game.roster.refresh(unit)

    def order(self, units, ability, target=None, queue=False):
        """Gives the command after a step, so that both sides have seen each other, and returns the answer."""
        self.step(1)
        units = [units] if isinstance(units, SimUnit) else units
        aim = target.tag if isinstance(target, SimUnit) else target and self.place(*target)
        return self.game.command(
            units[0].owner, Command(ABILITIES[ability].id, tuple(u.tag for u in units), aim, queue)
        )

    def until(self, condition, limit=24):
        end = self.game.loop + limit
        while not condition():
            assert self.game.loop < end, "it never happened"
            self.step(1)

    def cast(self, units, ability, target=None, loops=2):
        assert Result(self.order(units, ability, target)) == Result.Success
        self.step(loops)

    def offered(self, unit):
        ids = queries.abilities(self.game, unit)
        return {name for name, ability in ABILITIES.items() if ability.id in ids}

    def all(self, name):
        return [unit for unit in self.game.units_near(self.place(0), 64) if unit.type.name == name]

    def buffs(self, unit):
        return {BUFF_NAMES[unit.buffs[index].id] for index in range(unit.buff_count)}

    def effects(self, player=1):
        return [EFFECT_NAMES[area.id] for area in self.game.spells.effects(player)]

    def lost(self, unit):
        return unit.stats.health + unit.stats.shields - unit.health - unit.shields

    def pace(self, unit, loops=8):
        """Its speed per Normal second, once under way."""
        self.cast(unit, "MOVE", (unit.x - 64.5, 60), loops=loops)
        return unit.pace * 16


@pytest.fixture(scope="session")
def empty_map():
    return find_map("Empty128")


@pytest.fixture
def field(empty_map):
    return Field(Game(empty_map, [Race.TERRAN, Race.ZERG], melee=False))
