"""Terran townhalls that fly: away from an attack that they cannot survive, and from a base that is mined out."""

from collections import Counter

from ..geometry import Point, within
from ..unit import Unit
from .layout import Layout
from .placement import Sites
from .scene import Scene

MOST_LANDINGS = 5
"""After so many tries, something unseen is taken to block the site, such as a burrowed zergling."""

HOLD_LOOPS = 40
"""No worker is queued for so long, since a townhall with a queue cannot lift."""


class Lifting:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._landings: Counter[Point] = Counter()

    def __call__(self, scene: Scene) -> None:
        view, sites = scene.view, Sites(scene, self._layout, [])
        settings = scene.settings.defence
        flying = scene.named("CommandCenterFlying", "OrbitalCommandFlying")
        # With no minerals anywhere, gas is no reason to stay: nothing would pay for the next base.
        is_broke = not any(view.memory.mineral_fields[base] for base in view.bases)
        for base, townhall in view.bases.items():
            self._landings.pop(base.pos, None)
            if not townhall.is_ready or "LIFT" not in townhall.kind.abilities or townhall.tag in scene.roles.taken:
                continue
            attackers = within(view.dangers, townhall.pos, settings.lift_radius)
            can_follow = sum(unit.kind.air_range >= 0 for unit in attackers) > len(attackers) / 3
            is_doomed = bool(attackers) and townhall.life_share < settings.lift_below and not can_follow
            is_spent = is_broke or not (view.memory.mineral_fields[base] or within(view.gas_buildings, base.pos, 11))
            if is_doomed or (is_spent and not flying and sites.find(townhall.kind)):
                scene.busy_until[townhall.tag] = view.loop + HOLD_LOOPS
                is_training = townhall.orders and "CANCEL_LAST" in townhall.kind.abilities
                scene.cast(townhall, "CANCEL_LAST" if is_training else "LIFT")
                flying = [*flying, townhall]
        for townhall in flying:
            if townhall.kind.is_flying:
                self._fly(scene, sites, townhall)

    def _fly(self, scene: Scene, sites: Sites, townhall: Unit) -> None:
        view = scene.view
        attackers = within(view.dangers, townhall.pos, scene.settings.defence.lift_radius)
        if attackers:
            self._landings.clear()
        if any(unit.kind.air_range >= 0 for unit in attackers):
            scene.commands.move(townhall, scene.goal.rally)
        elif attackers:
            if townhall.is_doing("LAND"):
                scene.cast(townhall, "STOP")
        elif not townhall.is_doing("LAND") and (site := sites.landing(townhall)):
            if self._landings[site] < MOST_LANDINGS:
                self._landings[site] += scene.cast(townhall, "LAND", site)
            else:
                del self._landings[site]
                scene.lessons.note_bad_site(site, view.loop)
                view.memory.suspect_sites[site] = site
