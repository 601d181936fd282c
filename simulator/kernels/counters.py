"""Counts that only observations need, worked out once a step."""

import math

from ...gamedata.clock import LOOPS_PER_SECOND
from ..state.codes import NOBODY, OWNERS, Category, OrderTask, Resource
from ..state.unit import SimUnit
from ..state.world import INCOME_SAMPLE_LOOPS, INCOME_SAMPLES, World
from .compiler import inline, kernel

CATEGORIES = len(Category)
UPGRADE = int(Category.UPGRADE)
PER_MINUTE = 60 * LOOPS_PER_SECOND / (INCOME_SAMPLE_LOOPS * (INCOME_SAMPLES - 1))


@kernel
def sample_income(world: World) -> None:
    newest = world.loop // INCOME_SAMPLE_LOOPS % INCOME_SAMPLES
    oldest = (newest + 1) % INCOME_SAMPLES
    for owner in range(OWNERS):
        account = world.accounts[owner]
        account.past_minerals[newest] = account.collected_minerals
        account.past_vespene[newest] = account.collected_vespene
        account.collection_rate_minerals = (account.collected_minerals - account.past_minerals[oldest]) * PER_MINUTE
        account.collection_rate_vespene = (account.collected_vespene - account.past_vespene[oldest]) * PER_MINUTE


@inline
def _count_harvester(world: World, unit: SimUnit) -> None:
    order = unit.orders[0]
    if unit.stats.load or (order.task != OrderTask.GATHER and order.task != OrderTask.RETURN):
        return
    slot = order.target if order.task == OrderTask.GATHER else unit.resource
    if slot != NOBODY and world.units[slot].stats.holds == Resource.MINERALS:
        slot = world.units[slot].townhalls[unit.owner]
    if slot != NOBODY:
        world.units[slot].assigned_harvesters += 1


@kernel
def tally(world: World) -> None:
    for owner in range(OWNERS):
        account = world.accounts[owner]
        account.worker_supply = account.army_supply = 0
        account.army_count = account.idle_worker_count = 0
        for category in range(CATEGORIES):
            account.food_used[category] = account.used_minerals[category] = account.used_vespene[category] = 0
        account.used_minerals[UPGRADE] = account.upgrade_minerals
        account.used_vespene[UPGRADE] = account.upgrade_vespene
    for slot in range(world.first_active, world.slot_count):
        world.units[slot].assigned_harvesters = 0
    for slot in range(world.first_active, world.slot_count):
        unit = world.units[slot]
        if not unit.alive:
            continue
        stats, account = unit.stats, world.accounts[unit.owner]
        if unit.moved_loop >= world.tallied_loop or unit.engaged != NOBODY:
            unit.facing = math.atan2(-unit.heading_y, -unit.heading_x) + math.pi
        account.food_used[stats.category] += stats.supply
        account.used_minerals[stats.category] += stats.minerals
        account.used_vespene[stats.category] += stats.vespene
        if stats.category == Category.ECONOMY:
            account.worker_supply += stats.supply
        elif stats.supply > 0:
            account.army_supply += stats.supply
            account.army_count += 1
        if stats.worker and unit.order_count:
            _count_harvester(world, unit)
        elif stats.worker and stats.supply > 0 and not unit.hidden:
            account.idle_worker_count += 1
    world.tallied_loop = world.loop
