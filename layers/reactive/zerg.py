"""Zerg upkeep: queens, creep and overlords."""

import numpy as np

from ...gamedata.abilities import ABILITIES
from ...gamedata.buffs import BUFFS
from ...gamedata.units import Race
from ..cover import cut_off_townhalls
from ..geometry import Point, box, corner_of, nearest, positions, squares, towards, within
from ..intel import has_expanded
from .layout import Layout
from .queen_defence import defend
from .scene import Scene

TUMOURS = ("CreepTumor", "CreepTumorQueen", "CreepTumorBurrowed")
TUMOUR_REACH = 9
TUMOUR_WAIT_LOOPS = 320
"""A tumour cannot spread for a while after it has burrowed."""

TUMOUR_ENERGY = ABILITIES["BUILD_CREEPTUMOR_QUEEN"].energy

AT_RALLY = 6


class Queens:
    """Queens defend first. Then each hatchery's nearest one injects, and the others spread creep."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._spread_loops: dict[int, float] = {}
        """When each tumour may next try to spread."""

    def __call__(self, scene: Scene) -> None:
        view, settings = scene.view, scene.settings.defence
        queens = [queen for queen in scene.free(view.named("Queen")) if not defend(scene, queen)]
        cut_off = cut_off_townhalls(view)
        queens = [queen for queen in queens if not within(cut_off, queen.pos, 8)]
        hatcheries = [one for one in view.townhalls if one.is_ready and one not in cut_off]
        for hatchery in hatcheries[: settings.most_injectors]:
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


def post_overlords(scene: Scene) -> None:
    """One watches the enemy's natural while that is in doubt, and then its way to us. A hunted one flies home."""
    view = scene.view
    overlords = [unit for unit in scene.named("Overlord") if view.loop >= scene.busy_until.get(unit.tag, 0)]
    if not overlords:
        return
    midway = view.terrain.midways[view.memory.enemy_start]
    is_in_doubt = not has_expanded(view) and view.build_seconds < scene.settings.scouting.watch_ends_seconds
    is_in_doubt = is_in_doubt and view.memory.enemy_race == Race.PROTOSS  # Marines and queens are out too soon.
    lookout = view.terrain.lookouts[view.memory.enemy_start] if is_in_doubt else midway
    watcher = nearest(overlords, lookout)
    hunters = [unit for unit in view.dangers if unit.kind.air_range >= 0]
    defence = scene.settings.defence
    for overlord in overlords if hunters else [watcher]:
        radius = defence.lookout_alarm_radius if overlord is watcher else defence.overlord_alarm_radius
        is_hunted = bool(within(hunters, overlord.pos, radius))
        watches = overlord is watcher and not is_hunted and overlord.life_share > 0.9
        post = lookout if watches else view.terrain.home.mineral_line
        if (watches or is_hunted) and abs(overlord.pos - post) > 1:
            scene.commands.move(overlord, post)
