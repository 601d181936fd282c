"""Units come, change and go here."""

import ctypes
import heapq
import math

from ...gamedata.units import UnitType
from ..state.codes import (
    GENERATION_BITS,
    MAX_UNITS,
    NEUTRAL,
    NOBODY,
    OWNERS,
    SNAPSHOT_TAG_STEP,
    STARTING_HEALTH,
    UNIT_TAG,
    OrderTask,
)
from ..state.unit import Point, SimUnit
from . import orders
from .commands import Aim
from .core import GameCore
from .ground import GroundMap
from .hooks import UnitHooks
from .own_abilities import adapt
from .unit_stats import stats_of

LONG_AGO = -10_000
FACING = 1.5 * math.pi
BUNKER_RANGE = 1
FORGET_CHECK_LOOPS = 1024
UNIT_BYTES = ctypes.sizeof(SimUnit)

BLANK = SimUnit(alive=True, build_progress=1, facing=FACING, heading_y=-1, turret_y=-1, production_lines=1, post_x=-1)
BLANK.engaged = BLANK.attacker = BLANK.touching = BLANK.harvester = BLANK.resource = NOBODY
BLANK.addon = BLANK.partner = BLANK.container = NOBODY
BLANK.hurt_loop = BLANK.fired_loop = BLANK.moved_loop = BLANK.baffled_loop = BLANK.mended_loop = LONG_AGO
BLANK.alarm_loop = BLANK.route.blocked_loop = LONG_AGO
BLANK.townhalls = (NOBODY,) * OWNERS  # type: ignore[assignment]


