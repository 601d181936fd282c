"""The part of a cast that all spells share. What each does is up to `Game.spells`."""

import math

from ....gamedata.abilities import Ability
from ...state.codes import OrderTask
from ...state.unit import Order, SimUnit
from .. import orders
from ..action_context import ActionContext
from ..commands import Aim, Refusal, Result, position_of
from .base import Costly


class CastSpell(Costly):
    def __init__(self, game: ActionContext, ability: Ability) -> None:
        super().__init__(game, ability)
        self.single = not game.spells.cast_by_all(ability)

    def fits(self, unit: SimUnit) -> bool:
        return self.game.spells.offers(unit, self.ability)

    def afford(self, unit: SimUnit) -> Refusal:
        return None if self.game.spells.is_aiming(unit, self.ability) else super().afford(unit)

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        if unit.stats.stunned and self.game.spells.is_instant(self.ability):
            return Result.YouCantIssueCommandsToThatUnit
        if isinstance(aim, SimUnit) and not (aim.alive and aim.exposed[unit.owner]) and aim.owner:
            return Result.MustTargetVisibleUnit
        if aim is not None and unit.stats.speed == 0 and not self.game.spells.is_instant(self.ability):
            edges = unit.stats.radius + (aim.stats.radius if isinstance(aim, SimUnit) else 0)
            if not queue and math.dist(unit.position, position_of(aim)) - edges > self.ability.range:
                return Result.TargetIsOutOfRange
        return self.game.spells.check(unit, self.ability, aim)

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        """A structure casts at once, whatever it is making."""
        spells = self.game.spells
        instant = spells.is_instant(self.ability) and not (queue and unit.order_count)
        if instant or unit.stats.structure:
            self.spend(unit)
            spells.cast(unit, self.ability, aim)
        else:
            orders.give(self.game, unit, orders.approach(self.ability.id, aim, self.ability.range), queue)

    def arrive(self, unit: SimUnit, order: Order) -> None:
        refusal = self._check_again(unit, order)
        if refusal == Result.NotEnoughEnergy:  # The real game reports no error for it.
            orders.drop(self.game, unit)
        elif refusal:
            orders.fail(self.game, unit, refusal)
        else:
            aim = orders.aim_of(self.game, order)
            orders.pop(self.game, unit)
            self.spend(unit)
            self.game.spells.cast(unit, self.ability, aim)

    def finish(self, unit: SimUnit, order: Order) -> None:
        if order.task == OrderTask.PRODUCE:
            self.game.spells.on_produced(unit, self.ability)

    def toggle_autocast(self, unit: SimUnit) -> bool:
        if "autocast" in self.ability.traits:
            self.game.spells.toggle_autocast(unit, self.ability)
        return "autocast" in self.ability.traits

    def _check_again(self, unit: SimUnit, order: Order) -> Refusal:
        aim = orders.aim_of(self.game, order)
        if order.target_tag and (not isinstance(aim, SimUnit) or aim.hidden):
            return Result.CantTargetDeadUnits
        if not self.is_offered(unit):
            return Result.NotSupported
        return self.afford(unit) or self.game.spells.check(unit, self.ability, aim)
