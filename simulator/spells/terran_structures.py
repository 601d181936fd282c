"""What the orbital command, the ghost academy, the bunker and the sensor tower cast."""

import math

from ..engine import bank, orders
from ..engine.commands import Aim, Refusal, Result
from ..state.codes import OrderTask
from ..state.unit import SimUnit
from .cast import Cast
from .casting import Casting
from .geometry import toward


class Mule(Cast):
    abilities = ("CALLDOWNMULE_CALLDOWNMULE",)
    LANDING_DISTANCE = 1.0
    """From the mineral field, on the side of the nearest town hall."""
    PLACEMENT_RANGE = 2.0
    """How far from the point there must be ground, by the game's data. So a point on a mineral field will do."""

    def check(self, caster: SimUnit, aim: Aim) -> Refusal:
        if isinstance(aim, SimUnit):
            if "minerals" not in aim.type.traits:
                return Result.MustTargetResources
            return None if aim.seen[caster.owner] else Result.MustTargetVisibleUnit
        if aim is None or not self.game.ground.is_visible(caster.owner, aim):
            return Result.MustTargetVisibleLocation
        spot = self.game.ground.free_spot(aim)
        fits = self.game.ground.is_walkable(spot) and math.dist(spot, aim) <= self.PLACEMENT_RANGE
        return None if fits else Result.CantFindPlacementLocation

    def strike(self, casting: Casting) -> None:
        point, field = casting.point, casting.target
        halls = [
            unit.position for unit in self.game.players[casting.caster_id.owner].units.values() if unit.stats.townhall
        ]
        if field and halls:
            point = toward(point, min(halls, key=lambda hall: math.dist(hall, casting.point)), self.LANDING_DISTANCE)
        if (mule := self.summon(casting, point)) and field:
            self.game.order(mule, "HARVEST_GATHER_MULE", field)


class Scan(Cast):
    abilities = ("SCANNERSWEEP_SCAN",)

    def strike(self, casting: Casting) -> None:
        self.game.ground.reveal(
            casting.caster_id.owner, casting.point, self.spell.radius, self.spell.loops, detects=True
        )


class ArmNuke(Cast):
    """An item of the academy's queue. Each academy holds one nuke."""

    abilities = ("BUILD_NUKE",)

    def offers(self, caster: SimUnit) -> bool:
        arming = any(order.ability == self.ability.id for order in orders.listed(caster))
        return not arming and caster.tag not in self.context.nukes

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        order = orders.order_at(OrderTask.PRODUCE, self.ability.id, None)
        order.loops = self.spell.delay_loops
        player = self.game.players[caster.owner]
        order.minerals, order.vespene = bank.pay(player, self.spell.minerals, self.spell.vespene)
        orders.enqueue(self.game, caster, order)

    def on_produced(self, unit: SimUnit) -> None:
        self.context.nukes[unit.tag] = unit.owner
        self.game.players[unit.owner].alerts.append("NukeComplete")


class Salvage(Cast):
    """Any damage calls it off."""

    abilities = ("SALVAGEEFFECT_SALVAGE",)
    units = ("Bunker", "SensorTower")
    REFUND = 0.75

    def check(self, caster: SimUnit, aim: Aim) -> Refusal:
        return Result.NotWhileOccupied if caster.passenger_count else None

    def release(self, casting: Casting) -> None:
        self.under_way[casting.caster_id.tag] = casting
        super().release(casting)

    def on_hurt(self, victim: SimUnit) -> None:
        if victim.tag in self.under_way:
            self.cancel(victim)

    def on_removed(self, unit: SimUnit, killer: SimUnit | None) -> None:
        self.on_hurt(unit)

    def strike(self, casting: Casting) -> None:
        if self.is_under_way(casting) and (structure := casting.caster):
            self.call_off(casting)
            kind = self.game.patch.units[structure.type.name]
            bank.refund(self.game.players[structure.owner], kind.minerals, kind.vespene, self.REFUND)
            self.game.roster.remove(structure)


CASTS = Mule, Scan, ArmNuke, Salvage
