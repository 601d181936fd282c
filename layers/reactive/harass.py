"""How raiders get there, kill workers and stay alive."""

from math import inf

import numpy as np

from ..geometry import Point, centre, nearest, towards, within
from ..unit import Unit
from .contact import Fighter
from .kiting import escape
from .micro import CANNOT_AIM, is_mid_volley
from .scene import Scene

GRENADE, SHADE = "KD8CHARGE_KD8CHARGE", "ADEPTPHASESHIFT_ADEPTPHASESHIFT"
GRENADE_RANGE = 5
FOLLOW_CELLS = 1.5
SHADE_CELLS = 16
"""A shade is not worth a shorter way."""

SHADE_LOOPS = 160
LAST_LOOK_LOOPS = 36
WAYS_OUT = np.exp(2j * np.pi * np.arange(12) / 12)[:, None] * [2, 5, 8]
"""Three points in each of twelve directions."""


def keep_safe(fighter: Fighter, scene: Scene) -> bool:
    """A unit that the enemy's army or towers can reach goes to the nearest place where they cannot."""
    unit, view = fighter.unit, scene.view
    if fighter.threat is None or not unit.kind.speed or "MOVE" not in unit.kind.abilities:
        return False
    threat = view.air_threat if unit.kind.is_flying else view.ground_threat
    if not threat.at(unit.pos):
        return False
    # The grid knows of no cliff between two cells, nor that the enemy follows.
    scene.commands.move(unit, threat.safe_spot(escape(fighter, scene), scene.settings.micro.safe_spot_radius))
    return True


def spare_the_hurt(fighter: Fighter, scene: Scene) -> bool:
    """A zergling is not worth saving."""
    unit = fighter.unit
    is_hurt = unit.kind.type.supply >= 1 and unit.life_share < scene.settings.micro.raider_hurt_below
    return is_hurt and not unit.kind.is_melee and keep_safe(fighter, scene)


def kill_workers(fighter: Fighter, scene: Scene) -> bool:
    """Workers come first, unless there are guards in range that the group can beat."""
    unit, battle, settings = fighter.unit, fighter.battle, scene.settings.micro
    if battle is None or fighter.closest is None or not unit.kind.speed or unit.kind.name in CANNOT_AIM:
        return False
    if fighter.target and fighter.target.kind.is_armed and not fighter.target.kind.is_worker:
        is_shot_at = fighter.is_under_fire and fighter.threat and not fighter.threat.kind.is_worker
        if is_shot_at and fighter.group.odds_against_guards > settings.fight_guards_odds:
            return False
    gaps, reaches = battle.gaps[fighter.row].tolist(), battle.our_reach[fighter.row].tolist()
    beyond = {
        foe: gap - reach for foe, gap, reach in zip(battle.theirs, gaps, reaches, strict=True) if foe.kind.is_worker
    }
    if in_range := [worker for worker, cells in beyond.items() if cells <= 0]:
        fighter.target = min(in_range, key=lambda worker: (worker.life, worker.tag))
        if unit.kind.is_melee or fighter.is_loaded(scene.view.step_loops):
            scene.commands.attack(unit, fighter.target)
            return True
        return _follow(fighter, scene, fighter.target, beyond[fighter.target])
    if near := [worker for worker, cells in beyond.items() if cells < settings.worker_chase]:
        scene.commands.attack(unit, nearest(_uncovered(scene, unit, near) or near, unit.pos))
    return bool(near)


def _follow(fighter: Fighter, scene: Scene, worker: Unit, beyond: float) -> bool:
    """Between shots, a flyer keeps up with a worker that is about to get away."""
    unit = fighter.unit
    if not unit.kind.is_flying or beyond < -FOLLOW_CELLS or fighter.exposure > -FOLLOW_CELLS or is_mid_volley(unit):
        return False
    scene.commands.move(unit, towards(unit.pos, worker.pos, FOLLOW_CELLS))
    return True


