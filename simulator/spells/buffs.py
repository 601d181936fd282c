"""Which unit has which buff, and what that does to its stats."""

from dataclasses import dataclass

from ...gamedata.buffs import Buff
from ...gamedata.clock import LOOPS_PER_NORMAL_SECOND
from ...gamedata.weapons import WEAPONS
from ..engine.battlefield import Battlefield
from ..state.codes import AIR, MAX_BUFFS
from ..state.stats import Stats
from ..state.unit import BuffMark, SimUnit

FLAGS = {
    "cloaked": "cloaked",
    "exposed": "exposed",
    "revealed": "revealed",
    "stunned": "stunned",
    "invulnerable": "invulnerable",
    "holds_fire": "holds_fire",
    "watchful": "reports_damage",
}
"""The traits that set a field of `Stats`."""
MELEE_RANGE = 0.1
SHROUD_FACTOR = 0.5


@dataclass(slots=True)
class ActiveBuff:
    buff: Buff
    start_loop: int
    end_loop: int
    """0 for one that lasts until it is removed."""


class Buffs:
    def __init__(self, game: Battlefield) -> None:
        self._game = game
        self._active: dict[int, dict[str, ActiveBuff]] = {}

    def has(self, unit: SimUnit, name: str) -> bool:
        return name in self._active.get(unit.tag, ())

    def has_trait(self, unit: SimUnit, trait: str) -> bool:
        return unit.tag in self._active and any(
            trait in active.buff.traits for active in self._active[unit.tag].values()
        )

    def add(self, unit: SimUnit, name: str) -> None:
        """A buff that the unit already has starts again. None stacks."""
        buff, now = self._game.patch.buffs[name], self._game.loop
        of_unit = self._active.setdefault(unit.tag, {})
        end = now + buff.loops if buff.loops else 0
        if name in of_unit:
            of_unit[name].start_loop, of_unit[name].end_loop = now, end
            self._show(unit)
            return
        of_unit[name] = ActiveBuff(buff, now, end)
        if end:
            self._expire(unit.tag, of_unit[name])
        self._game.roster.refresh(unit)

    def remove(self, unit: SimUnit, name: str) -> None:
        if self._active.get(unit.tag, {}).pop(name, None) and unit.alive:
            self._game.roster.refresh(unit)

    def remove_draining(self, unit: SimUnit) -> None:
        for name, active in list(self._active.get(unit.tag, {}).items()):
            if active.buff.energy_regen < 0:
                self.remove(unit, name)

    def forget(self, unit: SimUnit) -> None:
        self._active.pop(unit.tag, None)

    def apply(self, unit: SimUnit) -> None:
        """To stats that have just been reset."""
        if unit.tag not in self._active:
            return
        # What arms a unit comes first, so that anything that disarms it wins.
        for active in sorted(self._active[unit.tag].values(), key=lambda active: "armed" not in active.buff.traits):
            if "armed" in active.buff.traits:
                unit.stats.weapon_count = len(WEAPONS[unit.type.name])
            _change_numbers(unit.stats, active.buff)
            _change_state(unit.stats, active.buff.traits)
        self._show(unit)

    def _show(self, unit: SimUnit) -> None:
        shown = [active for active in self._active[unit.tag].values() if active.buff.id][:MAX_BUFFS]
        unit.buff_count = len(shown)
        for index, active in enumerate(shown):
            unit.buffs[index] = BuffMark(active.buff.id, active.start_loop, active.end_loop)

    def _expire(self, tag: int, active: ActiveBuff) -> None:
        unit = self._game.find(tag)
        if unit is None or self._active[tag].get(active.buff.name) is not active:
            return
        if active.end_loop > self._game.loop:
            self._game.after(active.end_loop - self._game.loop, self._expire, tag, active)
        else:
            self.remove(unit, active.buff.name)


def _change_numbers(stats: Stats, buff: Buff) -> None:
    stats.speed *= buff.speed_factor
    stats.work_rate *= buff.work_rate_factor
    stats.armor += buff.armor
    stats.shield_armor += buff.armor
    stats.ranged_armor += buff.ranged_armor
    stats.health += buff.health
    stats.supply_provided += buff.supply_provided
    stats.health_regen += buff.health_regen / LOOPS_PER_NORMAL_SECOND
    stats.energy_regen += buff.energy_regen / LOOPS_PER_NORMAL_SECOND
    stats.damage_per_loop += buff.damage_rate / LOOPS_PER_NORMAL_SECOND
    if buff.speed_factor > 1:
        stats.acceleration = max(stats.acceleration, stats.speed)
    for index in range(stats.weapon_count):
        weapon = stats.weapons[index]
        weapon.cooldown_loops /= buff.attack_rate_factor
        weapon.windup_loops = round(weapon.windup_loops / buff.attack_rate_factor)
        weapon.backswing_loops = round(weapon.backswing_loops / buff.attack_rate_factor)
        weapon.bonus += buff.bonus
        if "blinded" in buff.traits:
            weapon.range = min(weapon.range, MELEE_RANGE)


def _change_state(stats: Stats, traits: frozenset[str]) -> None:
    for trait in traits & FLAGS.keys():
        setattr(stats, FLAGS[trait], True)
    if "disarmed" in traits:
        stats.weapon_count = 0
    if "lifted" in traits:
        stats.planes, stats.solid, stats.detection = AIR, False, 0
    if "frozen" in traits:
        stats.health_regen = stats.shield_regen = stats.energy_regen = stats.detection = 0
    if "shrouded" in traits:
        stats.air_damage_factor = SHROUD_FACTOR
