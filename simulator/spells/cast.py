"""A spell as its row of spells.csv describes it. Subclasses add what a row cannot say."""

import math
from collections.abc import Iterator

from ...gamedata.clock import LOOPS_PER_NORMAL_SECOND
from ...gamedata.spells import SpellData
from ...gamedata.units import UNITS
from ..engine import bank
from ..engine.commands import Aim, Refusal, Result, position_of
from ..state.stats import attribute_mask
from ..state.unit import Point, SimUnit
from .casting import Casting
from .context import SpellContext
from .geometry import gap
from .rule import UnitRule
from .targets import CasterId, check_filters


class Cast(UnitRule):
    """`begin`, then `release`; after the flight and the delay `land`; then `strike`, once or at every period."""

    abilities: tuple[str, ...] = ()
    """The rows that a subclass carries out."""
    autocast_by_default = False
    retargets = False
    """Whether a second command turns a cast that is under way on a new target."""

    def __init__(self, context: SpellContext, spell: SpellData) -> None:
        super().__init__(context)
        self.spell = spell
        self.ability = self.game.patch.abilities[spell.ability]
        self.under_way: dict[int, Casting] = {}
        """By the caster's tag, for spells that can be called off."""
        self.toggled: set[int] = set()
        """The units whose autocast is not as by default."""
        self._next_strikes: dict[int, int] = {}

    def offers(self, caster: SimUnit) -> bool:
        if self.spell.ends:
            return self.buffs.has(caster, self.spell.ends)
        if "toggle" in self.spell.traits:
            return not self.buffs.has(caster, self.spell.own_buff)
        return caster.tag not in self.under_way

    def check(self, caster: SimUnit, aim: Aim) -> Refusal:
        spell = self.spell
        if caster.health <= self._health_cost(caster):
            return Result.NotEnoughLife
        if not isinstance(aim, SimUnit):
            return bank.afford(self.game.players[caster.owner], spell.minerals, spell.vespene)
        if "once" in spell.traits and (self.buffs.has(aim, spell.buff) or self.buffs.has(aim, spell.mark)):
            return Result.AlreadyTargeted
        return check_filters(spell.targets, CasterId(caster.owner, caster.tag), aim)

    def _health_cost(self, caster: SimUnit) -> float:
        return 0 if self.game.world.accounts[caster.owner].free else self.spell.health_cost

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        self.release(self.begin(caster, aim))

    def begin(self, caster: SimUnit, aim: Aim) -> Casting:
        spell, aim = self.spell, aim or caster
        target_tag = aim.tag if isinstance(aim, SimUnit) else 0
        casting = Casting(self.game, CasterId(caster.owner, caster.tag), target_tag, position_of(aim), self.game.loop)
        caster.health -= self._health_cost(caster)
        if spell.minerals:
            bank.pay(self.game.players[caster.owner], spell.minerals, spell.vespene)
        if spell.own_buff:
            self.buffs.add(caster, spell.own_buff)
        if spell.ends:
            self.buffs.remove(caster, spell.ends)
        if spell.mark and isinstance(aim, SimUnit):
            self.buffs.add(aim, spell.mark)
        if spell.warning:
            self.areas.show(spell.warning, casting)
        if "shared_cooldown" in spell.traits:
            self.context.share_cooldown(caster, self.ability)
        return casting

    def release(self, casting: Casting) -> None:
        wait: float = self.spell.delay_loops
        if self.spell.missile_speed and (caster := casting.caster):
            wait += math.dist(caster.position, casting.point) / self.spell.missile_speed * LOOPS_PER_NORMAL_SECOND
        if wait:
            self.game.after(wait, self.land, casting)
        else:
            self.land(casting)

    def land(self, casting: Casting) -> None:
        self.unmark(casting)
        if self.spell.effect:
            self.areas.show(self.spell.effect, casting)
        self._pulse(casting, self.spell.loops)

    def unmark(self, casting: Casting) -> None:
        """Take away the signs of a cast that is yet to land."""
        self.areas.hide(casting)
        if self.spell.mark and (target := self.game.find(casting.target_tag)):
            self.buffs.remove(target, self.spell.mark)

    def _pulse(self, casting: Casting, loops_left: int) -> None:
        if not self.goes_on(casting) or (self.spell.loops and loops_left <= 0):
            self.end(casting)
            return
        casting.follow()
        self.strike(casting)
        if self.spell.loops:
            period = self.spell.period_loops or self.spell.loops
            self.game.after(period, self._pulse, casting, loops_left - period)

    def goes_on(self, casting: Casting) -> bool:
        """An aura ends with the caster that carries it."""
        return casting.target_tag != casting.caster_id.tag or casting.caster is not None

    def end(self, casting: Casting) -> None:
        self.areas.hide(casting)

    def strike(self, casting: Casting) -> None:
        if self.spell.summons and not self.spell.radius:
            for _ in range(self.spell.count):
                self.summon(casting, casting.point)
            return
        for victim in list(self.victims(casting)):
            self.affect(casting, victim)

    def victims(self, casting: Casting) -> Iterator[SimUnit]:
        if self.spell.radius:
            yield from self.near(casting.caster_id, casting.point, self.spell.radius, self.spell.reaches)
        elif (target := casting.target) and not target.stats.invulnerable:
            yield target

    def near(self, caster_id: CasterId, point: Point, radius: float, filters: tuple[str, ...]) -> Iterator[SimUnit]:
        return (unit for unit in self.game.units_near(point, radius) if not check_filters(filters, caster_id, unit))

    def affect(self, casting: Casting, victim: SimUnit) -> None:
        spell = self.spell
        if "unstacking" in spell.traits:
            if self._next_strikes.get(victim.tag, 0) > self.game.loop:
                return
            self._next_strikes[victim.tag] = self.game.loop + spell.period_loops
        if spell.buff:
            self.buffs.add(victim, spell.buff)
        before = victim.energy
        victim.energy = min(max(before + spell.energy, 0), victim.stats.energy)
        victim.health = min(victim.health + spell.health, victim.stats.health)
        self.hurt(casting, victim, self.damage_to(victim) + (before - victim.energy) * spell.damage_per_energy)

    def damage_to(self, victim: SimUnit) -> float:
        spell = self.spell
        weak = victim.stats.attributes & attribute_mask(spell.bonus_against) != 0
        return spell.damage + spell.bonus * weak + min(spell.shield_damage, victim.shields)

    def hurt(self, casting: Casting, victim: SimUnit, amount: float) -> None:
        if amount > 0:
            self.game.roster.hurt(victim, amount, casting.caster)

    def summon(self, casting: Casting, point: Point, owner: int | None = None) -> SimUnit | None:
        unit = self.game.roster.spawn(
            UNITS[self.spell.summons],
            casting.caster_id.owner if owner is None else owner,
            point,
            life_loops=self.spell.life_loops,
            hallucination="hallucination" in self.spell.traits,
        )
        casting.summoned_tag = unit.tag if unit else 0
        return unit

    def on_produced(self, unit: SimUnit) -> None:
        """An order that the spell put in the unit's production queue is done."""

    def cancel(self, caster: SimUnit) -> None:
        self.call_off(self.under_way[caster.tag])

    def call_off(self, casting: Casting) -> None:
        """End a cast that is `under_way`, with the buffs that it put on."""
        self.under_way.pop(casting.caster_id.tag, None)
        self.unmark(casting)
        if self.spell.own_buff and (caster := casting.caster):
            self.buffs.remove(caster, self.spell.own_buff)

    def is_under_way(self, casting: Casting) -> bool:
        return self.under_way.get(casting.caster_id.tag) is casting

    def holds(self, casting: Casting) -> bool:
        """Whether the caster is still able, and still has its target in sight and within the leash."""
        caster, target = casting.caster, casting.target
        if (
            caster is None
            or caster.hidden
            or caster.owner != casting.caster_id.owner
            or not self.context.can_cast(caster)
        ):
            return False
        if not casting.target_tag or target is caster:
            return True
        if target is None or target.stats.invulnerable or not target.exposed[caster.owner]:
            return False
        return gap(caster, target) <= self.spell.leash

    def autocasts(self, unit: SimUnit) -> bool:
        """Whether the unit would cast it of its own accord now."""
        if (unit.tag in self.toggled) == self.autocast_by_default or unit.tag in self.under_way:
            return False
        return self.game.cooldowns.ready(unit, self.ability) and self.context.can_cast(unit)

    def autocast(self, unit: SimUnit, aim: Aim) -> None:
        self.game.cooldowns.start(unit, self.ability, self.ability.cooldown_loops)
        self.cast(unit, aim)

    def enemies_in_reach(self, unit: SimUnit, reach: float) -> list[SimUnit]:
        """Those that the unit could cast it on and would choose for itself, the nearest first."""
        owner = unit.owner
        found = self.game.units_near(unit.position, reach + unit.stats.radius)
        # Most ticks of most casters find only friends, and end with this line.
        enemies = [other for other in found if other.owner != owner and other.exposed[owner]]
        if not enemies:
            return []
        caster_id, filters = CasterId(owner, unit.tag), ("enemy", *self.spell.targets)
        chosen = [
            other for other in enemies if other.stats.target_priority and not check_filters(filters, caster_id, other)
        ]
        return sorted(chosen, key=lambda other: gap(unit, other))
