"""The spells of Terran units that their rows cannot say in full."""

import itertools
import math
from collections.abc import Iterator

from ...gamedata.spells import SPELLS
from ...gamedata.units import UNITS
from ..engine import placement
from ..engine.commands import Aim, Refusal, Result, position_of
from ..state.unit import SimUnit
from .cast import Cast
from .casting import Casting
from .channel import Channel
from .geometry import line, toward
from .targets import check_filters


class Snipe(Channel):
    abilities = ("EFFECT_GHOSTSNIPE",)
    units = ("Ghost",)

    def on_hurt(self, victim: SimUnit) -> None:
        if victim.tag in self.under_way:
            self.cancel(victim)


class Nuke(Channel):
    abilities = ("TACNUKESTRIKE_NUKECALLDOWN",)
    units = ("GhostAcademy",)
    RINGS = ((4, 1.0), (6, 0.5), (8, 0.25))

    def offers(self, caster: SimUnit) -> bool:
        return caster.owner in self.context.nukes.values() and super().offers(caster)

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        nukes = self.context.nukes
        del nukes[next(tag for tag, owner in nukes.items() if owner == caster.owner)]
        for player in self.game.players.values():
            player.alerts.append("NuclearLaunchDetected")
        super().cast(caster, aim)

    def release(self, casting: Casting) -> None:
        self.areas.show(self.spell.warning, casting)
        super().release(casting)

    def affect(self, casting: Casting, victim: SimUnit) -> None:
        distance = math.dist(victim.position, casting.point) - victim.stats.radius
        share = max((share for radius, share in self.RINGS if distance <= radius), default=0)
        self.hurt(casting, victim, self.damage_to(victim) * share)

    def on_removed(self, unit: SimUnit, killer: SimUnit | None) -> None:
        self.context.nukes.pop(unit.tag, None)


class Grenade(Cast):
    abilities = ("KD8CHARGE_KD8CHARGE",)
    KNOCKBACK = 2.0

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        casting = self.begin(caster, position_of(aim or caster))
        self.summon(casting, casting.point)
        self.release(casting)

    def affect(self, casting: Casting, victim: SimUnit) -> None:
        super().affect(casting, victim)
        if (
            victim.alive
            and victim.stats.speed
            and not check_filters(("!structure", "!massive"), casting.caster_id, victim)
        ):
            flight = line(victim.position, toward(victim.position, casting.point, -self.KNOCKBACK))
            for point in list(itertools.takewhile(self.game.ground.is_walkable, flight))[-1:]:
                self.game.roster.teleport(victim, point)


class WidowMine(Channel):
    abilities = ("WIDOWMINEATTACK_WIDOWMINEATTACK",)
    units = ("WidowMineBurrowed",)
    autocast_by_default = retargets = True
    SPLASH_DAMAGE, SPLASH_SHIELD_DAMAGE = 40, 25

    def watches(self, unit: SimUnit) -> bool:
        return True

    def tick(self, unit: SimUnit) -> None:
        if not unit.order_count and self.autocasts(unit):
            taken = {casting.target_tag for casting in self.under_way.values()}
            for enemy in self.enemies_in_reach(unit, self.ability.range):
                if enemy.tag not in taken and "cocoon" not in enemy.type.traits and enemy.type.name != "Larva":
                    self.autocast(unit, enemy)
                    return

    def release(self, casting: Casting) -> None:
        if mine := casting.caster:
            self.game.cooldowns.start(mine, self.ability, self.ability.cooldown_loops)
            if not self.has_upgrade(mine, "DrillClaws"):
                self.buffs.add(mine, "Reloading")
        super().release(casting)

    def affect(self, casting: Casting, victim: SimUnit) -> None:
        splash = self.SPLASH_DAMAGE + min(self.SPLASH_SHIELD_DAMAGE, victim.shields)
        self.hurt(casting, victim, self.damage_to(victim) if victim.tag == casting.target_tag else splash)


class LockOn(Cast):
    abilities = ("LOCKON_LOCKON",)
    units = ("Cyclone",)
    autocast_by_default = True
    tick_loops = 8
    UPGRADE, UPGRADE_DAMAGE = "CycloneLockOnDamageUpgrade", 10
    SIGHT = 2

    def watches(self, unit: SimUnit) -> bool:
        return True

    def tick(self, unit: SimUnit) -> None:
        if self.autocasts(unit) and (enemies := self.enemies_in_reach(unit, self.ability.range)):
            self.autocast(unit, max(enemies, key=lambda enemy: enemy.stats.target_priority))

    def land(self, casting: Casting) -> None:
        self.under_way[casting.caster_id.tag] = casting
        super().land(casting)

    def goes_on(self, casting: Casting) -> bool:
        return self.is_under_way(casting) and self.holds(casting)

    def affect(self, casting: Casting, victim: SimUnit) -> None:
        period, cyclone = self.spell.period_loops, casting.caster
        assert cyclone is not None
        cyclone.cooldown = period + 1  # Its own gun is silent meanwhile.
        self.buffs.add(victim, self.spell.mark)
        self.game.ground.reveal(cyclone.owner, victim.position, self.SIGHT + period * victim.stats.speed, period + 1)
        self.hurt(casting, victim, self.spell.damage + self.UPGRADE_DAMAGE * self.has_upgrade(cyclone, self.UPGRADE))

    def end(self, casting: Casting) -> None:
        if self.is_under_way(casting):
            self.call_off(casting)

    def call_off(self, casting: Casting) -> None:
        super().call_off(casting)
        if cyclone := casting.caster:
            self.game.cooldowns.start(cyclone, self.ability, self.ability.cooldown_loops)


class AutoTurret(Cast):
    abilities = ("BUILDAUTOTURRET_AUTOTURRET",)

    def check(self, caster: SimUnit, aim: Aim) -> Refusal:
        player = self.game.players[caster.owner]
        return placement.check(self.game, player, UNITS[self.spell.summons], position_of(aim or caster))

    def strike(self, casting: Casting) -> None:
        self.summon(casting, placement.snap(UNITS[self.spell.summons], casting.point))


class BunkerStim(Cast):
    """A bunker has one ability for its marines and one for its marauders, and the generic order means both."""

    abilities = ("EFFECT_STIM_MARINE_REDIRECT", "EFFECT_STIM_MARAUDER_REDIRECT")

    def offers(self, caster: SimUnit) -> bool:
        return any(stim.ability.name == self.ability.name.removesuffix("_REDIRECT") for stim, _ in self._stims(caster))

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        for stim, passenger in self._stims(caster):
            stim.cast(passenger, None)

    def _stims(self, bunker: SimUnit) -> Iterator[tuple[Cast, SimUnit]]:
        for index in range(bunker.passenger_count):
            passenger = self.game.slots[bunker.passengers[index]]
            name = f"EFFECT_STIM_{passenger.type.name.upper()}"
            stim = Cast(self.context, self.game.patch.spells[name]) if name in SPELLS else None
            if stim and stim.check(passenger, None) != Result.NotEnoughLife:
                yield stim, passenger


CASTS = Snipe, Nuke, Grenade, WidowMine, LockOn, AutoTurret, BunkerStim
