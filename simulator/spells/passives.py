"""What units do without being told to, beyond firing their weapons."""

from ...gamedata.abilities import ABILITIES
from ...gamedata.units import UNITS, Attribute
from ..engine import orders
from ..engine.commands import Aim, position_of
from ..state.unit import Point, SimUnit
from .context import SpellContext
from .geometry import toward
from .rule import UnitRule
from .targets import CasterId, check_filters


class ConcussiveShells(UnitRule):
    units = ("Marauder",)

    def adjust(self, unit: SimUnit) -> None:
        unit.stats.weapons[0].notifies = self.has_upgrade(unit, "PunisherGrenades")

    def on_hit(self, attacker: SimUnit, victim: SimUnit) -> None:
        if victim.alive and not victim.stats.structure and not victim.stats.attributes >> Attribute.MASSIVE & 1:
            self.buffs.add(victim, "Slow")


class DefenderZone(UnitRule):
    """A sieged liberator fires only into its circle, which is shown from when it begins to siege."""

    units = ("Liberator", "LiberatorAG")
    tick_loops = 8
    SIGHT_LOOPS = 32
    SIEGE = ABILITIES["MORPH_LIBERATORAGMODE"]
    FORMING, FORMED = "LiberatorTargetMorphDelayPersistent", "LiberatorTargetMorphPersistent"

    def __init__(self, context: SpellContext) -> None:
        super().__init__(context)
        self._zones: dict[int, Point] = {}

    def on_created(self, unit: SimUnit) -> None:
        self.on_transformed(unit, None)

    def on_transformed(self, unit: SimUnit, aim: Aim) -> None:
        self.on_removed(unit, None)
        if unit.type.unit_alias:
            zone = self._zones[unit.tag] = position_of(aim or unit)
            self.adjust(unit)
            self.areas.show_at(self.FORMED, unit.tag, unit.owner, [zone])
            self._light(unit, zone)

    def _light(self, liberator: SimUnit, zone: Point) -> None:
        self.game.ground.reveal(liberator.owner, zone, liberator.stats.zone_radius, self.SIGHT_LOOPS + 1)

    def adjust(self, unit: SimUnit) -> None:
        if unit.type.unit_alias and unit.tag in self._zones:
            stats = unit.stats
            stats.zone_x, stats.zone_y, stats.zone_radius = (
                *self._zones[unit.tag],
                self.game.patch.effects[self.FORMED].radius,
            )

    def watches(self, unit: SimUnit) -> bool:
        return True

    def tick(self, unit: SimUnit) -> None:
        order = unit.orders[0]
        if zone := self._zones.get(unit.tag):
            if self.game.loop % self.SIGHT_LOOPS == 0:
                self._light(unit, zone)
        elif orders.is_locked(unit) and order.ability == self.SIEGE.id:
            self.areas.show_at(self.FORMING, unit.tag, unit.owner, [(order.x, order.y)])

    def on_removed(self, unit: SimUnit, killer: SimUnit | None) -> None:
        self._zones.pop(unit.tag, None)
        self.areas.hide(unit.tag)


class Barrier(UnitRule):
    """The first hit on an immortal raises it, and is itself absorbed."""

    units = ("Immortal",)
    STRENGTH, COOLDOWN_LOOPS, BUFF = 100, 720, "TakenDamage"

    def __init__(self, context: SpellContext) -> None:
        super().__init__(context)
        self._spent: set[int] = set()

    def on_created(self, unit: SimUnit) -> None:
        unit.barrier = 0 if unit.hallucination else self.STRENGTH

    def adjust(self, unit: SimUnit) -> None:
        unit.stats.reports_damage |= unit.tag not in self._spent and not unit.hallucination

    def on_hurt(self, victim: SimUnit) -> None:
        tag = victim.tag
        if tag not in self._spent and victim.alive:
            self._spent.add(tag)
            self.buffs.add(victim, self.BUFF)
            self.game.after(self.game.patch.buffs[self.BUFF].loops, self._set, tag, 0)
            self.game.after(self.COOLDOWN_LOOPS, self._set, tag, self.STRENGTH)

    def _set(self, tag: int, strength: float) -> None:
        if strength:
            self._spent.remove(tag)
        if immortal := self.game.find(tag):
            immortal.barrier = strength
            self.game.roster.refresh(immortal)


