"""Paid morphs, free changes of form, and the archon."""

from ....gamedata.abilities import ABILITIES, Ability
from ....gamedata.units import UNITS
from ....gamedata.upgrades import Stat
from ...state.codes import NEUTRAL, OrderTask
from ...state.unit import Order, Point, SimUnit
from .. import bank, orders, placement, rallies
from ..action_context import ActionContext
from ..commands import Aim, Refusal, Result
from ..player import Player
from ..unit_stats import Upgraded
from .making import Make, is_producing

LANDING_REACH = 0.1
MERGE_REACH = 0.2
MERGING = ABILITIES["ARCHON_WARP_TARGET"]


class Morph(Make):
    def fits(self, unit: SimUnit) -> bool:
        busy = is_producing(unit) or unit.stats.stunned or (self.recipe.cocoon and unit.passenger_count)
        return not busy and super().fits(unit)

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        return Result.NotWhileOccupied if unit.passenger_count and not self.product.cargo_space else None

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        if queue and unit.order_count:
            orders.give(self.game, unit, orders.approach(self.ability.id, None, 0), queue)
            return
        orders.clear(self.game, unit)
        self._begin(unit)

    def arrive(self, unit: SimUnit, order: Order) -> None:
        if refusal := self.afford(unit) or self.check(unit, None, False):
            orders.fail(self.game, unit, refusal)
        else:
            orders.pop(self.game, unit)
            self._begin(unit)

    def finish(self, unit: SimUnit, order: Order) -> None:
        self.game.roster.transform(unit, self.product)
        unit.morphed_loop = self.game.loop
        if not unit.stats.structure:
            unit.health = unit.stats.health
            rallies.send(self.game, unit, unit)
        self.owner(unit).alerts.append("UpgradeComplete" if "CommandCenter" in self.recipe.makers else "MorphComplete")

    def _begin(self, unit: SimUnit) -> None:
        order = self.production_order(unit)
        order.former_type = unit.type_id
        orders.push_front(self.game, unit, order)
        if self.recipe.cocoon:
            self.game.roster.transform(unit, UNITS[self.recipe.cocoon])


