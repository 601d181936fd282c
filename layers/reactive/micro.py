"""How any unit moves and fights. A behaviour says whether it has dealt with the unit for this step."""

from collections.abc import Callable

from layers.fight import can_kite
from layers.geometry import Point, nearest, towards, within
from layers.goals import Mode
from layers.reactive.contact import Fighter
from layers.reactive.scene import Scene
from layers.unit import Unit

Behaviour = Callable[[Fighter, Scene], bool]

CHASE = {Mode.FIGHT: 6, Mode.SEARCH: 6, Mode.HOLD: 2.5}
"""How far beyond its range a unit goes after an enemy."""

HOLD_RADIUS = 11
"""A unit that holds a place chases nothing once it is this much farther from it than its squad is wide."""

STEP = 2.5
CANNOT_AIM = {"LurkerMP", "Disruptor", "Oracle"}
"""The game refuses them an attack on a unit, as they are."""


def dodge(fighter: Fighter, scene: Scene) -> bool:
    """Leave storms, bile and nukes."""
    unit = fighter.unit
    for place, radius in scene.view.hazards:
        if abs(unit.pos - place) < radius + unit.kind.type.radius + 0.5 and unit.kind.speed:
            scene.commands.move(unit, _away(scene, unit, place))
            return True
    return False


def fight(fighter: Fighter, scene: Scene) -> bool:
    """Focus fire when the weapon is ready, and use the time between shots to kite."""
    unit, mode, threat = fighter.unit, fighter.mission.mode, fighter.threat
    if fighter.prey is None or not unit.kind.speed or unit.kind.name in CANNOT_AIM:
        return False
    reach = unit.range_against(fighter.prey)
    is_loaded = unit.cooldown_loops <= scene.view.step_loops + 1
    if mode not in CHASE:
        # A shot on the way costs nothing against an enemy that it cannot outrun anyway, or that it can kite.
        is_free = threat is not None and (threat.kind.speed > unit.kind.speed or can_kite(unit.kind, threat.kind))
        if not (mode == Mode.FLEE and is_free and is_loaded and fighter.target):
            return False
    elif not is_loaded and not unit.kind.is_melee and threat and _kite(fighter, scene, threat, reach):
        return True
    if fighter.target and not unit.kind.is_melee:
        scene.commands.attack(unit, fighter.target)
        return True
    is_leashed = mode == Mode.HOLD and abs(unit.pos - fighter.mission.target) > HOLD_RADIUS + fighter.leash
    if mode == Mode.FIGHT and unit.kind.is_melee and fighter.prey_gap > 5:
        is_leashed = abs(unit.pos - fighter.anchor) > fighter.leash
    is_under_fire = threat is not None and fighter.threat_gap <= threat.range_against(unit) + 0.5
    chase = CHASE.get(mode, 0) + (4 if unit.kind.is_melee or is_under_fire else 0)
    is_worth_it = not fighter.prey.kind.is_flying or fighter.prey.kind.is_army or fighter.target
    if fighter.prey_gap > reach + chase or (is_leashed and not fighter.target) or not is_worth_it:
        return False
    scene.commands.attack(unit, fighter.prey.pos)
    return True


def _kite(fighter: Fighter, scene: Scene, threat: Unit, reach: float) -> bool:
    unit, its_reach = fighter.unit, threat.range_against(fighter.unit)
    outranges = reach >= its_reach + 1 and threat.kind.speed > 0
    is_hurt = unit.life_share < 0.3 and unit.kind.type.supply >= 2
    margin = 4 if unit.kind.speed > threat.kind.speed else 2
    if (outranges or is_hurt) and fighter.threat_gap < min(its_reach + margin, reach + is_hurt):
        scene.commands.move(unit, _away(scene, unit, threat.pos))
        return True
    return False


def escort(fighter: Fighter, scene: Scene) -> bool:
    """A unit that cannot fight the ground stays over its squad. A detector goes to what is hidden."""
    unit, view, threat = fighter.unit, scene.view, fighter.threat
    if unit.kind.ground_range >= 0 or fighter.mission.mode != Mode.FIGHT or fighter.anchor == unit.pos:
        return False
    if unit.kind.is_armed and all(structure.kind.is_flying for structure in view.enemy_structures):
        scene.commands.attack(unit, fighter.mission.target)
        return True
    post = fighter.anchor
    if unit.kind.type.detection and (hidden := [foe for foe in within(view.dangers, post, 20) if foe.is_hidden]):
        post = towards(nearest(hidden, unit.pos).pos, post, 6)
    elif threat and fighter.threat_gap < threat.range_against(unit) + 1:
        post = _away(scene, unit, threat.pos)
    if abs(unit.pos - post) > 1.5:
        scene.commands.move(unit, post)
    return True


def march(fighter: Fighter, scene: Scene) -> bool:
    """Go where the mission says. On the way to a fight, a unit that has left its squad behind turns back to it."""
    unit, mission = fighter.unit, fighter.mission
    if not unit.kind.speed or "MOVE" not in unit.kind.abilities:
        return False
    goal = mission.target
    if mission.mode == Mode.FIGHT and abs(unit.pos - fighter.anchor) > fighter.leash and abs(unit.pos - goal) > 8:
        goal = fighter.anchor
    if abs(unit.pos - goal) <= (0.6 * fighter.leash if mission.mode == Mode.HOLD else 1):
        return True
    is_running = mission.mode in (Mode.FLEE, Mode.SCOUT) or (mission.mode == Mode.HOLD and fighter.threat is not None)
    scene.commands.give(unit, "MOVE" if is_running or "ATTACK" not in unit.kind.abilities else "ATTACK", goal)
    return True


def _away(scene: Scene, unit: Unit, danger: Point) -> Point:
    """A step away from the danger, turning aside at a cliff, or else a step toward home."""
    terrain = scene.view.terrain
    step = towards(unit.pos, danger, -STEP) - unit.pos or STEP
    for turn in (1, 0.7 + 0.7j, 0.7 - 0.7j, 1j, -1j):
        if terrain.can_walk(unit.pos + step * turn) and terrain.can_walk(unit.pos + step * turn / 2):
            return unit.pos + step * turn
    return terrain.to_home.ahead(unit.pos, 4)


USUAL: tuple[Behaviour, ...] = (fight, escort, march)
"""Tried in turn, after the behaviours of the unit's own type."""
