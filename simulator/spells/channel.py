"""Spells that hold the caster still for a while, and come to nothing if it is broken off."""

from ..engine import orders
from ..engine.commands import Aim
from ..state.codes import OrderTask
from ..state.unit import SimUnit
from .cast import Cast
from .casting import Casting

POLL_LOOPS = 2


class Channel(Cast):
    """`sustain` is called at every period, and `release` if it is held to the end."""

    def offers(self, caster: SimUnit) -> bool:
        return "locked" not in self.spell.traits or super().offers(caster)

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        if caster.tag in self.under_way:
            self.call_off(self.under_way[caster.tag])
        casting = self.under_way[caster.tag] = self.begin(caster, aim)
        order = orders.order_at(OrderTask.CHANNEL, self.ability.id, aim)
        order.loops = self.spell.channel_loops + 1  # The poll ends it, one loop before the engine would.
        order.locked = "locked" in self.spell.traits
        orders.push_front(self.game, caster, order)
        self.game.after(POLL_LOOPS, self._poll, casting)

    def _poll(self, casting: Casting) -> None:
        if not self.is_under_way(casting):
            return
        held_loops = self.game.loop - casting.start_loop
        if not self._has_order(casting.caster) or not self.holds(casting):
            self.break_off(casting)
            return
        casting.follow()
        if self.spell.period_loops and held_loops % self.spell.period_loops == 0:
            self.sustain(casting)
        if held_loops < self.spell.channel_loops:
            self.game.after(POLL_LOOPS, self._poll, casting)
        elif self.is_under_way(casting):
            self.call_off(casting)
            self.release(casting)

    def sustain(self, casting: Casting) -> None:
        self.strike(casting)

    def cancel(self, caster: SimUnit) -> None:
        self.break_off(self.under_way[caster.tag])

    def break_off(self, casting: Casting) -> None:
        self.call_off(casting)
        if "refunded" in self.spell.traits and (caster := casting.caster):
            caster.energy = min(caster.energy + self.ability.energy, caster.stats.energy)
            self.game.cooldowns.start(caster, self.ability, 0)

    def call_off(self, casting: Casting) -> None:
        super().call_off(casting)
        if (caster := casting.caster) and self._has_order(caster):
            orders.pop(self.game, caster)

    def _has_order(self, caster: SimUnit | None) -> bool:
        if caster is None or not caster.order_count:
            return False
        return caster.orders[0].task == OrderTask.CHANNEL and caster.orders[0].ability == self.ability.id
