"""Which unit wears which buff, and what that does to its stats."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...gamedata.buffs import BUFFS, Buff
from ...gamedata.clock import LOOPS_PER_NORMAL_SECOND
from ...gamedata.weapons import WEAPONS
from ..state.codes import AIR, MAX_BUFFS
from ..state.stats import Stats
from ..state.unit import BuffMark, Unit

if TYPE_CHECKING:
    from ..engine.game import Game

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
class Worn:
    buff: Buff
    start_loop: int
    end_loop: int
    """0 for one that lasts until it is removed."""


class Buffs:
    def __init__(self, game: "Game") -> None:
        self._game = game
        self._worn: dict[int, dict[str, Worn]] = {}

    def has(self, unit: Unit, name: str) -> bool:
        return name in self._worn.get(unit.tag, ())

    def has_trait(self, unit: Unit, trait: str) -> bool:
        return unit.tag in self._worn and any(trait in worn.buff.traits for worn in self._worn[unit.tag].values())

    def add(self, unit: Unit, name: str) -> None:
        """A buff that the unit already wears starts again. None stacks."""
        buff, now = BUFFS[name], self._game.loop
        wears = self._worn.setdefault(unit.tag, {})
        end = now + buff.loops if buff.loops else 0
        if name in wears:
            wears[name].start_loop, wears[name].end_loop = now, end
            self._show(unit)
            return
        wears[name] = Worn(buff, now, end)
        if end:
            self._expire(unit.tag, wears[name])
        self._game.roster.refresh(unit)

    def remove(self, unit: Unit, name: str) -> None:
        if self._worn.get(unit.tag, {}).pop(name, None) and unit.alive:
            self._game.roster.refresh(unit)

    def remove_draining(self, unit: Unit) -> None:
        for name, worn in list(self._worn.get(unit.tag, {}).items()):
            if worn.buff.energy_regen < 0:
                self.remove(unit, name)

    def forget(self, unit: Unit) -> None:
        self._worn.pop(unit.tag, None)

    def apply(self, unit: Unit) -> None:
        """To stats that have just been reset."""
        if unit.tag not in self._worn:
            return
        # What arms a unit comes first, so that anything that disarms it wins.
        for worn in sorted(self._worn[unit.tag].values(), key=lambda worn: "armed" not in worn.buff.traits):
            if "armed" in worn.buff.traits:
                unit.stats.weapon_count = len(WEAPONS[unit.type.name])
            _change_figures(unit.stats, worn.buff)
            _change_state(unit.stats, worn.buff.traits)
        self._show(unit)

    def _show(self, unit: Unit) -> None:
        shown = [worn for worn in self._worn[unit.tag].values() if worn.buff.id][:MAX_BUFFS]
        unit.buff_count = len(shown)
        for index, worn in enumerate(shown):
            unit.buffs[index] = BuffMark(worn.buff.id, worn.start_loop, worn.end_loop)

    def _expire(self, tag: int, worn: Worn) -> None:
        unit = self._game.find(tag)
        if unit is None or self._worn[tag].get(worn.buff.name) is not worn:
            return
        if worn.end_loop > self._game.loop:
            self._game.after(worn.end_loop - self._game.loop, self._expire, tag, worn)
        else:
            self.remove(unit, worn.buff.name)


def _change_figures(stats: Stats, buff: Buff) -> None:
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
