"""Closing with a target, aiming and firing."""

from ...gamedata.weapons import Splash
from ..state.codes import NOBODY
from ..state.stats import WeaponStats
from ..state.unit import SimUnit
from ..state.world import MAX_MISSILES, World
from .basics import close_with, length, turn, turned, uniform
from .compiler import copy, inline, kernel
from .damage import die, resolve_shot, sweep
from .targeting import is_in_range, weapon_for

LEAST_DELAY, DELAY_SPREAD = -1.0, 3.0
"""A shot adds a uniform -1 to +2 loops to the cooldown, unless its weapon is `steady`."""


@inline
def cool_down(unit: SimUnit) -> None:
    """The part of a loop by which the cooldown passes 0 counts toward the next."""
    if unit.cooldown > 0:
        unit.cooldown_credit = 1 - unit.cooldown
        unit.cooldown = max(unit.cooldown - 1, 0.0)


@inline
def _aim(unit: SimUnit, target: SimUnit, weapon: WeaponStats) -> bool:
    """Turn the turret, or else the unit. Returns whether the target is now within the weapon's arc."""
    x, y = target.x - unit.x, target.y - unit.y
    distance = length(x, y)
    if distance < 1e-9:
        return True
    x, y = x / distance, y / distance
    if unit.stats.turret:
        unit.turret_x, unit.turret_y = turned(unit.turret_x, unit.turret_y, x, y, weapon.turret_cosine)
        return unit.turret_x * x + unit.turret_y * y >= weapon.arc_cosine
    turn(unit, x, y)
    return unit.heading_x * x + unit.heading_y * y >= weapon.arc_cosine


@kernel
def _shoot(world: World, unit: SimUnit, target: SimUnit, weapon: WeaponStats) -> None:
    shot = world.missiles[world.missile_count]
    shot.source, shot.source_tag, shot.owner = unit.slot, unit.tag, unit.owner
    shot.target, shot.target_tag = target.slot, target.tag
    shot.x, shot.y, shot.aim_x, shot.aim_y = unit.x, unit.y, target.x, target.y
    shot.due_loop = 0
    copy(shot.weapon, weapon)
    if weapon.second_hit_loops:
        shot.weapon.attacks //= 2
    if weapon.splash == Splash.SWEEP:
        sweep(world, shot)
    elif weapon.missile_speed > 0 and world.missile_count < MAX_MISSILES - 1:
        world.missile_count += 1
    else:
        resolve_shot(world, shot)
    if weapon.suicide and unit.alive:
        die(world, unit, NOBODY)


@kernel
def fight(world: World, unit: SimUnit) -> None:
    """Fire on the `engaged` unit, or close with it."""
    target = world.units[unit.engaged]
    weapon = unit.stats.weapons[weapon_for(unit, target)]
    target.aimed_loop = world.loop
    if 0 < unit.second_hit_loop <= world.loop:
        unit.second_hit_loop = 0
        _shoot(world, unit, target, weapon)
    if not is_in_range(unit, target):
        unit.windup = 0
        if not unit.route.wanted:
            unit.anchored |= world.loop < unit.backswing_loop
            if not unit.anchored:
                close_with(unit, target, weapon.range)
                unit.route.stop_distance -= unit.stats.speed  # Its last step into range is a whole one.
        return
    unit.anchored |= not unit.route.wanted
    unit.route.stuck = False
    unit.route.stalled_loops = 0
    if not (_aim(unit, target, weapon) or unit.windup) or unit.cooldown > 0:
        return
    if unit.windup < weapon.windup_loops:
        unit.windup += 1
        return
    unit.windup = 0
    unit.fired_loop = world.loop
    delay = 0.0 if weapon.steady else LEAST_DELAY + DELAY_SPREAD * uniform(world)
    unit.cooldown = max(weapon.cooldown_loops - weapon.windup_loops + delay - max(unit.cooldown_credit, 0.0), 0.01)
    unit.backswing_loop = world.loop + weapon.second_hit_loops + weapon.backswing_loops
    unit.second_hit_loop = world.loop + weapon.second_hit_loops if weapon.second_hit_loops else 0
    _shoot(world, unit, target, weapon)
