"""Add-on swaps: a producer that needs an add-on flies to one that nobody is using."""

from dataclasses import dataclass

from ...gamedata.clock import LOOPS_PER_SECOND
from ..geometry import Point, nearest, within
from ..unit import Unit
from .layout import ADDON_OFFSET, Layout
from .placement import TAKES_ADDON, Sites
from .scene import Scene

ADDONS = ("TechLab", "Reactor")
HOSTS = sorted(TAKES_ADDON)
FLYING_HOSTS = [f"{host}Flying" for host in HOSTS]
HOLD_LOOPS = 60
"""A producer is given no other work for so long after each look."""


@dataclass
class Flight:
    site: Point
    deadline_loop: float


class AddonSwaps:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._flights: dict[int, Flight] = {}

    def __call__(self, scene: Scene) -> None:
        if not self._flights and not scene.view.is_attacked:
            self._plan(scene)
        self._flights = {tag: flight for tag, flight in self._flights.items() if _flies(scene, tag, flight)}
        for host in scene.named(*FLYING_HOSTS):
            if host.tag not in self._flights and not host.orders:
                self._land_anywhere(scene, host)

    def _plan(self, scene: Scene) -> None:
        view, loop = scene.view, scene.view.loop
        bare = [host for host in scene.named(*HOSTS) if _is_idle(host) and not host.proto.add_on_tag]
        for want in scene.goal.wants if bare else ():
            hosts = [host for host in bare if want.name.startswith(host.kind.name)]
            if not hosts or view.counts[want.name] >= want.count:
                continue
            for site, donor in _spare(scene, want.name.removeprefix(hosts[0].kind.name)):
                host = nearest(hosts, site)
                is_near = abs(host.pos - site) < scene.settings.production.swap_cells
                if is_near and scene.lessons.may_build_at(site, loop) and not within(view.dangers, site, 15):
                    deadline = loop + scene.settings.production.swap_seconds * LOOPS_PER_SECOND
                    self._flights[host.tag] = Flight(site, deadline)
                    if donor:
                        self._flights[donor.tag] = Flight(host.pos, deadline)
                    return

    def _land_anywhere(self, scene: Scene, host: Unit) -> None:
        """One whose place was taken meanwhile."""
        view = scene.view
        if site := Sites(scene, self._layout, []).find(view.kind(host.kind.name.removesuffix("Flying"))):
            self._flights[host.tag] = Flight(
                site, view.loop + scene.settings.production.swap_seconds * LOOPS_PER_SECOND
            )


def _flies(scene: Scene, tag: int, flight: Flight) -> bool:
    """Gives the next order of the flight, unless that is over."""
    view, host = scene.view, scene.view.own.get(tag)
    if host is None or tag in scene.roles.taken or (host.pos == flight.site and not host.kind.is_flying):
        return False
    if view.loop > flight.deadline_loop:
        scene.lessons.note_bad_site(flight.site, view.loop)
        return False
    scene.busy_until[tag] = view.loop + HOLD_LOOPS
    if not host.orders:
        if not host.kind.is_flying:
            scene.cast(host, "LIFT")
        elif all(other.pos != flight.site or other.kind.is_flying for other in view.structures):
            scene.cast(host, "LAND", flight.site)
    return True


def _spare(scene: Scene, addon: str) -> list[tuple[Point, Unit | None]]:
    """The places beside such add-ons that have lost their host or are of no use to it, and any host that is there."""
    if addon not in ADDONS:
        return []
    view = scene.view
    spare: list[tuple[Point, Unit | None]] = [(one.pos - ADDON_OFFSET, None) for one in scene.named(addon)]
    spare = [(site, None) for site, _ in spare if not within(view.structures, site, 2)]
    wall = view.terrain.wall.barracks if view.terrain.wall else None
    for host in scene.named(*HOSTS):
        own = view.own.get(host.proto.add_on_tag)
        is_free = own and own.kind.name.endswith(addon) and _is_idle(own) and _is_idle(host) and host.pos != wall
        if is_free and not _is_of_use(scene, host, addon):
            spare.append((host.pos, host))
    return spare


def _is_of_use(scene: Scene, host: Unit, addon: str) -> bool:
    """Whether the goal asks for that add-on, or for anything that the host makes or researches with it."""
    view, name = scene.view, host.kind.name + addon
    lacking = [want.name for want in scene.goal.wants if want.name == name or view.counts[want.name] < want.count]
    recipes = [recipe for wanted in (*lacking, *scene.goal.army_mix) for recipe in view.prices.get(wanted, ())]
    return name in lacking or any(
        name in recipe.makers or (host.kind.name in recipe.makers and recipe.needs_techlab == (addon == "TechLab"))
        for recipe in recipes
        if recipe.supply or name in recipe.makers
    )


def _is_idle(structure: Unit) -> bool:
    return structure.is_ready and not structure.orders
