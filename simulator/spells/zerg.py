"""The spells of Zerg fighters and casters that their rows cannot say in full."""

from ...gamedata.units import UNITS
from ..engine.commands import Aim, Refusal, Result
from ..state.stats import attribute_mask
from ..state.unit import SimUnit
from .cast import Cast
from .casting import Casting
from .channel import Channel
from .targets import CasterId


class Transfusion(Cast):
    abilities = ("TRANSFUSION_TRANSFUSION",)

    def check(self, caster: SimUnit, aim: Aim) -> Refusal:
        on_creep = self.game.memory["creep"][int(caster.y), int(caster.x)]
        return super().check(caster, aim) if on_creep else Result.CantBuildTooFarFromCreepSource


class Explode(Cast):
    """A baneling also bursts when it is killed. Its attack is its weapon's."""

    abilities = ("EXPLODE_EXPLODE",)
    units = ("Baneling", "BanelingBurrowed")

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        self._burst(caster)
        self.game.roster.kill(caster)

    def on_removed(self, unit: SimUnit, killer: SimUnit | None) -> None:
        if killer is not None and not unit.hidden:
            self._burst(unit)

    def _burst(self, baneling: SimUnit) -> None:
        (weapon,), level = self.game.patch.weapons["Baneling"], baneling.stats.attack_level
        caster_id = CasterId(baneling.owner, baneling.tag)
        for victim in list(self.near(caster_id, baneling.position, weapon.splash_radii[0], ("!own", "ground"))):
            damage = weapon.damage + level * weapon.damage_per_level
            if victim.stats.structure:
                damage += weapon.structure_bonus + level * weapon.structure_bonus_per_level
            elif victim.stats.attributes & attribute_mask(weapon.bonus_against):
                damage += weapon.bonus + level * weapon.bonus_per_level
            self.game.roster.hurt(victim, damage, baneling, armor=not victim.stats.structure)


class Bile(Cast):
    abilities = ("EFFECT_CORROSIVEBILE",)

    def strike(self, casting: Casting) -> None:
        super().strike(casting)
        for unit in self.game.units_near(casting.point, self.spell.radius):
            if unit.type.name == "ForceField":
                self.game.roster.remove(unit)


class NeuralParasite(Channel):
    abilities = ("NEURALPARASITE_NEURALPARASITE",)

    def begin(self, caster: SimUnit, aim: Aim) -> Casting:
        assert isinstance(aim, SimUnit)
        casting = super().begin(caster, aim)
        self.game.roster.change_owner(aim, caster.owner)
        return casting

    def call_off(self, casting: Casting) -> None:
        super().call_off(casting)
        if host := self.game.find(casting.target_tag):
            self.game.roster.change_owner(host, next(id for id in self.game.players if id != casting.caster_id.owner))


class CausticSpray(Channel):
    abilities = ("CAUSTICSPRAY_CAUSTICSPRAY",)
    WEAK_LOOPS, STRONG_FACTOR = 96, 5

    def affect(self, casting: Casting, victim: SimUnit) -> None:
        strong = self.game.loop - casting.start_loop > self.WEAK_LOOPS
        self.hurt(casting, victim, self.spell.damage * (self.STRONG_FACTOR if strong else 1))


class Consume(Channel):
    abilities = ("VIPERCONSUMESTRUCTURE_VIPERCONSUME",)

    def check(self, caster: SimUnit, aim: Aim) -> Refusal:
        return Result.TooMuchEnergy if caster.energy >= caster.stats.energy else super().check(caster, aim)

    def sustain(self, casting: Casting) -> None:
        viper, structure = casting.caster, casting.target
        assert viper is not None and structure is not None
        self.hurt(casting, structure, self.spell.damage)
        viper.energy = min(viper.energy + self.spell.energy, viper.stats.energy)
        if viper.energy == viper.stats.energy:
            self.call_off(casting)

    def release(self, casting: Casting) -> None:
        """It has no last blow."""


class ParasiticBomb(Cast):
    """When its host dies it stays in the air there, and the API shows it as a unit."""

    abilities = ("PARASITICBOMB_PARASITICBOMB",)

    def land(self, casting: Casting) -> None:
        if host := casting.target:
            self.buffs.add(host, "ParasiticBomb")
        super().land(casting)

    def strike(self, casting: Casting) -> None:
        if casting.target is None and not casting.summoned_tag:
            dummy = self.game.roster.spawn(UNITS["ParasiticBombDummy"], casting.caster_id.owner, casting.point)
            casting.summoned_tag = dummy.tag if dummy else 0
        super().strike(casting)

    def end(self, casting: Casting) -> None:
        if dummy := self.game.find(casting.summoned_tag):
            self.game.roster.remove(dummy)


CASTS = Transfusion, Explode, Bile, NeuralParasite, CausticSpray, Consume, ParasiticBomb