class ChangeForm(Make):
    """The unit changes when the time is up. Until then it does nothing else, and later orders wait.

    As in the real game, the API reports the new type from the start, but for a landing, a rooting and a warp gate.
    """

    @property
    def lands(self) -> bool:
        return self.ability.generic in ("LAND", "MORPH_ROOT")

    @property
    def single(self) -> bool:  # type: ignore[override]
        return self.lands or self.product.name in ("LiberatorAG", "Gateway", "WarpPrism", "WarpPrismPhasing")

    def fits(self, unit: SimUnit) -> bool:
        return not (is_producing(unit) and unit.orders[0].ability) and super().fits(unit)

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        if isinstance(aim, tuple) and self.lands:
            return self.check_site(self.owner(unit), aim, unit) and Result.CantLandLocationInvalid
        is_later = queue and unit.order_count > 0
        return None if is_later or self.product.name == "SupplyDepot" else self._check_here(unit)

    def check_site(self, player: Player, point: Point, unit: SimUnit | None) -> Refusal:
        return placement.check(self.game, player, self.product, point, unit) if self.lands else Result.Error

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        reach = self.ability.range
        if isinstance(aim, tuple) and self.lands:
            aim = placement.snap(self.product, aim)
            reach = LANDING_REACH - min(unit.stats.radius, UNITS[self.recipe.makers[0]].radius)
        if is_producing(unit):
            orders.pop(self.game, unit)  # A warp gate's wait.
        orders.give(self.game, unit, orders.approach(self.ability.id, aim, reach), queue)
        if aim is None and unit.order_count == 1:
            self.arrive(unit, unit.orders[0])

    def arrive(self, unit: SimUnit, order: Order) -> None:
        if unit.type.name not in self.recipe.makers:
            orders.drop(self.game, unit)
        elif refusal := self._check_spot(unit, order) or self._check_price(unit):
            orders.fail(self.game, unit, refusal)
        else:
            self.pay(unit)
            upgraded = Upgraded(unit.type, self.owner(unit).upgrades, self.game.patch)
            order.task, order.locked, order.loops = (
                OrderTask.CHANNEL,
                True,
                upgraded(Stat.MODE_LOOPS, self.recipe.loops),
            )
            if self.product.name == "SupplyDepot":  # It is in the way as soon as it begins to rise.
                self.game.roster.transform(unit, self.product)
            elif not self.lands and "Gateway" not in self.product.counts_as:
                order.shown_type = self.product.id

    def finish(self, unit: SimUnit, order: Order) -> None:
        game = self.game
        if unit.type_id == self.product.id or self._check_spot(unit, order):
            return
        if self.lands:
            unit.x, unit.y = order.x, order.y
        elif self.product.is_flying:
            game.construction.detach(unit)
        game.roster.transform(unit, self.product, orders.aim_of(game, order))
        if self.lands:
            game.construction.attach(unit)
        if "Gateway" in self.product.counts_as:
            self.owner(unit).alerts.append("TransformationComplete")

    def _check_price(self, unit: SimUnit) -> Refusal:
        """A warp gate has one on some patches, and the money may have gone while the order waited."""
        return bank.afford(self.owner(unit), self.recipe.minerals, self.recipe.vespene)

    def _check_spot(self, unit: SimUnit, order: Order) -> Refusal:
        if self.lands:
            blocked = placement.check(self.game, self.owner(unit), self.product, (order.x, order.y), unit, truly=True)
            return blocked and Result.CantLandLocationInvalid
        return self._check_here(unit)

    def _check_here(self, unit: SimUnit) -> Refusal:
        """A viking lands only on walkable ground, and a depot does not rise under an enemy."""
        game, product = self.game, self.product
        if unit.stats.flying and not product.is_flying and not game.ground.is_walkable(unit.position):
            return Result.CantLandLocationInvalid
        if product.name == "SupplyDepot":
            for other in game.units_near(unit.position, 1):
                if other.owner not in (unit.owner, NEUTRAL) and not (other.stats.flying or other.stats.structure):
                    return Result.CantBuildLocationInvalid
        return None


class Merge(Make):
    least_units = 2

    def start_together(self, units: list[SimUnit], queue: bool) -> None:
        for first, second in zip(units[::2], units[1::2], strict=False):
            orders.give(self.game, first, orders.approach(MERGING.id, second, MERGE_REACH), queue)
            orders.give(self.game, second, orders.approach(MERGING.id, first, MERGE_REACH), queue)


class MergeWith(Make):
    """What each of the two templar shows. They merge if both have it when they meet."""

    single = False

    def __init__(self, game: ActionContext, ability: Ability) -> None:
        super().__init__(game, ABILITIES["MORPH_ARCHON"])
        self.ability = ability

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        fits = isinstance(aim, SimUnit) and aim.owner == unit.owner and aim.type.name in self.recipe.makers
        return None if fits else Result.CantTargetThatUnit

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        orders.give(self.game, unit, orders.approach(self.ability.id, aim, MERGE_REACH), queue)

    def arrive(self, unit: SimUnit, order: Order) -> None:
        game, other = self.game, orders.aim_of(self.game, order)
        if other is unit and any(self._is_coming(mate, unit) for mate in self.owner(unit).units.values()):
            return
        if (
            not isinstance(other, SimUnit)
            or other is unit
            or not other.order_count
            or other.orders[0].ability != MERGING.id
        ):
            orders.fail(game, unit, Result.CantFindEnoughTargets)
            return
        game.roster.remove(unit)
        game.roster.remove(other)
        middle = (unit.x + other.x) / 2, (unit.y + other.y) / 2
        game.roster.spawn(self.product, unit.owner, middle, build_loops=self.recipe.loops)

    def _is_coming(self, mate: SimUnit, unit: SimUnit) -> bool:
        order = mate.orders[0]
        return mate is not unit and mate.order_count > 0 and (order.ability, order.target) == (MERGING.id, unit.slot)
