"""What the orbital command, the ghost academy, the bunker and the sensor tower cast."""

import math
from typing import cast

from ..engine import orders, treasury
from ..engine.actions import training
from ..engine.commands import Aim, Refusal, Result
from ..state.codes import Task
from ..state.unit import Unit
from .cast import Cast, Casting
from .geometry import toward
from .terran import Nuke


class Mule(Cast):
    abilities = ("CALLDOWNMULE_CALLDOWNMULE",)
    LANDING_DISTANCE = 1.0
    """From the mineral field, on the side of the nearest town hall."""

    def check(self, caster: Unit, aim: Aim) -> Refusal:
        if isinstance(aim, Unit):
            if "minerals" not in aim.type.traits:
                return Result.MustTargetResources
            return None if aim.seen[caster.owner] else Result.MustTargetVisibleUnit
        if aim is None or not self.game.ground.is_visible(caster.owner, aim):
            return Result.MustTargetVisibleLocation
        return None if self.game.ground.is_walkable(aim) else Result.MustTargetWalkableLocation

    def strike(self, casting: Casting) -> None:
        point, field = casting.point, casting.target
        halls = [unit.position for unit in self.game.players[casting.side.owner].units.values() if unit.stats.townhall]
        if field and halls:
            point = toward(point, min(halls, key=lambda hall: math.dist(hall, casting.point)), self.LANDING_DISTANCE)
        if (mule := self.summon(casting, point)) and field:
            self.game.dispatch.order(mule, "HARVEST_GATHER_MULE", field)


class Scan(Cast):
    abilities = ("SCANNERSWEEP_SCAN",)

    def strike(self, casting: Casting) -> None:
        self.game.ground.reveal(casting.side.owner, casting.point, self.spell.radius, self.spell.loops, detects=True)


class ArmNuke(Cast):
    """An item of the academy's queue. Each academy holds one nuke."""

    abilities = ("BUILD_NUKE",)

    @property
    def _silos(self) -> dict[int, int]:
        return cast(Nuke, self.book.cast_of(Nuke.abilities[0])).silos

    def offers(self, caster: Unit) -> bool:
        arming = any(order.ability == self.ability.id for order in orders.listed(caster))
        return not arming and caster.tag not in self._silos

    def cast(self, caster: Unit, aim: Aim) -> None:
        order = orders.order_at(Task.PRODUCE, self.ability.id, None)
        order.loops = self.spell.delay_loops
        player = self.game.players[caster.owner]
        order.minerals, order.vespene = treasury.pay(player, self.spell.minerals, self.spell.vespene)
        training.enqueue(self.game, caster, order)

    def on_produced(self, unit: Unit) -> None:
        self._silos[unit.tag] = unit.owner
        self.game.players[unit.owner].alerts.append("NukeComplete")


class Salvage(Cast):
    """Any damage calls it off."""

    abilities = ("SALVAGEEFFECT_SALVAGE",)
    units = ("Bunker", "SensorTower")
    REFUND = 0.75

    def check(self, caster: Unit, aim: Aim) -> Refusal:
        return Result.NotWhileOccupied if caster.passenger_count else None

    def release(self, casting: Casting) -> None:
        self.under_way[casting.side.tag] = casting
        super().release(casting)

    def on_hurt(self, victim: Unit) -> None:
        if victim.tag in self.under_way:
            self.cancel(victim)

    def on_removed(self, unit: Unit, killer: Unit | None) -> None:
        self.on_hurt(unit)

    def strike(self, casting: Casting) -> None:
        if self.is_under_way(casting) and (structure := casting.caster):
            self.call_off(casting)
            kind = structure.type
            treasury.refund(self.game.players[structure.owner], kind.minerals, kind.vespene, self.REFUND)
            self.game.roster.remove(structure)


CASTS = Mule, Scan, ArmNuke, Salvage
