"""Answers the engine's hooks from the tables of spells and buffs and from the rules of the three races."""

from collections.abc import Iterator

from ...common.csv_tables import grouped
from ...gamedata.abilities import Ability
from ...gamedata.spells import SPELLS
from ..engine.battlefield import Battlefield
from ..engine.commands import Aim, Refusal, Result
from ..state.unit import SimUnit
from . import carriers, passives, protoss, terran, terran_structures, travel, zerg, zerg_broods
from .areas import EffectArea
from .cast import Cast
from .channel import Channel
from .context import SpellContext
from .rule import UnitRule

_MODULES = carriers, protoss, terran, terran_structures, travel, zerg, zerg_broods
SPECIAL_CASTS = {ability: cast for module in _MODULES for cast in module.CASTS for ability in cast.abilities}
CAST_TYPES = {name: SPECIAL_CASTS.get(name, Channel if row.channel_loops else Cast) for name, row in SPELLS.items()}
CANCELS = {cancel: name for name, spell in SPELLS.items() for cancel in spell.cancel}
"""The spell that each cancel calls off."""
PASSIVE_TYPES = {rule.__name__: rule for rule in passives.RULES}
RULE_NAMES = grouped((*CAST_TYPES, *PASSIVE_TYPES), lambda name: (CAST_TYPES.get(name) or PASSIVE_TYPES[name]).units)
"""By unit type: the spells and passives that hear of it."""


class Spellbook:
    """The engine does what all casts share: it checks `Ability.requires`, energy, cooldown and the kind and visibility
    of the target, picks the caster, walks it into `Ability.range`, pays and starts the cooldown. It asks the rest here.
    """

    def __init__(self, game: Battlefield) -> None:
        self.game = game
        self.context = SpellContext(game)
        self.casts: dict[str, Cast] = {}
        """Those that the game has needed so far. Most games need few, which keeps starting and copying cheap."""
        self._passives: dict[str, UnitRule] = {}
        self._rules: dict[int, list[UnitRule]] = {}
        """By type id."""

    def _spell(self, name: str) -> Cast:
        if name not in self.casts:
            self.casts[name] = CAST_TYPES[name](self.context, self.game.patch.spells[name])
        return self.casts[name]

    def handles(self, ability: Ability) -> bool:
        """Asked once a game for each ability that the engine does not carry out itself. The rest are refused."""
        return ability.name in SPELLS or ability.name in CANCELS

    def offers(self, caster: SimUnit, ability: Ability) -> bool:
        """Whether the ability fits the caster's state, as only one half of a toggle does."""
        if ability.name in CANCELS:
            return caster.tag in self._spell(CANCELS[ability.name]).under_way
        return self.context.can_cast(caster) and self._spell(ability.name).offers(caster)

    def check(self, caster: SimUnit, ability: Ability, aim: Aim) -> Refusal:
        """Asked when the command is given, and again just before the cast."""
        if not self.offers(caster, ability):
            return Result.NotSupported
        return self._spell(ability.name).check(caster, aim) if ability.name in SPELLS else None

    def is_aiming(self, caster: SimUnit, ability: Ability) -> bool:
        """Whether it has begun a cast that may still be turned on another target."""
        if ability.name not in SPELLS:
            return False
        spell = self._spell(ability.name)
        return spell.retargets and caster.tag in spell.under_way

    def cast_by_all(self, ability: Ability) -> bool:
        """Whether every unit of a command casts it, as with stim and blink, and not just one."""
        return ability.name in CANCELS or "all" in SPELLS[ability.name].traits

    def is_instant(self, ability: Ability) -> bool:
        """Whether it is cast at once from where the caster stands, leaving the caster's orders alone."""
        return ability.name in CANCELS or "instant" in SPELLS[ability.name].traits

    def cast(self, caster: SimUnit, ability: Ability, aim: Aim) -> None:
        """The order has left the caster's queue, and the cast is paid for."""
        if ability.name in SPELLS:
            self._spell(ability.name).cast(caster, aim)
        else:
            self._spell(CANCELS[ability.name]).cancel(caster)

    def toggle_autocast(self, unit: SimUnit, ability: Ability) -> None:
        """For an ability that it handles and that has the trait `autocast`."""
        self._spell(ability.name).toggled ^= {unit.tag}

    def effects(self, player: int) -> Iterator[EffectArea]:
        """The lasting areas that the player can see, for the API's list of effects."""
        return self.context.areas.seen_by(player)

    def _rules_of(self, unit: SimUnit) -> list[UnitRule]:
        rules = self._rules.get(unit.type_id)
        if rules is None:
            rules = self._rules[unit.type_id] = [self._rule(name) for name in RULE_NAMES.get(unit.type.name, ())]
        return rules

    def _rule(self, name: str) -> UnitRule:
        if name in SPELLS:
            return self._spell(name)
        if name not in self._passives:
            self._passives[name] = PASSIVE_TYPES[name](self.context)
        return self._passives[name]

    def adjust(self, unit: SimUnit) -> None:
        """`unit.stats` has just been reset to its type's and upgrades'. Apply its buffs."""
        self.context.buffs.apply(unit)
        for rule in self._rules_of(unit):
            rule.adjust(unit)
            if rule.watches(unit):
                rule.watch(unit)

    def on_created(self, unit: SimUnit) -> None:
        """Also for a structure that has only been begun."""
        self.context.join_cooldowns(unit)
        for rule in self._rules_of(unit):
            rule.on_created(unit)

    def on_finished(self, unit: SimUnit) -> None:
        """Its construction or warp-in has ended."""
        for rule in self._rules_of(unit):
            rule.on_finished(unit)

    def on_transformed(self, unit: SimUnit, aim: Aim) -> None:
        """It has changed type. `aim` is that of the order, such as a liberator's zone."""
        for rule in self._rules_of(unit):
            rule.on_transformed(unit, aim)

    def on_upgraded(self, player: int, upgrade: str) -> None:
        """The units' stats already have it."""
        for unit in self.game.players[player].units.values():
            if self._rules_of(unit):
                self.game.roster.refresh(unit)

    def on_produced(self, unit: SimUnit, ability: Ability) -> None:
        """A PRODUCE order with an ability that it handles has finished, and has left the queue."""
        self._spell(ability.name).on_produced(unit)

    def on_removed(self, unit: SimUnit, killer: SimUnit | None, died: bool) -> None:
        """It is no longer alive, but its fields can still be read. `died` is false for an egg that hatches."""
        self.context.buffs.forget(unit)
        for rule in self._rules_of(unit) if died else ():
            rule.on_removed(unit, killer)

    def on_hit(self, attacker: SimUnit, victim: SimUnit) -> None:
        """A weapon that `notifies` has hit. Either unit may have died in this loop."""
        for rule in self._rules_of(attacker):
            rule.on_hit(attacker, victim)

    def on_hurt(self, victim: SimUnit, attacker: SimUnit | None) -> None:
        """A unit whose stats say `reports_damage` was hit."""
        for rule in self._rules_of(victim):
            rule.on_hurt(victim)

    def on_drained(self, unit: SimUnit) -> None:
        """A negative `energy_regen` has used the last of its energy."""
        self.context.buffs.remove_draining(unit)
