"""Building, producing, mending, and what a unit regains or loses by itself."""

import math

from ...gamedata.supply import MOST_SUPPLY
from ..state.codes import NOBODY, STARTING_HEALTH, EventKind, OrderTask
from ..state.unit import Order, SimUnit
from ..state.world import World
from .basics import close_with, finish_order, gap, insert_auto_order, is_present, report
from .compiler import inline, kernel
from .damage import apply_damage, die
from .sectors import gather_near

SHIELD_DELAY_LOOPS = 160
BURNING_SHARE = 1 / 3
BURN_PER_LOOP = 3 / 16
REPAIR_PRICE = 0.25
"""Of the target's value, for all of its health."""
FAST_BUILD_FACTOR = 16
BUILD_REACH = 0.3
MEND_SCAN_LOOPS = 8
MEND_SLOP = 0.5
HEALTH_RANK = 1000.0
"""So that distance decides only between equal shares of health."""


@inline
def recover(world: World, unit: SimUnit) -> None:
    stats = unit.stats
    if unit.energy < stats.energy or stats.energy_regen < 0:
        unit.energy = min(max(unit.energy + stats.energy_regen, 0.0), stats.energy)
        if unit.energy == 0 and stats.energy_regen < 0:
            report(world, EventKind.DRAINED, unit, NOBODY)
    if unit.shields < stats.shields and world.loop >= unit.hurt_loop + SHIELD_DELAY_LOOPS:
        unit.shields = min(unit.shields + stats.shield_regen, stats.shields)
    if unit.health < stats.health and world.loop >= unit.hurt_loop + stats.health_regen_delay:
        unit.health = min(unit.health + stats.health_regen, stats.health)
    burning = stats.burns and unit.health < stats.health * BURNING_SHARE
    if burning or (stats.needs_creep and not world.creep[int(unit.y), int(unit.x)]):
        unit.health -= BURN_PER_LOOP
        if unit.health <= 0:
            die(world, unit, NOBODY)
    if stats.damage_per_loop > 0:
        apply_damage(world, unit, stats.damage_per_loop, NOBODY, False, False)


@kernel
def grow(world: World, site: SimUnit) -> None:
    """One loop of construction or of warping in."""
    stats = site.stats
    pace = FAST_BUILD_FACTOR if world.accounts[site.owner].fast_build else 1
    share = min(pace / site.build_loops, 1 - site.build_progress)
    site.build_progress += share
    site.health = min(site.health + share * (1 - STARTING_HEALTH) * stats.health, stats.health)
    site.shields = min(site.shields + share * (1 - STARTING_HEALTH) * stats.shields, stats.shields)
    if site.build_progress > 1 - 1e-9:
        site.build_progress = 1
        site.health, site.shields = min(site.health + 1e-6, stats.health), min(site.shields + 1e-6, stats.shields)
        report(world, EventKind.BUILT, site, NOBODY)


@kernel
def construct(world: World, unit: SimUnit, order: Order) -> None:
    site = world.units[order.target]
    builder = world.units[max(site.harvester, 0)]
    relieved = site.harvester != unit.slot and site.harvester != NOBODY and builder.alive and builder.order_count > 0
    relieved = relieved and builder.orders[0].task == OrderTask.CONSTRUCT and builder.orders[0].target == site.slot
    if not site.alive or site.build_progress >= 1 or relieved:
        finish_order(unit)
    elif order.started or close_with(unit, site, BUILD_REACH):
        order.started = unit.phasing = True
        site.harvester = unit.slot
        grow(world, site)


@kernel
def produce(world: World, unit: SimUnit) -> None:
    """Advance the head of the queue. An item waits until there is supply for it."""
    account = world.accounts[unit.owner]
    pace = unit.stats.work_rate * (FAST_BUILD_FACTOR if account.fast_build else 1)
    for index in range(min(unit.order_count, unit.production_lines)):
        order = unit.orders[index]
        if order.task != OrderTask.PRODUCE:
            return
        if not order.started:
            room = min(account.supply_provided, MOST_SUPPLY) - account.supply_used
            if order.supply > 0 and order.supply > room and not account.ignores_supply:
                return
            order.started = True
            account.supply_used += order.supply
        order.progress = min(order.progress + pace, order.loops)
        if order.progress == order.loops:
            report(world, EventKind.FINISHED, unit, index)


@inline
def _needs_mending(unit: SimUnit, target: SimUnit) -> bool:
    if unit.stats.mending.shields:
        return target.shields < target.stats.shields
    return target.health < target.stats.health


@kernel
def find_mend_target(world: World, unit: SimUnit, may_walk: bool) -> None:
    """Autocast: take up mending the nearest friend that needs it. A medivac takes the worst hurt first."""
    mending, account = unit.stats.mending, world.accounts[unit.owner]
    if (world.loop + unit.slot) % MEND_SCAN_LOOPS or (unit.energy < 1 if mending.rate else account.minerals < 1):
        return
    best, least, reach = NOBODY, math.inf, mending.scan_range if may_walk else mending.range
    for index in range(gather_near(world, unit.owner, unit.x, unit.y, reach + unit.stats.radius, 0)):
        other = world.units[world.found[index]]
        fits = mending.attributes == 0 or other.stats.attributes & mending.attributes != 0
        if other.stats.structure and mending.rate:
            fits = fits and mending.structures and other.stats.weapon_count > 0
        tended = mending.rate > 0 and other.mended_loop >= world.loop - 1
        if fits and not tended and other.slot != unit.slot and other.build_progress >= 1:
            rank = gap(unit, other)
            if mending.rate > 0 and not mending.shields:
                rank += HEALTH_RANK * other.health / other.stats.health
            if rank < least and _needs_mending(unit, other) and not other.stats.invulnerable:
                best, least = other.slot, rank
    if best != NOBODY:
        insert_auto_order(unit, OrderTask.MEND, mending.ability, world.units[best])


@kernel
def mend(world: World, unit: SimUnit, order: Order) -> None:
    mending, account = unit.stats.mending, world.accounts[unit.owner]
    target = world.units[order.target]
    if not is_present(world, order.target, order.target_tag) or not _needs_mending(unit, target):
        finish_order(unit)
        return
    if not close_with(unit, target, mending.range + MEND_SLOP * order.started):
        order.started = False
        if unit.stats.speed == 0 or (order.automatic and (unit.route.stuck or gap(unit, target) > unit.stats.sight)):
            finish_order(unit)
        return
    order.started = True
    stats = target.stats
    missing = stats.shields - target.shields if mending.shields else stats.health - target.health
    if mending.rate:
        points = min(mending.rate, missing, unit.energy / mending.energy_per_point)
        if target.mended_loop == world.loop or unit.energy < 0.1:
            finish_order(unit)
            return
        unit.energy = max(unit.energy - points * mending.energy_per_point, 0.0)
        target.mended_loop = world.loop
    else:
        points = min(stats.health / stats.build_loops, missing)
        price = 0.0 if account.free else REPAIR_PRICE * points / stats.health
        if price * stats.minerals > account.minerals or price * stats.vespene > account.vespene:
            finish_order(unit)
            return
        account.minerals -= price * stats.minerals
        account.vespene -= price * stats.vespene
        account.spent_minerals += price * stats.minerals
        account.spent_vespene += price * stats.vespene
    if mending.shields:
        target.shields = min(target.shields + points, stats.shields)
        account.healed_shields += points
    else:
        target.health = min(target.health + points, stats.health)
        account.healed_life += points
