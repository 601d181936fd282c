"""Choosing a target, closing with it and firing."""

from ..state.codes import NEUTRAL, NOBODY, OWNERS
from ..state.unit import SimUnit
from ..state.world import MAX_MISSILES, World
from .basics import close_with, gap, is_present, length, turn, uniform
from .compiler import copy, inline, kernel
from .damage import die, resolve_shot
from .sectors import gather_near

LEAST_SCAN_RANGE = 5.0
SCAN_MARGIN = 0.5
SCAN_LOOPS = 6
RESCAN_LOOPS = 12
"""For a unit that has a target but might find a better one."""
RANGE_SLOP = 1.0
"""How far a target may leave the range once the shot has begun."""
BAFFLED_LOOPS = 96
"""For this long after a chase has led nowhere, a unit takes what is nearest: a wall, say."""
TOP_PRIORITY = 20
HELP_RADIUS = 4.0
LEAST_DELAY, DELAY_SPREAD = -1.0, 3.0
"""Every shot adds a uniform -1 to +2 loops to the cooldown."""


@inline
def weapon_for(unit: SimUnit, target: SimUnit) -> int:
    stats, planes = unit.stats, target.stats.planes
    second = 1 if (stats.weapon_count > 1) & (stats.weapons[1].planes & planes != 0) else NOBODY
    return 0 if (stats.weapon_count > 0) & (stats.weapons[0].planes & planes != 0) else second


@inline
def _is_threat(other: SimUnit, unit: SimUnit) -> bool:
    return (not other.stats.worker) & (weapon_for(other, unit) != NOBODY)


@inline
def can_fire_on(unit: SimUnit, target: SimUnit) -> bool:
    """Whether it could, were it in range."""
    stats = unit.stats
    if target.exposed[unit.owner] == 0 or target.stats.invulnerable or weapon_for(unit, target) == NOBODY:
        return False
    reach = stats.zone_radius + target.stats.radius
    return stats.zone_radius == 0 or length(target.x - stats.zone_x, target.y - stats.zone_y) <= reach


@inline
def _reaches(unit: SimUnit, target: SimUnit, distance: float) -> bool:
    weapon = unit.stats.weapons[weapon_for(unit, target)]
    near_enough = (distance <= weapon.range + RANGE_SLOP * (unit.windup > 0)) | (unit.touching == target.slot)
    return near_enough & ((weapon.minimum_range == 0) | (distance >= weapon.minimum_range))


@inline
def is_in_range(unit: SimUnit, target: SimUnit) -> bool:
    return _reaches(unit, target, gap(unit, target))


@kernel
def _scan(world: World, unit: SimUnit, chases: bool) -> int:
    """The best target: by priority, then one in range, then one that can fire back, then the nearest."""
    stats = unit.stats
    reach = max(stats.weapons[0].range, stats.weapons[stats.weapon_count - 1].range)
    if chases:
        reach = max(reach + SCAN_MARGIN, LEAST_SCAN_RANGE)
    baffled = world.loop < unit.baffled_loop + BAFFLED_LOOPS
    best, highest = NOBODY, -1e9
    for index in range(gather_near(world, OWNERS - unit.owner, unit.x, unit.y, reach + stats.radius, 0)):
        other = world.units[world.found[index]]
        if other.stats.target_priority == 0 or not can_fire_on(unit, other):
            continue
        distance = gap(unit, other)
        in_range = _reaches(unit, other, distance)
        worth = 100.0 * other.stats.target_priority + 30.0 * _is_threat(other, unit)
        score = 60.0 * in_range - distance + 2.0 * (other.slot == unit.engaged) + worth * (in_range | (not baffled))
        if (score > highest) & (in_range | chases):
            best, highest = other.slot, score
    return best


@inline
def engage(unit: SimUnit, target: SimUnit) -> None:
    if unit.engaged_tag != target.tag:
        unit.engaged, unit.engaged_tag, unit.windup = target.slot, target.tag, 0


@inline
def disengage(unit: SimUnit) -> None:
    unit.engaged, unit.engaged_tag, unit.windup = NOBODY, 0, 0


