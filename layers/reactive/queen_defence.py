"""How queens defend: together, by the crawlers, and never under the enemy's towers."""

from ...gamedata.abilities import ABILITIES
from ..cover import cover_at, is_covered, is_under_fire
from ..geometry import Point, cell, nearest, towards, within
from ..unit import Unit, gap, value
from ..view import View
from .scene import Scene

INJECT_ENERGY = ABILITIES["EFFECT_INJECTLARVA"].energy
TRANSFUSION = "TRANSFUSION_TRANSFUSION"
AT_REFUGE = 3


def defend(scene: Scene, queen: Unit) -> bool:
    """Says whether she is needed against intruders."""
    view, settings = scene.view, scene.settings.defence
    if not view.intruders:
        return False
    raiders = [unit for unit in within(view.intruders, queen.pos, settings.queen_radius) if unit.is_visible]
    raiders = [unit for unit in raiders if not is_under_fire([unit.pos], view.enemy_defences)]
    if queen.energy >= INJECT_ENERGY:
        raiders = [unit for unit in raiders if not _is_scout(view, unit)]
    if not raiders:
        return _answer_the_call(scene, queen)
    if _transfuse(scene, queen):
        return True
    closest = nearest(raiders, queen.pos)
    in_range = [unit for unit in raiders if gap(queen, unit) <= queen.range_against(unit)]
    if in_range and queen.cooldown_loops <= 8:
        scene.commands.attack(
            queen, min(in_range, key=lambda unit: (not unit.kind.is_armed, not unit.kind.is_flying, unit.life))
        )
    elif _is_outmatched(scene, queen, closest):
        if abs(queen.pos - (refuge := _refuge(scene, closest))) > AT_REFUGE:
            scene.commands.move(queen, refuge)
    elif not in_range:
        scene.commands.attack(queen, closest.pos)
    return True


def _transfuse(scene: Scene, queen: Unit) -> bool:
    view, least = scene.view, scene.settings.defence.transfusion_damage
    if not scene.can_cast(queen, TRANSFUSION) or not view.creep[cell(queen.pos)]:
        return False
    friends = within(view.army + view.defenders, queen.pos, 7)
    hurt = [one for one in friends if one is not queen and one.proto.health_max - one.proto.health >= least]
    return bool(hurt) and scene.cast(queen, TRANSFUSION, min(hurt, key=lambda one: one.life_share))


def _is_outmatched(scene: Scene, queen: Unit, closest: Unit) -> bool:
    """Only those count who would be in the fight as soon as she is."""
    view, settings = scene.view, scene.settings.defence
    radius = max(abs(queen.pos - closest.pos), queen.range_against(closest)) + settings.queen_support_cells
    friends = within(view.army + view.defenders, closest.pos, radius)
    friends = [unit for unit in friends if not unit.kind.is_structure or _can_help(unit, closest)]
    foes = within(view.fresh_fighters + view.worker_mob, closest.pos, 12) or [closest]
    is_at_workers = bool(within(view.workers, closest.pos, 6))
    is_drawn_out = not is_at_workers and closest.kind.is_army and not closest.kind.is_flying and len(foes) > 1
    if is_drawn_out and (cover := cover_at(view, scene.goal.rally)) and not is_covered(cover, closest):
        return True
    if is_at_workers or within(view.townhalls, closest.pos, settings.raid_radius):
        return view.odds(friends, foes) < settings.queen_stand_odds
    return view.odds(friends, foes) < settings.queen_chase_odds


def _can_help(tower: Unit, enemy: Unit) -> bool:
    return gap(tower, enemy) <= tower.range_against(enemy)


def _refuge(scene: Scene, enemy: Unit) -> Point:
    """The same for every queen: behind the spore crawler nearest to a flyer, and otherwise with the army."""
    spores = [tower for tower in scene.view.named("SporeCrawler") if tower.is_ready]
    if enemy.kind.is_flying and spores:
        return towards(nearest(spores, enemy.pos).pos, enemy.pos, -2)
    return scene.goal.rally


def _answer_the_call(scene: Scene, queen: Unit) -> bool:
    """Against an attack that the army cannot hold, queens leave the other bases."""
    view, settings = scene.view, scene.view.settings.strategic.threats
    attackers = [unit for unit in view.intruders if unit.kind.is_army]
    if not within(attackers, queen.pos, settings.queen_call_radius) or value(attackers) < settings.queen_call_value:
        return False
    if view.odds(view.army, view.dangers) > scene.settings.defence.queen_chase_odds:
        return False
    if abs(queen.pos - (refuge := _refuge(scene, max(attackers, key=lambda one: one.kind.value)))) > AT_REFUGE:
        scene.commands.move(queen, refuge)
    return True


def _is_scout(view: View, unit: Unit) -> bool:
    """One that may stay out of reach for minutes, and is not worth an inject."""
    return unit.kind.counts_as[-1] in ("Overlord", "Observer") or (unit.kind.is_worker and not view.worker_mob)
