"""Against enemies that cannot be targeted: show them, go in to see them, or leave their range."""

from ..geometry import Point, nearest, towards, within
from ..goals import Mode
from ..unit import FoggedUnit, Unit, value
from ..view import View
from .contact import Fighter
from .kiting import escape, is_hurt
from .scene import Scene

SPOTTING_MARGIN = 3
"""How far inside its sight or detection a unit keeps what it shows."""
WAITING_BAND = 3
"""A unit that has left the enemy's range waits within this of it, and does not walk back in."""


def spot(fighter: Fighter, scene: Scene) -> bool:
    """Of the flyers that cannot fight the ground, a detector goes to what is hidden, and any to what is in the fog."""
    unit, view, kind = fighter.unit, scene.view, fighter.unit.kind
    if (
        kind.ground_range >= 0
        or not (kind.is_flying and kind.speed)
        or fighter.mission.mode not in (Mode.FIGHT, Mode.HOLD)
    ):
        return False
    near = within(view.enemy_fighters, unit.pos, scene.settings.sight.spot_radius)
    if kind.type.detection and (unseen := [foe for foe in near if foe.is_cloaked and _is_worth_showing(foe)]):
        reach = kind.type.detection
    elif unseen := [foe for foe in near if type(foe) is FoggedUnit and foe.kind.is_army]:
        reach = kind.type.sight
    else:
        return False
    anchor = fighter.group.anchor
    post = towards(nearest(unseen, anchor).pos, anchor, reach - SPOTTING_MARGIN)
    scene.commands.move(unit, escape(fighter, scene) if fighter.exposure > 0 and abs(unit.pos - post) < 3 else post)
    return True


def answer_unseen_fire(fighter: Fighter, scene: Scene) -> bool:
    """With nothing to shoot at, go up to an attacker in the fog, or else stay out of its range and a lurker's."""
    unit, threat, battle, mode = fighter.unit, fighter.threat, fighter.battle, fighter.mission.mode
    if threat is None or battle is None or fighter.target or threat.is_visible or mode not in (Mode.FIGHT, Mode.HOLD):
        return False
    if not unit.kind.speed or "MOVE" not in unit.kind.abilities:
        return False
    settings = scene.settings.sight
    if type(threat) is FoggedUnit:
        # It would only take their shots if it went up before it can answer them.
        is_kiting = unit.range_against(threat) > threat.range_against(unit) and not fighter.is_loaded(
            scene.view.step_loops
        )
        if fighter.exposure > -1 and (is_kiting or is_hurt(fighter, scene.settings.micro)):
            scene.commands.move(unit, escape(fighter, scene))
            return True
        is_under_fire = battle.exposures[:, battle.theirs.index(threat)].max() > -0.5
        is_strong = mode == Mode.FIGHT or battle.odds > settings.push_odds
        if is_under_fire and is_strong and unit.range_against(threat) >= 0 and is_short_walk(scene, unit, threat.pos):
            scene.commands.attack(unit, threat.pos)
            return True
        if mode == Mode.FIGHT:
            return False
    elif not threat.proto.is_burrowed or (mode == Mode.FIGHT and battle.odds > settings.ignore_odds):
        return False
    return keep_out_of_range(fighter, scene)


def keep_out_of_range(fighter: Fighter, scene: Scene) -> bool:
    """Leave the threat's range, and wait just outside it while there is nothing to go for."""
    unit, margin = fighter.unit, scene.settings.micro.safe_margin
    if fighter.exposure > -margin:
        scene.commands.move(unit, escape(fighter, scene))
        return True
    if fighter.exposure > -margin - WAITING_BAND and fighter.closest is None:
        if unit.orders:
            scene.commands.give(unit, "STOP")
        return True
    return False


def scan_site(view: View) -> Point | None:
    """An enemy that enough of our army could shoot if it were shown."""
    settings = view.settings.reactive.sight
    unseen = [
        foe for foe in view.enemy_fighters if (foe.is_hidden and _is_worth_showing(foe)) or type(foe) is FoggedUnit
    ]
    for foe in unseen:
        reaches = ((unit, unit.range_against(foe)) for unit in view.army)
        shooters = sum(
            reach >= 0 and abs(unit.pos - foe.pos) <= max(reach + 2, settings.scan_radius) for unit, reach in reaches
        )
        is_urgent = foe.is_hidden and foe.kind.is_armed
        is_dear = value(within(unseen, foe.pos, settings.scan_radius)) >= settings.scan_value
        if shooters >= settings.scan_shooters and (is_urgent or is_dear):
            return foe.pos
    return None


def _is_worth_showing(foe: Unit) -> bool:
    return foe.kind.is_armed or foe.proto.is_burrowed


def is_short_walk(scene: Scene, unit: Unit, place: Point) -> bool:
    """A cliff between two places shows in how much their walks home, or to the enemy, differ."""
    view = scene.view
    if unit.kind.is_flying:
        return True
    most, ways = scene.settings.sight.push_walk, (view.terrain.to_home, view.to_enemy)
    return view.terrain.can_reach(place) and all(abs(way.length(place) - way.length(unit.pos)) <= most for way in ways)
