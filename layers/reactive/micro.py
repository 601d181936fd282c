"""How any unit moves and fights. A behaviour says whether it has dealt with the unit for this step."""

from collections.abc import Callable

from ...gamedata.buffs import BUFFS
from ..cover import is_covered
from ..fight import CAN_KITE, is_kited
from ..geometry import Point, cell, towards, within
from ..goals import Mode
from ..matchups import USUAL_SPEED
from ..settings.combat import MicroSettings
from ..unit import Unit
from .contact import Fighter
from .kiting import escape, reloading_step, step
from .scene import Scene
from .sight import answer_unseen_fire, is_short_walk, keep_out_of_range, spot

Behaviour = Callable[[Fighter, Scene], bool]

RUNNING = (Mode.FLEE, Mode.SCOUT)


VOLLEY_LOOPS = 4
AT_POST = 1.5
AT_BASE = 10
RAMP_STEP = 2
"""In units of the height grid: an enemy that stands more than this higher is up a ramp or a cliff."""
CANNOT_AIM = {"LurkerMP", "Disruptor", "WidowMine"}
"""The game refuses them an attack on a unit, as they are."""


def dodge(fighter: Fighter, scene: Scene) -> bool:
    """Leave storms, bile, novas and the like. A liberator's zone is braved by those that can shoot back."""
    unit, way, margin = fighter.unit, 0j, scene.settings.micro.dodge_margin
    if not unit.kind.speed or "MOVE" not in unit.kind.abilities:
        return False
    for hazard in fighter.group.hazards:
        if hazard.depth(unit, unit.pos) > -margin:
            is_busy = fighter.mission.mode != Mode.HOLD or (fighter.closest and unit.kind.air_range >= 0)
            if not (hazard.is_zone and is_busy):
                way += towards(0j, unit.pos - hazard.pos or 1, 1)
    if way:
        scene.commands.move(unit, step(scene, unit, way))
    return bool(way)


def climb(fighter: Fighter, scene: Scene) -> bool:
    """Against walkers above it, press on up between shots, or else wait below for them to come down.

    To kite on a ramp is to lose sight of them after each shot, and to block those behind.
    """
    unit, threat, battle, height = fighter.unit, fighter.threat, fighter.battle, scene.view.terrain.height
    if threat is None or battle is None or fighter.mission.mode != Mode.FIGHT or threat.kind.is_flying:
        return False
    if height.item(cell(threat.pos)) <= height.item(cell(unit.pos)) + RAMP_STEP:
        return False
    if unit.kind.is_flying or not unit.kind.speed or unit.kind.name in CANNOT_AIM or unit.range_against(threat) < 0:
        return False
    if fighter.target and (unit.kind.is_melee or fighter.is_loaded(scene.view.step_loops) or is_mid_volley(unit)):
        return False
    is_blind = not battle.is_visible.all()
    if battle.odds <= scene.settings.sight.push_odds:
        return is_blind and keep_out_of_range(fighter, scene)
    has_spotter = not is_blind and any(friend.kind.is_flying for friend in battle.ours)
    if has_spotter or fighter.exposure < -3 or not is_short_walk(scene, unit, threat.pos):
        return False
    scene.commands.give(unit, "MOVE" if fighter.target else "ATTACK", threat.pos)
    return True


def shun_towers(fighter: Fighter, scene: Scene) -> bool:
    """A tower goes nowhere, so a unit that only holds a place leaves it alone until the whole group attacks."""
    unit, threat = fighter.unit, fighter.threat
    if threat is None or not threat.kind.is_structure or fighter.mission.mode != Mode.HOLD or not unit.kind.speed:
        return False
    if fighter.exposure > -1:
        scene.commands.move(unit, escape(fighter, scene))
        return True
    if fighter.target or fighter.exposure < -scene.settings.micro.safe_margin - 2:
        return False
    _stand(fighter, scene)
    return True


