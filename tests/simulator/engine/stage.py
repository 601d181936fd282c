"""Small games for tests: a flat map or one drawn in text, units put down by name, commands by name."""

import numpy as np

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.simulator.engine import debug, orders
from carl_sc2.simulator.engine.commands import Command, Result
from carl_sc2.simulator.engine.game import Game
from carl_sc2.simulator.maps.gamemap import GameMap
from carl_sc2.simulator.state.unit import SimUnit

LOW, HIGH = 191, 207


def flat(side=64, neutrals=(), starts=()):
    walkable = np.ones((side, side), bool)
    return GameMap(
        "Flat", np.full((side, side), LOW, np.uint8), walkable, walkable.copy(), (0, 0, side, side), starts, neutrals
    )


def plateau(neutrals=()):
    """High ground from x = 32 on, behind a cliff two cells wide, with a ramp from y = 10 to 14."""
    game_map = flat(neutrals=neutrals)
    game_map.height[:, 31:] = HIGH
    game_map.walkable[:, 30:32] = game_map.buildable[:, 30:32] = False
    game_map.walkable[10:14, 30:32] = True
    return game_map


class Stage(Game):
    def __init__(
        self,
        game_map=None,
        races=(Race.TERRAN, Race.ZERG),
        seed=0,
        *,
        melee=False,
        bank=10_000,
        supply=True,
        patch=None,
    ):
        super().__init__(game_map or flat(), races, seed, melee=melee, patch=patch)
        for player in self.players.values():
            if not melee:
                player.account.minerals = player.account.vespene = bank
                player.account.ignores_supply = supply
        self.me = self.players[1]

    def put(self, name, x, y, owner=1, count=None):
        units = debug.create_unit(self, UNITS[name].id, owner, (x, y), count or 1)
        self.kernels.advance(self.loop)
        return units if count else units[0]

    def ask(self, units, ability, target=None, queue=False):
        """The verdict on a command."""
        units = [units] if isinstance(units, SimUnit) else units
        target = target.tag if isinstance(target, SimUnit) else target
        command = Command(ABILITIES[ability].id, tuple(unit.tag for unit in units), target, queue)
        return Result(self.command(units[0].owner, command))

    def do(self, units, ability, target=None, loops=1, queue=False):
        verdict = self.ask(units, ability, target, queue)
        assert verdict is Result.Success, (ability, verdict)
        self.step(loops)

    def all(self, name, owner=1):
        return [unit for unit in self.players[owner].units.values() if unit.type.name == name]

    def until(self, condition, limit=3000):
        """How many loops pass before the condition holds."""
        start = self.loop
        while not condition():
            assert self.loop - start < limit, "it never happened"
            self.step()
        return self.loop - start

    @property
    def bank(self):
        return self.me.account.minerals, self.me.account.vespene


def order_names(unit):
    names = {ability.id: name for name, ability in ABILITIES.items()}
    return [names[order.ability] for order in orders.listed(unit) if order.ability]
