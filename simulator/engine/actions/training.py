"""Training, hatching, warping in and research."""

import math

from ....gamedata.abilities import Ability
from ....gamedata.units import UNITS
from ....gamedata.upgrades import UPGRADES_BY_ABILITY, Upgrade
from ...state.codes import NOBODY, Category, OrderTask
from ...state.unit import Order, Point, SimUnit
from .. import bank, larvae, orders, rallies
from ..action_context import ActionContext
from ..commands import Aim, Refusal, Result
from ..player import Player
from ..power import PYLON_RADIUS
from ..unit_stats import upgraded_types
from .base import Action
from .making import Make

QUEUE_LENGTHS = {1: 5, 2: 8}
"""By the number of production lines."""


def check_queue(unit: SimUnit) -> Refusal:
    return Result.QueueIsFull if orders.queued(unit) >= QUEUE_LENGTHS[unit.production_lines] else None


def grant(game: ActionContext, player: Player, upgrade: Upgrade) -> None:
    if upgrade.name in player.upgrades:
        return
    player.upgrades[upgrade.name] = upgrade.id
    account = player.account
    account.upgrade_minerals += upgrade.minerals
    account.upgrade_vespene += upgrade.vespene
    account.total_used_minerals[Category.UPGRADE] += upgrade.minerals
    account.total_used_vespene[Category.UPGRADE] += upgrade.vespene
    affected = upgraded_types(upgrade.name, game.patch)
    for unit in list(player.units.values()):
        if unit.type.name in affected:
            game.roster.refresh(unit)
        if upgrade.name == "WarpGateResearch" and unit.type.name == "Gateway" and game.patch.rules.warp_gate_autocast:
            game.order(unit, "MORPH_WARPGATE")
    game.spells.on_upgraded(player.id, upgrade.name)


class Train(Make):
    takes_supply_at_once = False

    def fits(self, unit: SimUnit) -> bool:
        return super().fits(unit) and not (self.product.name == "Mothership" and self._has_one(self.owner(unit)))

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        return check_queue(unit)

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        order = self.production_order(unit)
        if self._is_researched_gateway(unit):
            order.loops *= self.game.patch.rules.gateway_time_factor
        orders.enqueue(self.game, unit, order)

    def finish(self, unit: SimUnit, order: Order) -> None:
        self.deliver(unit.owner, rallies.exit_point(unit, self.product), unit)
        if self._is_researched_gateway(unit) and self.game.patch.rules.warp_gate_autocast:
            self.game.order(unit, "MORPH_WARPGATE")

    def _is_researched_gateway(self, unit: SimUnit) -> bool:
        return unit.type.name == "Gateway" and "WarpGateResearch" in self.owner(unit).upgrades

    def deliver(self, owner: int, place: Point, sender: SimUnit) -> None:
        alert = "TrainWorkerComplete" if self.product.is_worker else "TrainUnitComplete"
        for _ in range(self.recipe.count):
            if unit := self.game.roster.spawn(self.product, owner, place):
                rallies.send(self.game, unit, sender)
                self.game.players[owner].alerts.append(
                    "MothershipComplete" if self.product.name == "Mothership" else alert
                )

    def _has_one(self, player: Player) -> bool:
        halls = (unit for unit in player.units.values() if unit.stats.townhall)
        ordered = any(order.ability == self.ability.id for hall in halls for order in orders.listed(hall))
        return ordered or player.finished[self.product.name] > 0


class Hatch(Train):
    takes_supply_at_once = True

    def stand_in(self, unit: SimUnit) -> SimUnit:
        """A larva that has just been used passes the order to another of its hatchery."""
        if unit.type is larvae.LARVA or unit.partner == NOBODY:
            return unit
        return next(iter(larvae.of(self.game, self.game.slots[unit.partner])), unit)

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        self.game.roster.transform(unit, UNITS[self.recipe.cocoon])
        orders.enqueue(self.game, unit, self.production_order(unit))
        if unit.partner != NOBODY:
            larvae.schedule(self.game, self.game.slots[unit.partner])

    def finish(self, unit: SimUnit, order: Order) -> None:
        own_rally = unit.partner == NOBODY or unit.rallies[rallies.FOR_UNITS].present
        self.game.roster.remove(unit)
        self.deliver(unit.owner, unit.position, unit if own_rally else self.game.slots[unit.partner])