def fight(fighter: Fighter, scene: Scene) -> bool:
    """Shoot when the weapon is ready, use the time between shots to move, and close in on what is out of range."""
    unit, mode, target = fighter.unit, fighter.mission.mode, fighter.target
    if fighter.closest is None or not unit.kind.speed or unit.kind.name in CANNOT_AIM:
        return False
    if "Raven" in scene.view.memory.enemy_kinds and unit.has_buff(BUFFS["RavenScramblerMissile"].id):
        return keep_back(fighter, scene)
    if mode in RUNNING:
        return mode == Mode.FLEE and _parting_shot(fighter, scene)
    if (artillery := _artillery_to_rush(fighter, scene.settings.micro)) is not None:
        scene.commands.attack(unit, artillery)
        return True
    if not unit.kind.is_melee:
        if not fighter.is_loaded(scene.view.step_loops):
            if not is_mid_volley(unit) and (place := reloading_step(fighter, scene)):
                scene.commands.move(unit, place)
                return True
            if target and unit.is_doing("ATTACK"):
                return True
        if target:
            scene.commands.attack(unit, target)
            return True
    return _close_in(fighter, scene)


def _artillery_to_rush(fighter: Fighter, settings: MicroSettings) -> Unit | None:
    """A dug-in unit that shells it from out of its reach, while it has only workers to shoot at."""
    threat, target = fighter.threat, fighter.target
    if threat is None or threat.kind.speed or threat.kind.is_structure or fighter.exposure <= 0:
        return None
    is_idle = (
        fighter.closest is not None and fighter.closest.kind.is_worker if target is None else target.kind.is_worker
    )
    can_hit = threat.is_visible and fighter.unit.range_against(threat) >= 0
    is_attacking = fighter.mission.mode == Mode.FIGHT and fighter.group.odds > settings.advance_odds
    return threat if is_idle and can_hit and is_attacking else None


def is_mid_volley(unit: Unit) -> bool:
    """The game starts the cooldown with the first of several hits, and a move may call off the others."""
    for weapon in unit.kind.weapons:
        if weapon.attacks > 1 and unit.cooldown_loops > weapon.cooldown_loops - VOLLEY_LOOPS:
            return True
    return False


def _parting_shot(fighter: Fighter, scene: Scene) -> bool:
    """A shot on the way costs nothing against an enemy that it cannot outrun anyway, or that it can kite."""
    unit, threat = fighter.unit, fighter.threat
    if threat is None:
        return False
    is_free = USUAL_SPEED[threat.kind.index] >= unit.kind.speed or CAN_KITE[unit.kind.index, threat.kind.index]
    if is_free and fighter.target and fighter.is_loaded(scene.view.step_loops):
        scene.commands.attack(unit, fighter.target)
        return True
    return False


def _close_in(fighter: Fighter, scene: Scene) -> bool:
    unit, mode, closest = fighter.unit, fighter.mission.mode, fighter.closest
    assert closest is not None
    if not fighter.target:
        if not _may_chase(fighter, closest, scene.settings.micro):
            return False
        # On an attack-move it would stop at the first structure.
        height = scene.view.terrain.height
        if closest.kind.is_worker and mode == Mode.FIGHT and height[cell(closest.pos)] == height[cell(unit.pos)]:
            scene.commands.attack(unit, closest)
            return True
    scene.commands.attack(unit, _round_hazards(fighter, scene, closest.pos))
    return True


def _may_chase(fighter: Fighter, enemy: Unit, settings: MicroSettings) -> bool:
    unit, mission, group = fighter.unit, fighter.mission, fighter.group
    if mission.mode == Mode.HOLD:
        chase, is_held_back = settings.hold_chase, abs(unit.pos - mission.target) > settings.hold_radius + fighter.leash
        is_held_back = is_held_back or (bool(group.cover) and not is_covered(group.cover, enemy))
    else:
        is_forming = mission.mode == Mode.FIGHT and unit.tag in group.posts
        chase, is_held_back = settings.fight_chase, is_forming or is_too_early(fighter)
    if is_held_back or (enemy.kind.is_flying and not enemy.kind.is_army):
        return False
    if (
        mission.mode == Mode.FIGHT
        and is_kited(unit, enemy)
        and within(group.view.enemy_townhalls, mission.target, AT_BASE)
    ):
        return False  # It has to come back for its base.
    if mission.mode == Mode.HOLD and fighter.threat and fighter.threat.kind.is_structure:
        return False
    if unit.kind.is_melee or fighter.is_under_fire:
        chase += settings.drawn_in_chase
    if group.is_fighting:
        chase += settings.join_chase
    return fighter.closest_gap <= unit.range_against(enemy) + chase


