"""Putting up structures and add-ons."""

import math

from ....gamedata.abilities import ABILITIES_BY_ID, Ability
from ....gamedata.units import UNITS, Race
from ...state.codes import NOBODY, OrderTask
from ...state.unit import Order, Point, SimUnit
from .. import orders, placement
from ..action_context import ActionContext
from ..commands import Aim, Refusal, Result
from ..construction import SPREAD_TUMOR
from ..ground import square
from ..own_abilities import own_ability
from ..player import Player
from .base import Costly
from .making import Make, is_producing
from .morphing import ChangeForm

REACHES = {
    SPREAD_TUMOR: 10.0,
    "BUILD_CREEPTUMOR_QUEEN": 1.0,
    "BUILD_STASISTRAP": 4.0,
    "BUILD_NYDUSWORM": orders.ANYWHERE,
}
"""From the builder's edge to the middle of the site, for those that are not workers."""
GEYSER_REACH = 0.3
SPREADING_LOOPS = 32
"""A tumour shows its order so long, an estimate. Bots tell by that order which tumours are used up."""


class BuildStructure(Make):
    """Paid for when ordered, and refunded if the builder never begins."""

    def __init__(self, game: ActionContext, ability: Ability) -> None:
        super().__init__(game, ability)
        if self.requires == ("Pylon",):  # The game asks for a nexus, and refuses the site for its want of power.
            self.requires = ("Nexus",)

    def fits(self, unit: SimUnit) -> bool:
        spent = self.ability.name == SPREAD_TUMOR and unit.spent
        return not spent and super().fits(unit)

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        player = self.owner(unit)
        if "gas_building" in self.product.traits:
            return placement.check_geyser(self.game, player, aim)
        if not isinstance(aim, tuple):
            return Result.Error
        site = placement.snap(self.product, aim)
        if unit.stats.structure and math.dist(unit.position, site) > self._reach(unit) + 0.5:
            return Result.TargetIsOutOfRange
        refusal = self.check_site(player, aim, unit)
        return Result.CantFindPlacementLocation if refusal == Result.CantBuildLocationInvalid else refusal

    def check_site(self, player: Player, point: Point, unit: SimUnit | None) -> Refusal:
        if "gas_building" in self.product.traits:
            return placement.check_geyser(self.game, player, placement.geyser_at(self.game, point))
        return placement.check(self.game, player, self.product, point, None if unit and unit.stats.structure else unit)

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        if isinstance(aim, tuple):
            aim = placement.snap(self.product, aim)
        order = orders.approach(self.ability.id, aim, GEYSER_REACH if isinstance(aim, SimUnit) else self._reach(unit))
        self.pay(unit, order)
        orders.give(self.game, unit, order, queue)
        self.game.construction.expect(unit)

    def arrive(self, unit: SimUnit, order: Order) -> None:
        game, site, player = self.game, (order.x, order.y), self.owner(unit)
        if order.target_tag:
            refusal = placement.check_geyser(game, None, game.find(order.target_tag))
        else:
            builder = None if unit.stats.structure else unit
            refusal = placement.check(game, player, self.product, site, builder, truly=True)
            if refusal == Result.CantBuildLocationInvalid and self._is_built_over(site):
                refusal = Result.CouldntReachTarget
        refusal = refusal or Costly.afford(self, unit) or (None if self.fits(unit) else Result.TechRequirementsNotMet)
        price = order.minerals, order.vespene
        built = None if refusal else game.construction.begin(self.product, unit.owner, site, self.recipe.loops, price)
        if built is None:
            orders.fail(game, unit, refusal or Result.CouldntAllocateUnit)
            return
        self.spend(unit)
        orders.pop(game, unit)
        if self.ability.name == SPREAD_TUMOR:
            unit.spent = True
            spreading = orders.order_at(OrderTask.CHANNEL, self.ability.id, site)
            spreading.loops = SPREADING_LOOPS
            orders.push_front(game, unit, spreading)
        elif unit.stats.worker and self.product.race is Race.ZERG:
            game.construction.absorb(built, unit)
        elif unit.stats.worker and self.product.race is Race.TERRAN:
            built.self_building, built.harvester = False, unit.slot
            on_geyser = "gas_building" in self.product.traits
            work = orders.order_at(OrderTask.CONSTRUCT, self.ability.id, built if on_geyser else site)
            work.target, work.started = built.slot, True
            orders.push_front(game, unit, work)

    def _is_built_over(self, site: Point) -> bool:
        return bool((self.game.ground.obstacle[square(site, self.product.footprint)] != NOBODY).any())

    def _reach(self, unit: SimUnit) -> float:
        """A drone walks to the middle of the site. Other workers begin from its edge."""
        if self.ability.name in REACHES:
            return REACHES[self.ability.name]
        return 0.0 if self.product.race is Race.ZERG else self.product.footprint / 2


class BuildAddon(Make):
    """Given a point away from where it stands, the structure lifts off, lands there and builds."""

    def fits(self, unit: SimUnit) -> bool:
        return unit.addon == NOBODY and not is_producing(unit) and super().fits(unit)

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        """With no point, the real game answers `Success` even if it then builds nothing."""
        refusal = self.check_site(self.owner(unit), aim, unit) if isinstance(aim, tuple) else None
        return refusal and Result.CantFindPlacementLocation

    def check_site(self, player: Player, point: Point, unit: SimUnit | None) -> Refusal:
        """The point is where the structure is to stand."""
        host = UNITS[self.recipe.makers[0]]
        point = placement.snap(host, point)
        refusal = placement.check(self.game, player, self.product, placement.addon_site(point), unit)
        if refusal or (unit and not unit.stats.flying and point == unit.position):
            return refusal
        return placement.check(self.game, player, host, point, unit)

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        game, host = self.game, UNITS[self.recipe.makers[0]]
        if aim is None and (unit.stats.flying or self.check_site(self.owner(unit), unit.position, unit)):
            return
        place = placement.snap(host, aim) if isinstance(aim, tuple) else unit.position
        order = orders.approach(self.ability.id, aim and place, orders.ANYWHERE)
        self.pay(unit, order)
        if unit.stats.flying or place != unit.position:
            if not unit.stats.flying:
                game.order(unit, "LIFT")
            land = ABILITIES_BY_ID[own_ability(f"{host.name}Flying", "LAND")]
            ChangeForm(game, land).start(unit, place, queue)
            orders.give(game, unit, order, queue=True)
        else:
            orders.give(game, unit, order)
            self.arrive(unit, unit.orders[0])

    def arrive(self, unit: SimUnit, order: Order) -> None:
        game, site = self.game, placement.addon_site(unit.position)
        blocked = unit.stats.flying or placement.check(game, self.owner(unit), self.product, site, truly=True)
        price = order.minerals, order.vespene
        addon = None if blocked else game.construction.begin(self.product, unit.owner, site, self.recipe.loops, price)
        if addon is None:
            orders.fail(game, unit, Result.CantBuildLocationInvalid)
            return
        building = orders.order_at(OrderTask.CHANNEL, self.ability.id, unit.position)
        building.target, building.locked, building.loops = addon.slot, True, math.inf
        unit.orders[0] = building
        game.construction.attach(unit)