def _uncovered(scene: Scene, unit: Unit, workers: list[Unit]) -> list[Unit]:
    """Those that it can shoot from outside the range of every tower."""
    towers = [one for one in within(scene.view.enemy_defences, unit.pos, 20) if one.range_against(unit) >= 0]
    spots = {worker: towards(worker.pos, unit.pos, unit.range_against(worker)) for worker in workers}
    return [
        worker
        for worker, spot in spots.items()
        if all(abs(tower.pos - spot) > tower.range_against(unit) + 2 for tower in towers)
    ]


def throw_grenade(fighter: Fighter, scene: Scene) -> bool:
    """A reaper throws it in the way of a guard that comes for it."""
    unit, threat = fighter.unit, fighter.threat
    if GRENADE not in unit.kind.abilities or threat is None or fighter.is_loaded(scene.view.step_loops):
        return False
    is_guard = threat.kind.speed and not (threat.kind.is_worker or threat.kind.is_flying)
    is_in_range = abs(threat.pos - unit.pos) < GRENADE_RANGE + 1
    return bool(is_guard and is_in_range) and scene.cast(unit, GRENADE, towards(threat.pos, unit.pos, 1))


def sneak(fighter: Fighter, scene: Scene) -> bool:
    """Go on by the group's way, without a shot."""
    unit, goal = fighter.unit, fighter.mission.target
    if not unit.kind.speed or "MOVE" not in unit.kind.abilities:
        return False
    is_climbing = unit.kind.name == "Reaper" and abs(goal - unit.pos) < scene.settings.micro.cliff_approach
    scene.commands.move(unit, round_the_fire(fighter, scene, goal if is_climbing else fighter.group.waypoint))
    return True


def send_shade(fighter: Fighter, scene: Scene) -> bool:
    """An adept that meets guards sends its shade past them, and calls it off if its goal or the guards have moved."""
    unit, goal, view = fighter.unit, fighter.mission.target, scene.view
    if SHADE not in unit.kind.abilities:
        return False
    if fighter.threat and not fighter.threat.kind.is_worker and abs(goal - unit.pos) > SHADE_CELLS:
        scene.cast(unit, SHADE, goal)
    age = view.loop - scene.cast_loops.get((unit.tag, SHADE), -inf)
    if SHADE_LOOPS / 2 < age < SHADE_LOOPS and (shades := view.named("AdeptPhaseShift")):
        place, threat = centre(shades), view.ground_threat
        is_worse = age > SHADE_LOOPS - LAST_LOOK_LOOPS and threat.at(place) > threat.at(unit.pos) + unit.kind.dps
        if is_worse or abs(place - goal) > abs(unit.pos - goal):
            return scene.cast(unit, "CANCEL_ADEPTPHASESHIFT")
    return False


def shoot_in_passing(fighter: Fighter, scene: Scene) -> bool:
    """A walker on its way shoots back at a picket that its group can easily beat."""
    unit, target = fighter.unit, fighter.target
    if not (target and fighter.is_under_fire and fighter.is_loaded(scene.view.step_loops)) or target.kind.is_worker:
        return False
    if unit.kind.is_flying or unit.kind.name in CANNOT_AIM or not target.kind.speed:
        return False
    if is_easy := fighter.group.odds_against_guards > scene.settings.abilities.rout_odds:
        scene.commands.attack(unit, target)
    return is_easy


def bearable_dps(flyer: Unit, scene: Scene) -> float:
    return flyer.life / scene.settings.micro.braved_seconds


def round_the_fire(fighter: Fighter, scene: Scene, place: Point) -> Point:
    """The place, unless the unit is a flyer in heavy fire: then the way out that has least of it, and of a detour."""
    unit, view = fighter.unit, scene.view
    if not unit.kind.is_flying or fighter.exposure < -1 or view.air_threat.at(unit.pos) <= bearable_dps(unit, scene):
        return place
    ways = unit.pos + WAYS_OUT
    costs = view.air_threat.along(ways).sum(axis=1) + np.abs(ways[:, -1] - place)
    costs -= scene.settings.micro.heading_worth * np.cos(np.angle(WAYS_OUT[:, 0]) - unit.proto.facing)
    return next(filter(view.terrain.can_fly, ways[costs.argsort(), -1].tolist()), place)
