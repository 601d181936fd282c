"""Whom a unit attacks when no order names a target. docs/fidelity.md has the evidence for each rule."""

from ..state.codes import NEUTRAL, NOBODY, OWNERS
from ..state.unit import SimUnit
from ..state.world import World
from .basics import gap, is_present, length, uniform
from .compiler import inline, kernel
from .sectors import gather_near

LEAST_SCAN_RANGE = 5.0
SCAN_MARGIN = 0.5
SCAN_LOOPS = 8
"""How often a unit looks for a target, or a better one. A hit or a call for help makes it look at once."""
BAFFLED_LOOPS = 96
"""For this long after a chase has led nowhere, a unit takes what is nearest: a wall, say."""
TOP_PRIORITY = 20
HELP_RADIUS = 4.0
HELP_LOOPS = 32
"""How often a unit that is being hit calls for help, and how long an attacker is remembered."""
THREAT, PRIORITY, URGENT, KEPT, IN_RANGE = 5000.0, 100.0, 60.0, 20.0, 15.0
"""What counts for a target. Each outweighs all that follow, and the last outweighs any distance."""
DISTANCE_BLUR = 0.5
"""Of two targets whose distances differ by less, a real unit does not always take the nearer."""


@inline
def weapon_for(unit: SimUnit, target: SimUnit) -> int:
    stats, planes = unit.stats, target.stats.planes
    second = 1 if (stats.weapon_count > 1) & (stats.weapons[1].planes & planes != 0) else NOBODY
    return 0 if (stats.weapon_count > 0) & (stats.weapons[0].planes & planes != 0) else second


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
    near_enough = (distance <= weapon.range + weapon.range_slop * (unit.windup > 0)) | (unit.touching == target.slot)
    return near_enough & ((weapon.minimum_range == 0) | (distance >= weapon.minimum_range))


@inline
def is_in_range(unit: SimUnit, target: SimUnit) -> bool:
    return _reaches(unit, target, gap(unit, target))


@inline
def engage(unit: SimUnit, target: SimUnit) -> None:
    if unit.engaged_tag != target.tag:
        unit.engaged, unit.engaged_tag, unit.windup, unit.second_hit_loop = target.slot, target.tag, 0, 0


@inline
def disengage(unit: SimUnit) -> None:
    unit.engaged, unit.engaged_tag, unit.windup, unit.second_hit_loop = NOBODY, 0, 0, 0


@inline
def _is_urgent(other: SimUnit, unit: SimUnit) -> bool:
    return (other.engaged == unit.slot) | other.stats.always_threatens


@inline
def _can_fight_back(other: SimUnit, unit: SimUnit) -> bool:
    return (not other.stats.worker) & (weapon_for(other, unit) != NOBODY)


@inline
def _is_best(world: World, unit: SimUnit, target: SimUnit) -> bool:
    """Whether a scan would keep this target, which is in range."""
    calm = (unit.aimed_loop < world.loop - 1) & (not world.has_threats[OWNERS - unit.owner])
    threat = _is_urgent(target, unit) | (calm & _can_fight_back(target, unit))
    return threat & (target.stats.target_priority >= TOP_PRIORITY)


@inline
def _score(world: World, unit: SimUnit, other: SimUnit, chases: bool) -> float:
    """Above 0 for any that the unit would attack."""
    if other.stats.target_priority == 0 or not can_fire_on(unit, other):
        return 0.0
    distance = gap(unit, other)
    in_range, urgent = _reaches(unit, other, distance), _is_urgent(other, unit)
    threat = urgent | _can_fight_back(other, unit)
    worth = THREAT * threat + PRIORITY * other.stats.target_priority + URGENT * urgent
    worth *= in_range | (world.loop >= unit.baffled_loop + BAFFLED_LOOPS)
    worth += in_range * (IN_RANGE + KEPT * (other.slot == unit.engaged))
    return (PRIORITY + worth - distance - DISTANCE_BLUR * uniform(world)) * (in_range | chases)


@kernel
def _scan(world: World, unit: SimUnit, chases: bool, settled: bool) -> None:
    """Engage the best of those about, the present target and, unless that is in range, a recent attacker."""
    stats = unit.stats
    reach = max(stats.weapons[0].range, stats.weapons[stats.weapon_count - 1].range)
    if chases:
        reach = max(reach + SCAN_MARGIN, LEAST_SCAN_RANGE)
    count = gather_near(world, OWNERS - unit.owner, unit.x, unit.y, reach + stats.radius, 0)
    if unit.engaged != NOBODY and reach < gap(unit, world.units[unit.engaged]) <= stats.sight + HELP_RADIUS:
        world.found[count] = unit.engaged
        count += 1
    if not settled and unit.attacker != NOBODY and world.loop <= unit.alarm_loop + HELP_LOOPS:
        attacker = world.units[unit.attacker]
        world.found[count] = unit.attacker
        count += attacker.alive and not attacker.hidden and attacker.owner == OWNERS - unit.owner
    best, highest = NOBODY, 0.0
    for index in range(count):
        score = _score(world, unit, world.units[world.found[index]], chases)
        if score > highest:
            best, highest = world.found[index], score
    if best != NOBODY:
        engage(unit, world.units[best])
    elif not settled:
        disengage(unit)


@kernel
def call_for_help(world: World, unit: SimUnit) -> None:
    """Tell the units nearby that have no target who has hit this one."""
    unit.call_loop = world.loop + HELP_LOOPS
    for index in range(gather_near(world, unit.owner, unit.x, unit.y, HELP_RADIUS, 0)):
        ally = world.units[world.found[index]]
        if ally.engaged == NOBODY and ally.slot != unit.slot:
            ally.attacker, ally.alarm_loop, ally.scan_loop = unit.attacker, world.loop, 0


@inline
def choose_target(world: World, unit: SimUnit, chases: bool) -> bool:
    """Keep `engaged` on the best enemy about. Returns whether there is one."""
    return (unit.engaged != NOBODY or world.loop >= unit.scan_loop) and _review_target(world, unit, chases)


@kernel
def _review_target(world: World, unit: SimUnit, chases: bool) -> bool:
    if unit.stats.weapon_count == 0 or unit.stats.holds_fire or unit.owner == NEUTRAL:
        return False
    in_range = False
    if unit.engaged != NOBODY:
        target = world.units[unit.engaged]
        valid = is_present(world, unit.engaged, unit.engaged_tag) and can_fire_on(unit, target)
        in_range = valid and is_in_range(unit, target)
        if (in_range and unit.windup > 0) or (valid and unit.second_hit_loop > 0):
            return True
        if not in_range and not (valid and chases):
            disengage(unit)
            unit.scan_loop = 0
        elif not in_range and unit.route.stuck and world.loop > unit.baffled_loop + 2 * SCAN_LOOPS:
            unit.baffled_loop, unit.scan_loop = world.loop, 0
    if world.loop >= unit.scan_loop:
        if not (in_range and _is_best(world, unit, world.units[unit.engaged])):
            _scan(world, unit, chases, in_range)
        unit.scan_loop = world.loop + SCAN_LOOPS - (world.loop + unit.slot) % SCAN_LOOPS
    return unit.engaged != NOBODY