def is_too_early(fighter: Fighter) -> bool:
    """Whether it would reach the enemy well before its group does."""
    group = fighter.group
    is_on_its_way = fighter.mission.mode == Mode.FIGHT and fighter.closest_gap > 2
    return is_on_its_way and abs(fighter.unit.pos - group.anchor) > fighter.leash and not group.has_arrived


def _stand(fighter: Fighter, scene: Scene) -> None:
    if fighter.unit.orders:
        scene.commands.give(fighter.unit, "STOP")


def _round_hazards(fighter: Fighter, scene: Scene, goal: Point) -> Point:
    """The goal, or a step to the side if a hazard lies just ahead."""
    unit, margin = fighter.unit, scene.settings.micro.dodge_margin
    for hazard in fighter.group.hazards:
        if not hazard.is_zone and hazard.depth(unit, towards(unit.pos, goal, 1.2)) > -margin:
            side = (unit.pos - hazard.pos) * 1j
            return step(scene, unit, side if abs(unit.pos + side - goal) < abs(unit.pos - side - goal) else -side)
    return goal


def escort(fighter: Fighter, scene: Scene) -> bool:
    """A unit that cannot fight the ground stays with its group, out of range."""
    unit, view, mode = fighter.unit, scene.view, fighter.mission.mode
    if unit.kind.ground_range >= 0 or not unit.kind.speed or mode not in (Mode.FIGHT, Mode.HOLD):
        return False
    if unit.kind.is_armed and mode == Mode.FIGHT and not fighter.battle and view.is_hunting:
        scene.commands.attack(unit, fighter.mission.target)
        return True
    return keep_back(fighter, scene)


def keep_back(fighter: Fighter, scene: Scene) -> bool:
    """Out of the enemy's range, and otherwise in the middle of the group."""
    unit, post, margin = fighter.unit, fighter.group.anchor, scene.settings.micro.safe_margin
    if fighter.mission.mode not in (Mode.FIGHT, Mode.HOLD):
        return False
    if fighter.exposure > -margin + 1:
        scene.commands.move(unit, escape(fighter, scene))
    elif fighter.mission.mode == Mode.HOLD or post == unit.pos:
        return False
    elif abs(unit.pos - post) > AT_POST and fighter.exposure < -margin:
        scene.commands.move(unit, post)
    return True


def march(fighter: Fighter, scene: Scene) -> bool:
    """Go where the mission says. On the way to a fight, a unit that has left its group behind waits for it."""
    unit, mission, group = fighter.unit, fighter.mission, fighter.group
    if not unit.kind.speed or "MOVE" not in unit.kind.abilities:
        return False
    goal, slack = mission.target, 0.6 * fighter.leash if mission.mode == Mode.HOLD else 1
    is_running = mission.mode in RUNNING or (mission.mode == Mode.HOLD and fighter.threat is not None)
    if unit.tag in group.posts and mission.mode in (Mode.FIGHT, Mode.HOLD):
        goal, slack, is_running = group.posts[unit.tag], AT_POST, is_running or mission.mode == Mode.FIGHT
    elif mission.mode == Mode.FIGHT and group.is_strung_out and abs(unit.pos - goal) < abs(group.anchor - goal) + 2:
        _stand(fighter, scene)
        return True
    elif mission.mode == Mode.FIGHT and abs(unit.pos - group.anchor) > fighter.leash and not group.has_arrived:
        is_ahead = abs(unit.pos - goal) < abs(group.anchor - goal) > 5
        is_running = is_ahead and fighter.exposure > -3
        waits_within = fighter.leash + scene.settings.micro.wait_band
        if is_ahead and not is_running and abs(unit.pos - group.anchor) < waits_within:
            _stand(fighter, scene)
            return True
        goal = group.anchor if abs(group.anchor - goal) > 5 else goal
    if abs(unit.pos - goal) > slack:
        scene.commands.give(unit, "MOVE" if is_running or "ATTACK" not in unit.kind.abilities else "ATTACK", goal)
    return True


USUAL: tuple[Behaviour, ...] = (climb, answer_unseen_fire, shun_towers, fight, spot, escort, march)
"""Tried in turn, after the behaviours of the unit's own type."""
