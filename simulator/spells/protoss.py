"""The Protoss spells that their rows cannot say in full."""

from ..engine.commands import Aim, Refusal, Result
from ..state.codes import NEUTRAL, OrderTask
from ..state.unit import SimUnit
from .cast import Cast
from .casting import Casting
from .geometry import gap
from .targets import CasterId


class EnergyRecharge(Cast):
    abilities = ("ENERGYRECHARGE_ENERGYRECHARGE",)

    def check(self, caster: SimUnit, aim: Aim) -> Refusal:
        assert isinstance(aim, SimUnit)
        halls = (unit for unit in self.game.players[caster.owner].units.values() if unit.type is caster.type)
        if refusal := super().check(caster, aim):
            return refusal
        if aim.energy >= aim.stats.energy:
            return Result.TooMuchEnergy
        in_reach = any(hall.is_ready and gap(hall, aim) <= self.spell.leash for hall in halls)
        return None if in_reach else Result.TargetIsOutOfRange


class Charge(Cast):
    abilities = ("EFFECT_CHARGE",)
    units = ("Zealot",)
    autocast_by_default = True
    LEAST_DISTANCE = 0.6

    def watches(self, unit: SimUnit) -> bool:
        return self.has_upgrade(unit, "Charge")

    def tick(self, unit: SimUnit) -> None:
        if unit.engaged_tag and (target := self.game.find(unit.engaged_tag)):
            holding = unit.order_count and unit.orders[0].task == OrderTask.HOLD
            if not holding and self.LEAST_DISTANCE < gap(unit, target) <= self.spell.leash and self.autocasts(unit):
                self.game.cooldowns.start(unit, self.ability, self.ability.cooldown_loops)
                self.buffs.add(unit, self.spell.own_buff)

    def check(self, caster: SimUnit, aim: Aim) -> Refusal:
        assert isinstance(aim, SimUnit)
        return super().check(caster, aim) or (
            Result.TargetIsOutOfRange if gap(caster, aim) > self.spell.leash else None
        )

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        self.begin(caster, aim)
        self.game.order(caster, "ATTACK_ATTACK", aim)

    def adjust(self, unit: SimUnit) -> None:
        unit.stats.weapons[0].notifies = self.buffs.has(unit, self.spell.own_buff)

    def on_hit(self, attacker: SimUnit, victim: SimUnit) -> None:
        self.buffs.remove(attacker, self.spell.own_buff)


class ForceField(Cast):
    """It belongs to nobody. A massive ground unit breaks it."""

    abilities = ("FORCEFIELD_FORCEFIELD",)
    units = ("ForceField",)
    CONTACT = 0.2

    def strike(self, casting: Casting) -> None:
        self.summon(casting, casting.point, NEUTRAL)

    def watches(self, unit: SimUnit) -> bool:
        return True

    def tick(self, unit: SimUnit) -> None:
        touching = self.near(
            CasterId(NEUTRAL, 0), unit.position, unit.stats.radius + self.CONTACT, ("ground", "massive")
        )
        if any(touching):
            self.game.roster.remove(unit)


class Nova(Cast):
    """The ball can be steered. It bursts where it has got to, unless the disruptor has been killed or lifted."""

    abilities = ("EFFECT_PURIFICATIONNOVA",)

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        casting = self.begin(caster, aim)
        if ball := self.summon(casting, caster.position):
            self.game.order(ball, "MOVE_MOVE", aim)
            self.release(casting)

    def land(self, casting: Casting) -> None:
        if ball := self.game.find(casting.summoned_tag):
            casting.last_point = ball.position
            self.game.roster.remove(ball)
            if (disruptor := casting.caster) and not disruptor.hidden and not self.buffs.has_trait(disruptor, "lifted"):
                super().land(casting)


CASTS = EnergyRecharge, Charge, ForceField, Nova
