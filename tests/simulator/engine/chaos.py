"""A player that gives random commands, and the invariants that must survive it."""

import math
import random

from carl_sc2.gamedata.abilities import ABILITIES_BY_ID, Target
from carl_sc2.gamedata.production import RECIPES
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.engine import debug, orders, queries
from carl_sc2.simulator.engine.commands import Command
from carl_sc2.simulator.state.codes import MAX_ORDERS, NOBODY, OrderTask

MADE = sorted({recipe.product for recipe in RECIPES})


class Chaos:
    def __init__(self, game, seed, area):
        self.game, self.random, self.area = game, random.Random(seed), area

    def point(self, near=None):
        x0, y0, x1, y1 = self.area
        if near is not None and self.random.random() < 0.7:
            return near.x + self.random.uniform(-7, 7), near.y + self.random.uniform(-7, 7)
        return self.random.uniform(x0, x1), self.random.uniform(y0, y1)

    def reinforce(self, count):
        for name in self.random.choices(MADE, k=count):
            owner = self.random.choice([1, 2])
            for unit in debug.create_unit(self.game, UNITS[name].id, owner, self.point()):
                unit.energy = unit.stats.energy

    def command(self):
        """Mostly an ability that the unit is offered, with the right kind of target. Sometimes anything at all."""
        game, pick = self.game, self.random.choice
        player = pick([1, 2])
        own = list(game.players[player].units.values())
        if not own:
            return
        unit = pick(own)
        offered = queries.abilities(game, unit)
        wild = not offered or self.random.random() < 0.1
        ability = ABILITIES_BY_ID[pick(list(ABILITIES_BY_ID) if wild else offered)]
        other = pick(game.units_near(unit.position, 10) or game.roster.slots)
        targets = {
            Target.NONE: [None],
            Target.POINT: [self.point(unit)],
            Target.UNIT: [other.tag],
            Target.POINT_OR_UNIT: [self.point(unit), other.tag],
            Target.POINT_OR_NONE: [self.point(unit), None],
        }[ability.target]
        if wild:
            targets += [None, (-5.0, 1e9), (math.nan, 1.0), self.random.getrandbits(64), 0, pick(game.roster.slots).tag]
        tags = tuple(
            mate.tag for mate in own if mate is unit or (mate.type is unit.type and self.random.random() < 0.5)
        )
        game.command(player, Command(ability.id, tags, pick(targets), self.random.random() < 0.3))


def check_counts(game):
    """Whatever is kept as a running count equals a count made afresh."""
    living = [unit for unit in game.roster.slots if unit.alive]
    assert {unit.tag for unit in living} == set(game.roster.by_tag)
    for player in game.players.values():
        own = [unit for unit in living if unit.owner == player.id]
        assert {unit.tag for unit in own} == set(player.units)
        held = sum(order.supply for unit in own for order in orders.listed(unit) if order.started)
        assert player.account.supply_used == sum(unit.stats.supply for unit in own) + held
        assert player.account.supply_provided == sum(unit.stats.supply_provided for unit in own)
        assert player.account.minerals >= 0 and player.account.vespene >= 0
        names = [name for unit in own if unit.is_ready and not unit.hallucination for name in unit.type.counts_as]
        assert sorted(player.finished.elements()) == sorted(names)
    for unit in living:
        stats = unit.stats
        assert game.ground.contains(unit.position) or unit.owner == 0, unit
        assert 0 < unit.health <= stats.health + 1e-6 and 0 <= unit.shields <= stats.shields + 1e-6, unit
        assert 0 <= unit.energy <= stats.energy + 1e-6 and 0 <= unit.order_count <= MAX_ORDERS, unit
        assert unit.container == NOBODY or (unit.hidden and game.roster.slots[unit.container].alive), unit
        assert unit.addon == NOBODY or game.roster.slots[unit.addon].partner == unit.slot, unit
        assert all(order.task in list(OrderTask) for order in orders.listed(unit)), unit


def walkers(game):
    units = (unit for player in game.players.values() for unit in player.units.values())
    return [unit for unit in units if unit.stats.solid and unit.stats.speed and not (unit.hidden or unit.stats.flying)]
