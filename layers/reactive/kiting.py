"""Where a unit steps while its weapon reloads."""

from ..geometry import Point, towards
from ..settings.combat import MicroSettings
from ..unit import Unit
from .contact import Fighter
from .scene import Scene

LEAST_GAP = 1.5
"""No unit advances closer than this."""


def reloading_step(fighter: Fighter, scene: Scene) -> Point | None:
    """Back from shorter weapons and when hurt, apart against splash, and forward against longer weapons."""
    unit, battle, closest, row = fighter.unit, fighter.battle, fighter.closest, fighter.row
    assert battle is not None and closest is not None
    settings, chaser_gap = battle.settings, battle.chaser_gaps[row]
    reach = unit.range_against(closest) + scene.view.range_bonuses.get(unit.kind.name, 0)
    split, is_outranged = battle.split_directions[row], battle.outranged_shares[row] > settings.outranged_share
    is_chased = chaser_gap < settings.kite_margin and fighter.closest_gap < reach
    if not is_outranged and (is_chased or (fighter.exposure > -1 and is_hurt(fighter, settings))):
        return step(scene, unit, _direction(battle.escapes[row]) + _direction(split) * min(abs(split), 0.7))
    if abs(split) > settings.split_above and fighter.target:
        return step(scene, unit, _direction(split) + 0.5 * _direction(closest.pos - unit.pos) * is_outranged)
    has_room = chaser_gap > 6 and fighter.closest_gap > max(reach - settings.advance_depth, LEAST_GAP)
    if is_outranged and has_room and not unit.kind.is_flying and battle.odds > settings.advance_odds:
        return towards(unit.pos, closest.pos, 1.5)
    return None


def is_hurt(fighter: Fighter, settings: MicroSettings) -> bool:
    """Badly, and worse than its friends, who can take the fire for it. A zergling is not worth saving."""
    if fighter.unit.kind.type.supply < 1 or (share := fighter.unit.life_share) >= settings.hurt_below:
        return False
    return share < fighter.group.life_share - settings.hurt_margin


def escape(fighter: Fighter, scene: Scene) -> Point:
    """A step away from the enemies that can hit the unit."""
    return step(scene, fighter.unit, fighter.battle.escapes[fighter.row] if fighter.battle else 0)


def step(scene: Scene, unit: Unit, way: Point) -> Point:
    """A step that way, turning aside at a cliff or the map's edge, or else a step toward home."""
    terrain, stride = scene.view.terrain, scene.settings.micro.step_cells * _direction(way)
    is_open = terrain.can_fly if unit.kind.is_flying else terrain.can_walk
    for turn in (1, 0.7 + 0.7j, 0.7 - 0.7j, 1j, -1j) if stride else ():
        if is_open(unit.pos + stride * turn) and is_open(unit.pos + stride * turn / 2):
            return unit.pos + stride * turn
    return terrain.to_home.ahead(unit.pos, 4)


def _direction(way: Point) -> Point:
    return way / abs(way) if way else 0j
