"""How any unit moves and fights. A behaviour says whether it has dealt with the unit for this step."""

from collections.abc import Callable

from ...gamedata.buffs import BUFFS
from ..fight import CAN_KITE
from ..geometry import Point, cell, nearest, towards, within
from ..goals import Mode
from ..unit import Unit
from .contact import Fighter
from .footwork import escape, reloading_step, step
from .scene import Scene

Behaviour = Callable[[Fighter, Scene], bool]

CHASE = {Mode.FIGHT: 6, Mode.SEARCH: 6, Mode.HOLD: 2.5}
"""How far beyond its range a unit goes after an enemy."""

HOLD_RADIUS = 11
"""A unit that holds a place chases nothing once it is this much farther from it than its squad is wide."""

JOIN = 6
"""It goes this much farther to join friends that are fighting."""

WAIT_BAND = 4
"""A unit that leads its party by more than its leash waits. By this much more, it turns back."""

DODGE_MARGIN = 0.5
SAFE_MARGIN = 2
"""How far outside the enemy's range a unit that does not fight stays."""

VOLLEY_LOOPS = 4
AT_POST = 1.5
CANNOT_AIM = {"LurkerMP", "Disruptor", "WidowMine"}
"""The game refuses them an attack on a unit, as they are."""


def dodge(fighter: Fighter, scene: Scene) -> bool:
    """Leave storms, bile, novas and the like. A liberator's zone is braved by those that can shoot back."""
    unit, way = fighter.unit, 0j
    if not unit.kind.speed or "MOVE" not in unit.kind.abilities:
        return False
    for hazard in fighter.party.hazards:
        if hazard.depth(unit, unit.pos) > -DODGE_MARGIN:
            is_busy = fighter.mission.mode != Mode.HOLD or (fighter.prey and unit.kind.air_range >= 0)
            if not (hazard.is_zone and is_busy):
                way += towards(0j, unit.pos - hazard.pos or 1, 1)
    if way:
        scene.commands.move(unit, step(scene, unit, way))
    return bool(way)


def fight(fighter: Fighter, scene: Scene) -> bool:
    """Shoot when the weapon is ready, use the time between shots to move, and close in on what is out of range."""
    unit, mode, target = fighter.unit, fighter.mission.mode, fighter.target
    if fighter.prey is None or not unit.kind.speed or unit.kind.name in CANNOT_AIM:
        return False
    if "Raven" in scene.view.memory.enemy_kinds and unit.has_buff(BUFFS["RavenScramblerMissile"].id):
        return keep_back(fighter, scene)
    if mode not in CHASE:
        return mode == Mode.FLEE and _parting_shot(fighter, scene)
    if not unit.kind.is_melee:
        if not fighter.is_loaded(scene.view.step_loops):
            if not _is_mid_volley(unit) and (place := reloading_step(fighter, scene)):
                scene.commands.move(unit, place)
                return True
            if target and unit.is_doing("ATTACK"):
                return True
        if target:
            scene.commands.attack(unit, target)
            return True
    return _close_in(fighter, scene)


def _is_mid_volley(unit: Unit) -> bool:
    """The game starts the cooldown with the first of several hits, and a move may call off the others."""
    return any(one.attacks > 1 and unit.cooldown_loops > one.cooldown_loops - VOLLEY_LOOPS for one in unit.kind.weapons)


def _parting_shot(fighter: Fighter, scene: Scene) -> bool:
    """A shot on the way costs nothing against an enemy that it cannot outrun anyway, or that it can kite."""
    unit, threat = fighter.unit, fighter.threat
    is_free = threat and (threat.kind.speed > unit.kind.speed or CAN_KITE[unit.kind.index, threat.kind.index])
    if is_free and fighter.target and fighter.is_loaded(scene.view.step_loops):
        scene.commands.attack(unit, fighter.target)
        return True
    return False


def _close_in(fighter: Fighter, scene: Scene) -> bool:
    unit, mode, prey, party = fighter.unit, fighter.mission.mode, fighter.prey, fighter.party
    assert prey is not None
    if not fighter.target:
        is_leashed = mode == Mode.HOLD and abs(unit.pos - fighter.mission.target) > HOLD_RADIUS + fighter.leash
        is_leashed = is_leashed or is_too_early(fighter)
        is_forming = mode == Mode.FIGHT and unit.tag in party.posts
        is_drawn_in = unit.kind.is_melee or fighter.is_under_fire
        chase = CHASE[mode] + 4 * is_drawn_in + JOIN * party.is_fighting
        is_out_of_reach = fighter.prey_gap > unit.range_against(prey) + chase
        if is_leashed or is_forming or is_out_of_reach or (prey.kind.is_flying and not prey.kind.is_army):
            return False
        # On an attack-move it would stop at the first structure.
        height = scene.view.terrain.height
        if prey.kind.is_worker and mode == Mode.FIGHT and height[cell(prey.pos)] == height[cell(unit.pos)]:
            scene.commands.attack(unit, prey)
            return True
    scene.commands.attack(unit, _round_hazards(fighter, scene, prey.pos))
    return True


