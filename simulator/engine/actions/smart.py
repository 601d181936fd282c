"""The right click."""

from collections.abc import Callable

from ....gamedata.abilities import ABILITIES, Ability
from ....gamedata.production import RECIPES_BY_PRODUCT
from ....gamedata.units import Race
from ...state.codes import NEUTRAL, OrderTask
from ...state.unit import SimUnit
from .. import orders
from ..action_context import ActionContext
from ..commands import Aim, Refusal, Result
from .base import Action
from .transport import board

Judge = Callable[[SimUnit, Ability, Aim, bool], tuple[Action | None, Refusal]]
"""As `Dispatch.judge`."""


class Smart(Action):
    while_unfinished = while_unpowered = True

    def __init__(self, game: ActionContext, ability: Ability, judge: Judge) -> None:
        super().__init__(game, ability)
        self._judge = judge

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        return None if self._meaning(unit, aim, queue) else Result.NotSupported

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        action = self._meaning(unit, aim, queue)
        assert action is not None
        if action.ability.generic == "MOVE" and isinstance(aim, SimUnit) and aim.owner == unit.owner:
            if unit.type.name == "SCV" and not aim.is_ready and not aim.self_building and aim.type.race is Race.TERRAN:
                recipe = RECIPES_BY_PRODUCT[aim.type.name.removesuffix("Rich")][0]
                orders.give(
                    self.game, unit, orders.order_at(OrderTask.CONSTRUCT, ABILITIES[recipe.ability].id, aim), queue
                )
                return
            if not aim.type.is_townhall and not self.game.cargo.check(aim, unit):
                board(self.game, unit, aim, queue)
                return
        action.start(unit, aim, queue)

    def _meaning(self, unit: SimUnit, aim: Aim, queue: bool) -> Action | None:
        """The first of the likely abilities that the unit can use on the aim."""
        for name in self._candidates(unit, aim):
            action, refusal = self._judge(unit, ABILITIES[name], aim, queue)
            if not refusal:
                return action
        return None

    def _candidates(self, unit: SimUnit, aim: Aim) -> list[str]:
        plain = ["MOVE", "RALLY_UNITS", "RALLY_WORKERS"]
        if not isinstance(aim, SimUnit):
            return plain
        resource = (aim.stats.holds or "geyser" in aim.type.traits) and aim.owner in (NEUTRAL, unit.owner)
        if resource and (aim.is_ready or aim.self_building or not unit.stats.worker):
            return ["HARVEST_GATHER", "RALLY_WORKERS", *plain]
        if aim.owner == NEUTRAL and not aim.stats.structure:
            return plain
        if aim.owner != unit.owner:
            return ["ATTACK", "WIDOWMINEATTACK_WIDOWMINEATTACK", *plain]
        if aim.stats.townhall and aim.is_ready and unit.carried:
            return ["HARVEST_RETURN", *plain]
        loads = ["LOAD"] if unit.stats.flying else []
        return ["EFFECT_REPAIR", "SHIELDBATTERYRECHARGEEX5_SHIELDBATTERYRECHARGE", *loads, *plain]
