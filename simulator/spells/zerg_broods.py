"""Zerg spells that make larvae, creep and short-lived units."""

from collections import Counter

from ...gamedata.spells import SpellData
from ...gamedata.units import UNITS, Race
from ..engine import larvae
from ..engine.commands import Aim
from ..state.unit import SimUnit
from .cast import Cast
from .casting import Casting
from .context import SpellContext


class Inject(Cast):
    """A second one waits for the first."""

    abilities = ("EFFECT_INJECTLARVA",)
    TIMER = "QueenSpawnLarvaTimer"

    def __init__(self, context: SpellContext, spell: SpellData) -> None:
        super().__init__(context, spell)
        self._pending: Counter[int] = Counter()

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        assert isinstance(aim, SimUnit)
        self._pending[aim.tag] += 1
        if self._pending[aim.tag] == 1:
            self._incubate(aim.tag)

    def _incubate(self, tag: int) -> None:
        if hatchery := self.game.find(tag):
            self.buffs.add(hatchery, self.TIMER)
            self.game.after(self.spell.loops, self._ripen, tag)

    def _ripen(self, tag: int) -> None:
        self.game.after(self.spell.delay_loops, self._hatch, tag)
        self._pending[tag] -= 1
        if self._pending[tag]:
            self._incubate(tag)

    def _hatch(self, tag: int) -> None:
        if hatchery := self.game.find(tag):
            larvae.add(self.game, hatchery, self.spell.count)
            self.game.players[hatchery.owner].alerts.append("LarvaHatched")


class GenerateCreep(Cast):
    """An overlord spreads creep under itself while it hovers."""

    abilities = ("BEHAVIOR_GENERATECREEPON",)
    units = ("Overlord", "OverlordTransport")
    tick_loops = 24

    def __init__(self, context: SpellContext, spell: SpellData) -> None:
        super().__init__(context, spell)
        self._sources: set[int] = set()

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        self.begin(caster, aim)

    def watches(self, unit: SimUnit) -> bool:
        return self.buffs.has(unit, self.spell.own_buff)

    def tick(self, unit: SimUnit) -> None:
        if not unit.pace and unit.tag not in self._sources:
            self._sources.add(unit.tag)
            self.game.creep.add_source((self.ability.id, unit.tag), unit.position, self.spell.radius)
            self._review(unit.tag)

    def _review(self, tag: int) -> None:
        unit = self.game.find(tag)
        if unit and unit.type.name in self.units and self.watches(unit) and not unit.pace:
            self.game.after(self.tick_loops, self._review, tag)
        else:
            self._sources.remove(tag)
            self.game.creep.remove_source((self.ability.id, tag))


class Changeling(Cast):
    """Near an enemy it takes the shape of that race's first fighter, which units do not attack unless told to."""

    abilities = ("SPAWNCHANGELING_SPAWNCHANGELING",)
    units = tuple(name for name, unit in UNITS.items() if "Changeling" in unit.counts_as)
    tick_loops = 8
    DISGUISE_RANGE = 12
    DISGUISES = (
        (Race.TERRAN, "ShieldWall", "ChangelingMarineShield"),
        (Race.TERRAN, "", "ChangelingMarine"),
        (Race.ZERG, "zerglingmovementspeed", "ChangelingZerglingWings"),
        (Race.ZERG, "", "ChangelingZergling"),
        (Race.PROTOSS, "", "ChangelingZealot"),
    )

    def watches(self, unit: SimUnit) -> bool:
        return not unit.type.unit_alias

    def tick(self, unit: SimUnit) -> None:
        for enemy in self.enemies_in_reach(unit, self.DISGUISE_RANGE)[:1]:
            for race, upgrade, shape in self.DISGUISES:
                if race is enemy.type.race and (not upgrade or self.has_upgrade(enemy, upgrade)):
                    self.game.roster.transform(unit, UNITS[shape])
                    return

    def adjust(self, unit: SimUnit) -> None:
        if unit.type.unit_alias:
            unit.stats.target_priority, unit.stats.holds_fire = 0, True


class Locusts(Cast):
    abilities = ("EFFECT_SPAWNLOCUSTS",)

    def strike(self, casting: Casting) -> None:
        for _ in range(self.spell.count):
            if (host := casting.caster) and (locust := self.summon(casting, host.position)):
                self.game.order(locust, "ATTACK", casting.point)


CASTS = Inject, GenerateCreep, Changeling, Locusts