class StasisWard(UnitRule):
    units = ("OracleStasisTrap",)
    TRIGGER_RANGE, RADIUS = 3, 5

    def on_finished(self, unit: SimUnit) -> None:
        self.game.roster.limit_life(unit, self.game.patch.rules.stasis_ward_loops)

    def watches(self, unit: SimUnit) -> bool:
        return True

    def tick(self, unit: SimUnit) -> None:
        if self._enemies_near(unit, self.TRIGGER_RANGE):
            for victim in self._enemies_near(unit, self.RADIUS):
                self.buffs.add(victim, "OracleStasisTrapTarget")
            self.game.roster.remove(unit)

    def _enemies_near(self, ward: SimUnit, radius: float) -> list[SimUnit]:
        caster_id, filters = CasterId(ward.owner, ward.tag), ("enemy", "ground", "!structure")
        return [
            unit for unit in self.game.units_near(ward.position, radius) if not check_filters(filters, caster_id, unit)
        ]


class Spines(UnitRule):
    """Shows the line of a lurker's attack. The damage is its weapon's."""

    units = ("LurkerMPBurrowed",)
    SHOWN_LOOPS = 12

    def adjust(self, unit: SimUnit) -> None:
        unit.stats.weapons[0].notifies = True

    def on_hit(self, attacker: SimUnit, victim: SimUnit) -> None:
        if victim.tag == attacker.engaged_tag:
            key, reach = (attacker.tag, self.game.loop), round(attacker.stats.weapons[0].range)
            points = [toward(attacker.position, victim.position, distance) for distance in range(1, reach + 1)]
            self.areas.show_at("LurkerMP", key, attacker.owner, points)
            self.game.after(self.SHOWN_LOOPS, self.areas.hide, key)


class BroodLord(UnitRule):
    units = ("BroodLord",)
    LIFE_LOOPS = 80

    def adjust(self, unit: SimUnit) -> None:
        unit.stats.weapons[0].notifies = True

    def on_hit(self, attacker: SimUnit, victim: SimUnit) -> None:
        place = toward(victim.position, attacker.position, victim.stats.radius)
        self.game.roster.spawn(UNITS["Broodling"], attacker.owner, place, life_loops=self.LIFE_LOOPS)


class DyingStructure(UnitRule):
    """A finished Zerg structure dies in broodlings."""

    units = (
        *("Hatchery", "Lair", "Hive", "SpawningPool", "EvolutionChamber", "RoachWarren", "BanelingNest"),
        *("HydraliskDen", "LurkerDenMP", "InfestationPit", "Spire", "GreaterSpire", "NydusNetwork", "UltraliskCavern"),
    )
    LIFE_LOOPS, FROM_TOWNHALL, FROM_OTHERS = 128, 9, 6

    def on_removed(self, unit: SimUnit, killer: SimUnit | None) -> None:
        owner, place = unit.owner, unit.position
        for _ in range((self.FROM_TOWNHALL if unit.type.is_townhall else self.FROM_OTHERS) * unit.is_ready):
            self.game.roster.spawn(UNITS["Broodling"], owner, place, life_loops=self.LIFE_LOOPS)


class Zone(UnitRule):
    """A map's generator that slows or hastens what is near it."""

    RADII = (("Small", 4), ("Medium", 5), ("Large", 6))
    units = tuple(name for name in UNITS if name.startswith(("InhibitorZone", "AccelerationZone")))
    tick_loops = 8

    def watches(self, unit: SimUnit) -> bool:
        return True

    def tick(self, unit: SimUnit) -> None:
        kind, size = unit.type.name.split("Zone")
        for other in self.game.units_near(unit.position, dict(self.RADII)[size]):
            if other.stats.speed:
                self.buffs.add(other, f"{kind}ZoneTemporalField")


RULES = ConcussiveShells, DefenderZone, Barrier, StasisWard, Spines, BroodLord, DyingStructure, Zone
