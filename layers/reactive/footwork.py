"""Where a unit steps while its weapon reloads."""

from ..geometry import Point, towards
from ..unit import Unit
from .contact import Fighter
from .scene import Scene

STEP = 2.5
KITE_MARGIN = 3
"""A unit backs away from a shorter weapon once it is this near to being in its range."""

SHELLED_SHARE = 0.6
"""With more of the enemy's fire coming from longer weapons, backing away only gives them time."""

HURT_BELOW = 0.35
HURT_SUPPLY = 1
CROWDED = 0.6
PRESS_ODDS = 0.45
PRESS_DEPTH = 2.5
LEAST_PRESS_GAP = 1.5


def reloading_step(fighter: Fighter, scene: Scene) -> Point | None:
    """Back from shorter weapons and when hurt, apart against splash, and forward against longer weapons."""
    unit, field, party, prey = fighter.unit, fighter.field, fighter.party, fighter.prey
    assert field is not None and prey is not None
    reach = unit.range_against(prey) + scene.view.range_bonuses.get(unit.kind.name, 0)
    elbow, is_shelled = field.elbows[fighter.row], field.shelled_shares[fighter.row] > SHELLED_SHARE
    is_chased = field.chaser_gaps[fighter.row] < KITE_MARGIN and fighter.prey_gap < reach and not is_shelled
    if is_chased or (is_hurt(fighter) and fighter.exposure > -1 and not is_shelled):
        return step(scene, unit, _unit(field.escapes[fighter.row]) + _unit(elbow) * min(abs(elbow), 0.7))
    if abs(elbow) > CROWDED and fighter.target:
        return step(scene, unit, _unit(elbow) + 0.5 * _unit(prey.pos - unit.pos) * is_shelled)
    has_room = fighter.prey_gap > max(reach - PRESS_DEPTH, LEAST_PRESS_GAP) and field.chaser_gaps[fighter.row] > 6
    if has_room and is_shelled and not unit.kind.is_flying and party.odds > PRESS_ODDS:
        return towards(unit.pos, prey.pos, 1.5)
    return None


def is_hurt(fighter: Fighter) -> bool:
    """Badly, and worse than its friends, who can take the fire for it."""
    unit = fighter.unit
    share = unit.life_share
    return share < HURT_BELOW and unit.kind.type.supply >= HURT_SUPPLY and share < fighter.party.life_share - 0.15


def escape(fighter: Fighter, scene: Scene) -> Point:
    """A step away from the enemies that can hit the unit."""
    return step(scene, fighter.unit, fighter.field.escapes[fighter.row] if fighter.field else 0)


def step(scene: Scene, unit: Unit, direction: Point) -> Point:
    """A step that way, turning aside at a cliff or the map's edge, or else a step toward home."""
    terrain, stride = scene.view.terrain, STEP * _unit(direction)
    is_open = terrain.can_fly if unit.kind.is_flying else terrain.can_walk
    for turn in (1, 0.7 + 0.7j, 0.7 - 0.7j, 1j, -1j) if stride else ():
        if is_open(unit.pos + stride * turn) and is_open(unit.pos + stride * turn / 2):
            return unit.pos + stride * turn
    return terrain.to_home.ahead(unit.pos, 4)


def _unit(direction: Point) -> Point:
    return direction / abs(direction) if direction else 0j
