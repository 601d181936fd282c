"""Spells that move a unit without its walking."""

import math

from ...gamedata.units import UNITS
from ..engine import orders
from ..engine.commands import Aim, Refusal, Result, position_of
from ..state.codes import OrderTask
from ..state.unit import Order, Point, SimUnit
from .cast import Cast
from .casting import Casting
from .channel import Channel
from .geometry import line, toward
from .targets import CasterId


class Blink(Cast):
    """As far toward the point as it may, to ground that its player sees."""

    abilities = ("EFFECT_BLINK_STALKER", "EFFECT_SHADOWSTRIDE")

    def offers(self, caster: SimUnit) -> bool:
        return not self.buffs.has_trait(caster, "pinned")

    def strike(self, casting: Casting) -> None:
        caster, ground = casting.caster, self.game.ground
        assert caster is not None
        start = caster.position
        end = toward(start, casting.point, min(self.spell.leash, math.dist(start, casting.point)))
        open_points = (p for p in line(end, start) if ground.is_walkable(p) and ground.is_visible(caster.owner, p))
        self.game.roster.teleport(caster, next(open_points, start))


class TacticalJump(Channel):
    abilities = ("EFFECT_TACTICALJUMP",)

    def offers(self, caster: SimUnit) -> bool:
        return super().offers(caster) and not self.buffs.has_trait(caster, "pinned")

    def release(self, casting: Casting) -> None:
        if caster := casting.caster:
            self.buffs.add(caster, "JumpingOut")
        super().release(casting)

    def strike(self, casting: Casting) -> None:
        if caster := casting.caster:
            self.game.roster.teleport(caster, casting.point)


class Recall(Cast):
    """It takes the units that stood there when it was cast."""

    abilities = ("EFFECT_MASSRECALL_NEXUS", "EFFECT_MASSRECALL_STRATEGICRECALL")

    def check(self, caster: SimUnit, aim: Aim) -> Refusal:
        return None if self._gathered(caster, position_of(aim or caster)) else Result.CantFindEnoughTargets

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        casting = self.begin(caster, aim)
        units = self._gathered(caster, casting.point)
        for unit in units:
            self.buffs.add(unit, self.spell.mark)
        tags = [unit.tag for unit in units]
        self.game.after(self.spell.delay_loops, self._bring, casting, tags)

    def _gathered(self, caster: SimUnit, point: Point) -> list[SimUnit]:
        found = self.near(CasterId(caster.owner, caster.tag), point, self.spell.radius, self.spell.reaches)
        return [unit for unit in found if unit.is_ready]

    def _bring(self, casting: Casting, tags: list[int]) -> None:
        if caster := casting.caster:
            for unit in map(self.game.find, tags):
                if unit and not unit.hidden:
                    orders.clear(self.game, unit)
                    self.game.roster.teleport(unit, caster.position)
                    self.buffs.add(unit, self.spell.buff)


class Shade(Cast):
    """The adept takes its shade's place and orders, unless either cancels."""

    abilities = ("ADEPTPHASESHIFT_ADEPTPHASESHIFT",)
    units = ("Adept",)

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        casting = self.begin(caster, aim)
        if shade := self.summon(casting, caster.position):
            self.under_way[caster.tag] = self.under_way[shade.tag] = casting
            self.game.order(shade, "MOVE_MOVE", aim)
            self.release(casting)

    def land(self, casting: Casting) -> None:
        adept, shade = casting.caster, self.game.find(casting.summoned_tag)
        if not self.is_under_way(casting):
            return
        if adept and shade and not adept.hidden and not adept.stats.stunned:
            self.game.roster.teleport(adept, shade.position)
            orders.clear(self.game, adept)
            for index in range(shade.order_count):
                order = Order.from_buffer_copy(shade.orders[index])
                orders.give(self.game, adept, order, queue=True)
        self.call_off(casting)

    def call_off(self, casting: Casting) -> None:
        super().call_off(casting)
        del self.under_way[casting.summoned_tag]
        if shade := self.game.find(casting.summoned_tag):
            self.game.roster.remove(shade)

    def on_removed(self, unit: SimUnit, killer: SimUnit | None) -> None:
        if unit.tag in self.under_way:
            self.cancel(unit)


class Abduct(Cast):
    abilities = ("EFFECT_ABDUCT",)

    def check(self, caster: SimUnit, aim: Aim) -> Refusal:
        is_sieged = isinstance(aim, SimUnit) and aim.type.name == "SiegeTankSieged"
        if is_sieged and not self.game.patch.rules.abducts_sieged_tanks:
            return Result.CantTargetThatUnit
        return super().check(caster, aim)

    def affect(self, casting: Casting, victim: SimUnit) -> None:
        if viper := casting.caster:
            orders.clear(self.game, victim)
            self.game.roster.teleport(victim, toward(viper.position, victim.position, viper.stats.radius))
            super().affect(casting, victim)


class Swoop(Channel):
    """A flying locust lands near the point, or by itself near what it can fight."""

    abilities = ("EFFECT_LOCUSTSWOOP",)
    units = ("LocustMPFlying",)
    autocast_by_default = True
    STAND_OFF = 2.0

    def watches(self, unit: SimUnit) -> bool:
        return True

    def tick(self, unit: SimUnit) -> None:
        if (not unit.order_count or unit.orders[0].task == OrderTask.ATTACK) and self.autocasts(unit):
            for enemy in self.enemies_in_reach(unit, self.ability.range)[:1]:
                self.autocast(unit, toward(enemy.position, unit.position, enemy.stats.radius + self.STAND_OFF))

    def strike(self, casting: Casting) -> None:
        if locust := casting.caster:
            self.game.roster.transform(locust, UNITS["LocustMP"])
            self.game.roster.teleport(locust, casting.point)


CASTS = Blink, TacticalJump, Recall, Shade, Abduct, Swoop