def is_too_early(fighter: Fighter) -> bool:
    """Whether it would reach the enemy well before its party does."""
    party = fighter.party
    is_far = abs(fighter.unit.pos - party.anchor) > fighter.leash and fighter.prey_gap > 2
    return fighter.mission.mode == Mode.FIGHT and is_far and not party.has_arrived


def _stand(fighter: Fighter, scene: Scene) -> None:
    if fighter.unit.orders:
        scene.commands.give(fighter.unit, "STOP")


def _round_hazards(fighter: Fighter, scene: Scene, goal: Point) -> Point:
    """The goal, or a step to the side if a hazard lies just ahead."""
    unit = fighter.unit
    for hazard in fighter.party.hazards:
        if not hazard.is_zone and hazard.depth(unit, towards(unit.pos, goal, 1.2)) > -DODGE_MARGIN:
            side = (unit.pos - hazard.pos) * 1j
            return step(scene, unit, side if abs(unit.pos + side - goal) < abs(unit.pos - side - goal) else -side)
    return goal


def escort(fighter: Fighter, scene: Scene) -> bool:
    """A unit that cannot fight the ground stays with its party, out of range. A detector goes to what is hidden."""
    unit, view, mode = fighter.unit, scene.view, fighter.mission.mode
    if unit.kind.ground_range >= 0 or not unit.kind.speed or mode not in (Mode.FIGHT, Mode.HOLD):
        return False
    if unit.kind.is_armed and mode == Mode.FIGHT and not fighter.field and view.is_hunting:
        scene.commands.attack(unit, fighter.mission.target)
        return True
    if unit.kind.type.detection and (cloaked := [foe for foe in within(view.dangers, unit.pos, 25) if foe.is_cloaked]):
        post = towards(nearest(cloaked, fighter.party.anchor).pos, fighter.party.anchor, unit.kind.type.detection - 3)
        scene.commands.move(unit, escape(fighter, scene) if fighter.exposure > 0 and abs(unit.pos - post) < 3 else post)
        return True
    return keep_back(fighter, scene)


def keep_back(fighter: Fighter, scene: Scene) -> bool:
    """Out of the enemy's range, and otherwise in the middle of the party."""
    unit, post = fighter.unit, fighter.party.anchor
    if fighter.mission.mode not in (Mode.FIGHT, Mode.HOLD):
        return False
    if fighter.exposure > -SAFE_MARGIN + 1:
        scene.commands.move(unit, escape(fighter, scene))
    elif fighter.mission.mode == Mode.HOLD or post == unit.pos:
        return False
    elif abs(unit.pos - post) > AT_POST and fighter.exposure < -SAFE_MARGIN:
        scene.commands.move(unit, post)
    return True


def march(fighter: Fighter, scene: Scene) -> bool:
    """Go where the mission says. On the way to a fight, a unit that has left its party behind waits for it."""
    unit, mission, party = fighter.unit, fighter.mission, fighter.party
    if not unit.kind.speed or "MOVE" not in unit.kind.abilities:
        return False
    goal, slack = mission.target, 0.6 * fighter.leash if mission.mode == Mode.HOLD else 1
    is_running = mission.mode in (Mode.FLEE, Mode.SCOUT) or (mission.mode == Mode.HOLD and fighter.threat is not None)
    if unit.tag in party.posts and mission.mode in (Mode.FIGHT, Mode.HOLD):
        goal, slack, is_running = party.posts[unit.tag], AT_POST, is_running or mission.mode == Mode.FIGHT
    elif mission.mode == Mode.FIGHT and abs(unit.pos - party.anchor) > fighter.leash and not party.has_arrived:
        is_ahead = abs(unit.pos - goal) < abs(party.anchor - goal) > 5
        is_running = is_ahead and fighter.exposure > -3
        if is_ahead and not is_running and abs(unit.pos - party.anchor) < fighter.leash + WAIT_BAND:
            _stand(fighter, scene)
            return True
        goal = party.anchor if abs(party.anchor - goal) > 5 else goal
    if abs(unit.pos - goal) > slack:
        scene.commands.give(unit, "MOVE" if is_running or "ATTACK" not in unit.kind.abilities else "ATTACK", goal)
    return True


USUAL: tuple[Behaviour, ...] = (fight, escort, march)
"""Tried in turn, after the behaviours of the unit's own type."""