@kernel
def _answer_attack(world: World, unit: SimUnit) -> None:
    """Go for an attacker that is beyond the unit's own search, and call the idle units nearby."""
    attacker = world.units[unit.attacker]
    if not attacker.alive or attacker.hidden or attacker.owner == unit.owner or not can_fire_on(unit, attacker):
        return
    engage(unit, attacker)
    if unit.hurt_loop >= world.loop - SCAN_LOOPS:
        for index in range(gather_near(world, unit.owner, unit.x, unit.y, HELP_RADIUS, 0)):
            ally = world.units[world.found[index]]
            if ally.order_count == 0 and ally.attacker == NOBODY:
                ally.attacker = unit.attacker


@inline
def choose_target(world: World, unit: SimUnit, chases: bool) -> bool:
    """Keep `engaged` on the best enemy about. Returns whether there is one."""
    return (unit.engaged != NOBODY or world.loop >= unit.scan_loop) and _review_target(world, unit, chases)


@kernel
def _review_target(world: World, unit: SimUnit, chases: bool) -> bool:
    if unit.stats.weapon_count == 0 or unit.stats.holds_fire or unit.owner == NEUTRAL:
        return False
    if unit.engaged != NOBODY:
        target = world.units[unit.engaged]
        valid = is_present(world, unit.engaged, unit.engaged_tag) and can_fire_on(unit, target)
        in_range = valid and is_in_range(unit, target)
        if in_range and (unit.windup or (target.stats.target_priority >= TOP_PRIORITY and _is_threat(target, unit))):
            return True
        if not in_range and not (valid and chases):
            disengage(unit)
            unit.scan_loop = 0
        elif not in_range and unit.route.stuck and world.loop > unit.baffled_loop + RESCAN_LOOPS:
            unit.baffled_loop, unit.scan_loop = world.loop, 0
    if world.loop >= unit.scan_loop:
        best = _scan(world, unit, chases)
        if best != NOBODY:
            engage(unit, world.units[best])
        elif unit.engaged != NOBODY:
            if gap(unit, world.units[unit.engaged]) > unit.stats.sight + HELP_RADIUS:
                disengage(unit)
        elif chases and unit.attacker != NOBODY:
            _answer_attack(world, unit)
        unit.attacker = NOBODY
        settled = unit.engaged != NOBODY and is_in_range(unit, world.units[unit.engaged])
        period = RESCAN_LOOPS if settled else SCAN_LOOPS
        unit.scan_loop = (world.loop // period + 1) * period  # All at once, which a processor predicts well.
    return unit.engaged != NOBODY


@kernel
def fight(world: World, unit: SimUnit) -> None:
    """Fire on the `engaged` unit, or close with it."""
    target = world.units[unit.engaged]
    weapon = unit.stats.weapons[weapon_for(unit, target)]
    if not is_in_range(unit, target):
        unit.windup = 0
        if not unit.route.wanted:
            close_with(unit, target, weapon.range)
        return
    unit.anchored |= not unit.route.wanted
    unit.route.stuck = False
    unit.route.stalled_loops = 0
    x, y = target.x - unit.x, target.y - unit.y
    distance = length(x, y)
    facing = unit.stats.turret or distance < 1e-9 or turn(unit, x / distance, y / distance)
    if unit.cooldown > 0 or not facing:
        return
    if unit.windup < weapon.windup_loops:
        unit.windup += 1
        return
    unit.windup = 0
    unit.fired_loop = world.loop
    unit.cooldown = max(weapon.cooldown_loops - weapon.windup_loops + LEAST_DELAY + DELAY_SPREAD * uniform(world), 1.0)
    shot = world.missiles[world.missile_count]
    shot.source, shot.source_tag, shot.owner = unit.slot, unit.tag, unit.owner
    shot.target, shot.target_tag = target.slot, target.tag
    shot.x, shot.y, shot.aim_x, shot.aim_y = unit.x, unit.y, target.x, target.y
    copy(shot.weapon, weapon)
    if weapon.missile_speed > 0 and world.missile_count < MAX_MISSILES - 1:
        world.missile_count += 1
    else:
        resolve_shot(world, shot)
    if weapon.suicide and unit.alive:
        die(world, unit, NOBODY)
