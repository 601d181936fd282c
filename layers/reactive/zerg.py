"""Zerg upkeep: queens, creep and overlords."""

import numpy as np

from ...gamedata.abilities import ABILITIES
from ...gamedata.buffs import BUFFS
from ..cover import cover_at, is_covered
from ..geometry import Point, box, cell, corner_of, nearest, positions, squares, towards, within
from ..unit import Unit, value
from ..view import View
from .layout import Layout
from .scene import Scene

TUMOURS = ("CreepTumor", "CreepTumorQueen", "CreepTumorBurrowed")
TUMOUR_REACH = 9
TUMOUR_WAIT_LOOPS = 320
"""A tumour cannot spread for a while after it has burrowed."""

TUMOUR_ENERGY = ABILITIES["BUILD_CREEPTUMOR_QUEEN"].energy
INJECT_ENERGY = ABILITIES["EFFECT_INJECTLARVA"].energy

AT_RALLY = 6


class Queens:
    """Queens defend first. Then each hatchery's nearest one injects, and the others spread creep."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._spread_loops: dict[int, float] = {}
        """When each tumour may next try to spread."""

    def __call__(self, scene: Scene) -> None:
        view, settings = scene.view, scene.settings.defence
        queens = [queen for queen in scene.free(view.named("Queen")) if not _defend(scene, queen)]
        for hatchery in [townhall for townhall in view.townhalls if townhall.is_ready][: settings.most_injectors]:
            if not queens:
                break
            queen = nearest(queens, hatchery.pos)
            queens.remove(queen)
            if queen.is_doing("EFFECT_INJECTLARVA") or queen.is_doing("BUILD_CREEPTUMOR_QUEEN"):
                continue
            if hatchery.has_buff(BUFFS["QueenSpawnLarvaTimer"].id) or not scene.cast(
                queen, "EFFECT_INJECTLARVA", hatchery
            ):
                if queen.energy >= 75:
                    queens.append(queen)
                elif abs(queen.pos - hatchery.pos) > 7:
                    scene.commands.move(queen, towards(hatchery.pos, queen.pos, 4))
        has_room = len(view.named(*TUMOURS)) < settings.most_tumours and "rush" not in scene.goal.threats
        for queen in (queen for queen in queens if not queen.orders):
            if has_room and queen.energy >= TUMOUR_ENERGY and (site := self._tumour_site(scene, queen.pos, 12)):
                scene.cast(queen, "BUILD_CREEPTUMOR_QUEEN", site)
            elif queen.energy < 75 and abs(queen.pos - scene.goal.rally) > AT_RALLY:
                scene.commands.attack(queen, scene.goal.rally)
        if has_room:
            self._spread(scene)

    def _spread(self, scene: Scene) -> None:
        loop = scene.view.loop
        for tumour in scene.named("CreepTumorBurrowed"):
            if loop >= self._spread_loops.setdefault(tumour.tag, loop + TUMOUR_WAIT_LOOPS):
                site = self._tumour_site(scene, tumour.pos, TUMOUR_REACH)
                has_spread = site is not None and scene.cast(tumour, "BUILD_CREEPTUMOR_TUMOR", site)
                self._spread_loops[tumour.tag] = np.inf if has_spread else loop + TUMOUR_WAIT_LOOPS
                return

    def _tumour_site(self, scene: Scene, origin: Point, reach: int) -> Point | None:
        """On creep and in sight, far from other creep sources, and toward the enemy."""
        view, terrain = scene.view, scene.view.terrain
        area, layout = box(origin, 2 * reach + 4), self._layout
        in_sight = view.memory.seen_loops[area] >= view.loop - 40
        free = (
            view.creep[area] & terrain.buildable[area] & in_sight & ~(layout.townhall_sites[area] | layout.taken[area])
        )
        sites = corner_of(area) + squares(free, 1)
        sites = sites[np.abs(sites - origin) <= reach]
        if not len(sites):
            return None
        apart = np.abs(sites[:, None] - positions(view.named(*TUMOURS) + view.structures)).min(axis=1)
        ahead = view.to_enemy.ahead(origin, 2 * reach)
        best = (apart - 0.4 * np.abs(sites - ahead)).argmax()
        return complex(sites[best]) if apart[best] > 4 else None


def _defend(scene: Scene, queen: Unit) -> bool:
    view, settings = scene.view, scene.settings.defence
    if not view.intruders:
        return False
    raiders = [unit for unit in within(view.intruders, queen.pos, settings.queen_radius) if unit.is_visible]
    if queen.energy >= INJECT_ENERGY:
        raiders = [unit for unit in raiders if not _is_scout(view, unit)]
    if not raiders:
        return _answer_the_call(scene, queen)
    if queen.energy >= 50:
        for friend in within(view.army + view.defenders, queen.pos, 7):
            is_hurt = friend.proto.health_max - friend.proto.health >= settings.transfusion_damage
            if (
                is_hurt
                and friend is not queen
                and view.creep[cell(queen.pos)]
                and scene.cast(queen, "TRANSFUSION_TRANSFUSION", friend)
            ):
                return True
    closest = nearest(raiders, queen.pos)
    friends = within(view.army + view.defenders, queen.pos, settings.queen_radius)
    friends = [unit for unit in friends if not unit.kind.is_structure or is_covered([unit], closest)]
    foes = within(view.fresh_fighters + view.worker_mob, closest.pos, 12) or raiders
    in_range = [unit for unit in raiders if _gap(queen, unit) <= queen.range_against(unit)]
    is_at_workers = closest.kind.is_flying or bool(within(view.workers, closest.pos, 5))
    is_outmatched = view.odds(friends, foes) < (
        settings.queen_stand_odds if is_at_workers else settings.queen_chase_odds
    )
    if not is_at_workers and closest.kind.is_army and (cover := cover_at(view, scene.goal.rally)):
        is_outmatched = is_outmatched or (len(foes) > 1 and not is_covered(cover, closest))
    if in_range and queen.cooldown_loops <= 8:
        scene.commands.attack(
            queen, min(in_range, key=lambda unit: (not unit.kind.is_armed, not unit.kind.is_flying, unit.life))
        )
    elif is_outmatched and abs(queen.pos - scene.goal.rally) > 3:
        scene.commands.move(queen, scene.goal.rally)
    elif not is_outmatched and not in_range:
        scene.commands.attack(queen, closest.pos)
    return True


def _answer_the_call(scene: Scene, queen: Unit) -> bool:
    """Against an attack that the army cannot hold, queens leave the other bases for the rally."""
    view, settings = scene.view, scene.view.settings.strategic.threats
    attackers = [unit for unit in view.intruders if unit.kind.is_army]
    if not within(attackers, queen.pos, settings.queen_call_radius) or value(attackers) < settings.queen_call_value:
        return False
    if view.odds(view.army, view.dangers) > scene.settings.defence.queen_chase_odds:
        return False
    if abs(queen.pos - scene.goal.rally) > 3:
        scene.commands.move(queen, scene.goal.rally)
    return True


def _gap(queen: Unit, other: Unit) -> float:
    return abs(queen.pos - other.pos) - queen.kind.type.radius - other.kind.type.radius


def _is_scout(view: View, unit: Unit) -> bool:
    """One that may stay out of reach for minutes, and is not worth an inject."""
    return unit.kind.counts_as[-1] in ("Overlord", "Observer") or (unit.kind.is_worker and not view.worker_mob)


def post_overlords(scene: Scene) -> None:
    """One watches the enemy's way to us. Any that is threatened flies home."""
    view = scene.view
    overlords = [unit for unit in scene.named("Overlord") if view.loop >= scene.busy_until.get(unit.tag, 0)]
    if not overlords:
        return
    midway = view.terrain.midways[view.memory.enemy_start]
    watcher = nearest(overlords, midway)
    hunters = [unit for unit in view.dangers if unit.kind.air_range >= 0]
    for overlord in overlords if hunters else [watcher]:
        is_hunted = bool(within(hunters, overlord.pos, scene.settings.defence.overlord_alarm_radius))
        watches = overlord is watcher and not is_hunted and overlord.life_share > 0.9
        post = midway if watches else view.terrain.home.mineral_line
        if (watches or is_hunted) and abs(overlord.pos - post) > 3:
            scene.commands.move(overlord, post)