class UnitRoster:
    def __init__(self, game: GameCore, ground: GroundMap, hooks: UnitHooks) -> None:
        self.game = game
        self.ground = ground
        self.world = game.world
        self.slots, self.by_tag = game.slots, game.by_tag
        self._hooks = hooks
        self._free: list[int] = []
        self._dead: list[SimUnit] = []
        """Dead, but their slots are not free yet: an event, a missile or a snapshot may still name them."""

    def spawn(
        self,
        kind: UnitType,
        owner: int,
        point: Point,
        *,
        life_loops: float = 0,
        hallucination: bool = False,
        build_loops: float = 0,
        blocks: tuple[tuple[int, int], ...] | None = None,
    ) -> SimUnit | None:
        """A new unit, or None if the table is full. One that walks goes to the nearest free place.

        With `build_loops` it is unfinished, and grows by itself. `blocks` is for the map's own neutrals.
        """
        game, kind = self.game, self.game.patch.units[kind.name]
        unit = self._allocate()
        if unit is None:
            return None
        unit.owner, unit.type_id, unit.hallucination, unit.born_loop = owner, kind.id, hallucination, game.loop
        unit.seen[owner] = unit.exposed[owner] = True
        if build_loops:
            unit.build_progress, unit.build_loops, unit.self_building = 0, build_loops, True
        self.by_tag[unit.tag] = unit
        self.refresh(unit)
        stats = unit.stats
        structure = stats.structure
        share = STARTING_HEALTH if build_loops else 1
        unit.health, unit.shields, unit.energy = stats.health * share, stats.shields * share, kind.start_energy
        unit.autocast = stats.mending.rate > 0
        if blocks is None:
            self.teleport(unit, point)
        else:
            unit.x, unit.y = point
        if structure or kind.footprint:
            self.ground.occupy(unit, blocks)
            for snapshot in unit.snapshots[:]:
                snapshot.tag = unit.tag + SNAPSHOT_TAG_STEP
        self._hooks.count_in(unit, is_new=True)
        if blocks is None and structure:
            self.ground.evict(unit.position, stats.radius + 2)
        if life_loops:
            self.limit_life(unit, life_loops)
        self._hooks.on_created(unit)
        return unit

    def limit_life(self, unit: SimUnit, loops: float) -> None:
        tag = unit.tag
        unit.expires_loop = self.game.loop + round(loops)
        self.game.after(loops, self._expire, tag)

    def finish(self, unit: SimUnit) -> None:
        """Its construction or warp-in has ended."""
        unit.build_progress, unit.self_building = 1, False
        self.refresh(unit)
        self._hooks.on_finished(unit)

    def refresh(self, unit: SimUnit) -> None:
        """Work its stats out again, from its type, its owner's upgrades, its circumstances and its buffs."""
        stats, kind = unit.stats, unit.type
        player = self.game.players.get(unit.owner)
        upgrades = tuple(player.upgrades) if player else ()
        supply, provided, health, shields = stats.supply, stats.supply_provided, stats.health, stats.shields
        unit.stats = stats_of(kind.name, upgrades, unit.build_progress >= 1, self.game.patch)
        if unit.hallucination or (unit.container != NOBODY and not self.slots[unit.container].is_ready):
            stats.supply = stats.minerals = stats.vespene = stats.detection = 0
            stats.weapons[0].attacks = stats.weapons[1].attacks = 0
        if unit.garrisoned:
            stats.radius, stats.speed, stats.turret = self.slots[unit.container].stats.radius, 0, True
            stats.weapons[0].range += BUNKER_RANGE
        self._hooks.adjust(unit)
        if health and health != stats.health:
            unit.health = min(unit.health * stats.health / health, stats.health)
        if shields != stats.shields:
            unit.shields = min(unit.shields * stats.shields / shields, stats.shields) if shields else stats.shields
        if (stats.supply != supply or stats.supply_provided != provided) and unit.tag in self.by_tag:
            account = self.world.accounts[unit.owner]
            account.supply_used += stats.supply - supply
            account.supply_provided += stats.supply_provided - provided

    def transform(self, unit: SimUnit, kind: UnitType, aim: Aim = None) -> None:
        """Change its type in place. It keeps its tag, its share of health and the orders that still make sense."""
        game, former, kind = self.game, unit.type, self.game.patch.units[kind.name]
        self._hooks.count_out(unit, for_good=False)
        reshaped = (former.footprint, "walkable" in former.traits) != (kind.footprint, "walkable" in kind.traits)
        if reshaped:
            self.ground.vacate(unit)
        unit.type_id = kind.id
        self.refresh(unit)
        unit.energy = min(unit.energy, kind.energy) if former.energy else kind.start_energy
        if reshaped:
            self.ground.occupy(unit)
        self.ground.evict(unit.position, kind.radius + 2 if reshaped else 0)
        for index in range(unit.order_count - 1, -1, -1):
            order = unit.orders[index]
            if not order.locked and order.task != OrderTask.PRODUCE and not adapt(unit, order):
                orders.drop(game, unit, index)
        self._hooks.count_in(unit, is_new=False)
        self._hooks.on_transformed(unit, aim)

    def teleport(self, unit: SimUnit, point: Point) -> None:
        stats, ground = unit.stats, self.ground
        if stats.flying or (stats.speed == 0 and (unit.type.footprint or stats.remembered or unit.owner == NEUTRAL)):
            unit.x, unit.y = ground.clamp(point)
        else:
            unit.x = unit.y = -100  # Out of its own way.
            unit.x, unit.y = ground.free_spot(point, stats.radius * stats.solid, stats.mobility)
        unit.route.expires_loop = unit.windup = 0

    def change_owner(self, unit: SimUnit, owner: int) -> None:
        self._drop_orders(unit)
        self._hooks.count_out(unit, for_good=False)
        self._count_supply(unit, -1)
        unit.owner = owner
        unit.seen[owner] = unit.exposed[owner] = self.world.vision_stale = self.world.sectors_stale = True
        unit.engaged, unit.engaged_tag, unit.snapshots[owner].present = NOBODY, 0, False
        self._count_supply(unit, 1)
        self.refresh(unit)
        self._hooks.count_in(unit, is_new=False)

    def hurt(
        self, unit: SimUnit, amount: float, source: SimUnit | None = None, *, armor: bool = False, ranged: bool = False
    ) -> None:
        """If it dies of this it is no longer `alive` at once, and is taken out before the next loop."""
        self.game.kernels.hurt(unit.slot, amount, source.slot if source else NOBODY, armor, ranged)

    def kill(self, unit: SimUnit, killer: SimUnit | None = None) -> None:
        if unit.alive:
            self.game.kernels.slay(unit.slot, killer.slot if killer else NOBODY)

    def remove(self, unit: SimUnit) -> None:
        """It goes, and is reported dead, but nobody has lost or killed anything."""
        if unit.alive:
            unit.alive = False
            self.take_out(unit, None, died=False)

    def take_out(self, unit: SimUnit, killer: SimUnit | None, died: bool = True) -> None:
        """Finish with a unit that is no longer `alive`."""
        game = self.game
        del self.by_tag[unit.tag]
        if unit.order_count:
            self._drop_orders(unit)
        self._count_supply(unit, -1)
        self._hooks.count_out(unit, for_good=True)
        for player in game.players.values():
            if unit.seen[player.id]:
                player.deaths.append(unit.tag)
                unit.snapshots[player.id].present = False
            unit.seen[player.id] = unit.exposed[player.id] = False
        game.cooldowns.forget(unit)
        if unit.stats.structure or unit.type.footprint:
            self.ground.vacate(unit)
        self._hooks.on_removed(unit, killer, died)
        if unit.slot >= self.world.first_active:
            self._dead.append(unit)

    def release_slots(self) -> None:
        """Called between loops, when no event is waiting."""
        if not self._dead:
            return
        for unit in self._dead:
            if unit.stats.structure:
                self._release_when_forgotten(unit)
            else:
                heapq.heappush(self._free, unit.slot)
        self._dead.clear()

    def remembered_as(self, tag: int) -> SimUnit | None:
        """The unit, living or not, of which some player has a snapshot with this tag."""
        slot = tag % UNIT_TAG >> GENERATION_BITS
        snapshots = self.slots[slot].snapshots[:] if slot < len(self.slots) else ()
        return self.slots[slot] if any(snapshot.present and snapshot.tag == tag for snapshot in snapshots) else None

    def _release_when_forgotten(self, unit: SimUnit) -> None:
        if any(snapshot.present for snapshot in unit.snapshots[:]):
            self.game.after(FORGET_CHECK_LOOPS, self._check_again, unit)
        else:
            heapq.heappush(self._free, unit.slot)

    def _check_again(self, unit: SimUnit) -> None:
        self._dead.append(unit)

    def _allocate(self) -> SimUnit | None:
        if self._free:
            slot = heapq.heappop(self._free)
        elif len(self.slots) < MAX_UNITS:
            slot = len(self.slots)
            self.slots.append(self.world.units[slot])
            self.world.slot_count = slot + 1
        else:
            return None
        self.world.sectors_stale = True
        unit = self.slots[slot]
        generation = (unit.tag + 1) % (1 << GENERATION_BITS)
        ctypes.memmove(ctypes.addressof(unit), ctypes.addressof(BLANK), UNIT_BYTES)
        unit.slot, unit.tag = slot, UNIT_TAG + (slot << GENERATION_BITS) + generation
        return unit

    def _count_supply(self, unit: SimUnit, sign: int) -> None:
        account, stats = self.world.accounts[unit.owner], unit.stats
        account.supply_used += sign * stats.supply
        account.supply_provided += sign * stats.supply_provided

    def _drop_orders(self, unit: SimUnit) -> None:
        """What was only queued is refunded. An egg or a cocoon takes its price with it."""
        for index in range(unit.order_count - 1, -1, -1):
            orders.drop(self.game, unit, index, refund=not unit.orders[index].locked)

    def _expire(self, tag: int) -> None:
        unit = self.game.find(tag)
        if unit and 0 < unit.expires_loop <= self.game.loop:
            if unit.stats.worker and not unit.hallucination and unit.owner in self.game.players:
                self.game.players[unit.owner].alerts.append("MULEExpired")
            self.remove(unit)
