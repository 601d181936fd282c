"""Move, attack, patrol, hold, stop and rally."""

import math

from ....gamedata.abilities import ABILITIES
from ...state.codes import AIR, NOBODY, OrderTask
from ...state.unit import Order, SimUnit
from .. import fog, orders, rallies
from ..commands import Aim, Refusal, Result
from .base import Action


class Move(Action):
    task = OrderTask.MOVE

    def fits(self, unit: SimUnit) -> bool:
        """A unit that a spell holds still takes orders, but one that could never move does not."""
        return not unit.garrisoned and (unit.stats.speed > 0 or unit.type.speed > 0)

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        orders.give(self.game, unit, orders.order_at(self.task, self.ability.id, aim), queue)

    def arrive(self, unit: SimUnit, order: Order) -> None:
        """A unit that walks to a transport shows a move."""
        carrier = orders.aim_of(self.game, order)
        orders.pop(self.game, unit)
        if isinstance(carrier, SimUnit) and not self.game.cargo.check(carrier, unit):
            self.game.cargo.load(carrier, unit)


class Hold(Move):
    task = OrderTask.HOLD


class Patrol(Move):
    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        assert aim is not None
        point = fog.known_position(aim, unit.owner) if isinstance(aim, SimUnit) else aim
        order = orders.order_at(OrderTask.PATROL, self.ability.id, point)
        last = unit.orders[max(unit.order_count - 1, 0)]
        order.back_x, order.back_y = (
            (last.x, last.y) if queue and unit.order_count and last.has_point else unit.position
        )
        orders.give(self.game, unit, order, queue)


class Stop(Action):
    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        if not queue:
            orders.clear(self.game, unit)
            for shooter in (unit, *self.game.cargo.aboard(unit)):
                shooter.engaged, shooter.engaged_tag, shooter.windup, shooter.second_hit_loop = NOBODY, 0, 0, 0


def check_target(unit: SimUnit, target: SimUnit) -> Refusal:
    """Whether the unit's weapons can be turned on the target."""
    stats, theirs = unit.stats, fog.known_stats(target, unit.owner)
    if target is unit:
        return Result.CantTargetCaster
    if theirs.untargetable:
        return Result.CantTargetThatUnit
    if theirs.invulnerable:
        return Result.CantTargetInvulnerableUnits
    if not stats.weapon_count:
        return Result.NotSupported
    for index in range(stats.weapon_count):
        weapon = stats.weapons[index]
        if weapon.planes & theirs.planes:
            if stats.speed > 0 or unit.type.speed > 0 or orders.is_locked(unit):
                return None
            gap = math.dist(unit.position, fog.known_position(target, unit.owner)) - stats.radius - theirs.radius
            if gap < weapon.minimum_range and weapon.minimum_range:
                return Result.TargetIsTooClose
            return Result.TargetIsOutOfRange if gap > weapon.range else None
    return Result.CantTargetAirUnits if theirs.planes == AIR else Result.CantTargetGroundUnits


class Attack(Action):
    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        if isinstance(aim, SimUnit):
            return check_target(unit, aim)
        return None if unit.stats.speed or unit.type.speed or queue or orders.is_locked(unit) else Result.MustTargetUnit

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        if isinstance(aim, SimUnit) and unit.stats.producer:
            unit.engaged, unit.engaged_tag = aim.slot, aim.tag  # A planetary fortress fires while it trains.
        orders.give(self.game, unit, orders.order_at(OrderTask.ATTACK, self.ability.id, aim), queue)


class ScanMove(Move):
    """The attack of a unit with no weapon to speak of. It follows a target that it cannot hit."""

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        follows = isinstance(aim, SimUnit) and unit.stats.weapon_count and check_target(unit, aim)
        task = OrderTask.MOVE if follows else OrderTask.ATTACK
        orders.give(self.game, unit, orders.order_at(task, self.ability.id, aim), queue)


class BunkerAttack(Action):
    def fits(self, unit: SimUnit) -> bool:
        return unit.passenger_count > 0

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        if not isinstance(aim, SimUnit):
            return Result.MustTargetUnit
        refusals = [check_target(shooter, aim) for shooter in self.game.cargo.aboard(unit)]
        return refusals[0] if all(refusals) else None

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        assert isinstance(aim, SimUnit)
        for shooter in self.game.cargo.aboard(unit):
            shooter.engaged, shooter.engaged_tag = aim.slot, aim.tag


class SetRally(Action):
    while_unfinished = while_unpowered = True

    def fits(self, unit: SimUnit) -> bool:
        return self.ability.name != "RALLY_MORPHING_UNIT" or not unit.is_ready

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        if self.ability.name == "RALLY_MORPHING_UNIT":
            move = orders.order_at(OrderTask.MOVE, ABILITIES["MOVE_MOVE"].id, aim)
            orders.give(self.game, unit, move, queue)
        else:
            workers = self.ability.generic == "RALLY_WORKERS"
            rallies.set_rally(unit, rallies.FOR_WORKERS if workers else rallies.FOR_UNITS, aim)