class Warp(Make):
    """The gate's wait is an order that the API does not show, so that a chrono boost shortens it."""

    def fits(self, unit: SimUnit) -> bool:
        morphing = unit.order_count > 0 and unit.orders[0].ability != 0
        return not morphing and self.owner(unit).has(self.recipe.requires)

    def afford(self, unit: SimUnit) -> Refusal:
        return Result.NotEnoughCharges if unit.order_count else super().afford(unit)

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        return self.check_site(self.owner(unit), aim, unit) if isinstance(aim, tuple) else Result.Error

    def check_site(self, player: Player, point: Point, unit: SimUnit | None) -> Refusal:
        game = self.game
        if not game.power.covering(player.id, point):
            return Result.CantTrainTooFarFromTrainPowerSource
        if not game.ground.is_visible(player.id, point):
            return Result.CantSeeBuildLocation
        near = game.units_near(point, self.product.radius - 0.1)
        taken = any(other.stats.solid and not other.stats.flying and other.exposed[player.id] for other in near)
        return Result.CantWarpInUnitsThere if taken or not game.ground.is_walkable(point) else None

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        assert isinstance(aim, tuple)
        fast = any(map(self._is_fast, self.game.power.covering(unit.owner, aim)))
        loops = self.recipe.loops if fast else self.game.patch.rules.slow_warp_loops
        if arriving := self.game.roster.spawn(self.product, unit.owner, aim, build_loops=loops):
            self.game.construction.warp_in(arriving, self.pay(unit))
            if not self.owner(unit).ignores_cooldowns:
                wait = Order(OrderTask.PRODUCE, 0, NOBODY, loops=self.recipe.cooldown_loops)
                orders.push_front(self.game, unit, wait)

    def _is_fast(self, source: SimUnit) -> bool:
        return source.stats.flying or any(
            other.type.name in ("Nexus", "WarpGate")
            and other.owner == source.owner
            and other.is_ready
            and math.dist(other.position, source.position) <= PYLON_RADIUS + other.stats.radius
            for other in self.game.units_near(source.position, PYLON_RADIUS)
        )


class Research(Action):
    single = True

    def __init__(self, game: ActionContext, ability: Ability) -> None:
        super().__init__(game, ability)
        self.upgrade = game.patch.upgrades[UPGRADES_BY_ABILITY[ability.name].name]

    def fits(self, unit: SimUnit) -> bool:
        """Even with the tech tree waived, a level waits for the one before."""
        player, upgrade = self.owner(unit), self.upgrade
        if upgrade.name in player.upgrades or upgrade.name in player.researching or orders.is_locked(unit):
            return False
        return player.has(upgrade.requires) and all(
            name in UNITS or name in player.upgrades for name in upgrade.requires
        )

    def afford(self, unit: SimUnit) -> Refusal:
        return bank.afford(self.owner(unit), self.upgrade.minerals, self.upgrade.vespene)

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        return check_queue(unit)

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        player = self.owner(unit)
        order = Order(OrderTask.PRODUCE, self.ability.id, NOBODY, loops=self.upgrade.loops)
        order.minerals, order.vespene = bank.pay(player, self.upgrade.minerals, self.upgrade.vespene)
        player.researching.add(self.upgrade.name)
        orders.enqueue(self.game, unit, order)

    def finish(self, unit: SimUnit, order: Order) -> None:
        self.owner(unit).researching.discard(self.upgrade.name)
        grant(self.game, self.owner(unit), self.upgrade)
        self.owner(unit).alerts.append("UpgradeComplete" if "Level" in self.upgrade.name else "ResearchComplete")
