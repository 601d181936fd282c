"""Turns the goal's wants into purchases, most urgent first."""

import math
from collections import defaultdict

from ...gamedata.production import Method, Recipe
from ...gamedata.units import Race
from ..commands import UnitOrder
from ..geometry import Point, within
from ..goals import ARMY
from ..prices import PURCHASES
from ..unit import supply
from .bank import Bank
from .construction import Construction, walk_loops
from .layout import Layout
from .makers import Makers, WarpIns
from .placement import Sites
from .protoss import open_warp_gates
from .scene import Scene

ADDON_ABILITIES = {recipe.ability for recipe in PURCHASES if recipe.method == Method.ADDON}


class Production:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._construction = Construction()
        self._warp_ins: WarpIns = {}
        self._addon_orders: list[UnitOrder] = []
        self._next_loop = 0
        self._skips = 0

    def __call__(self, scene: Scene) -> None:
        # An order may be missing from the next observation, and would then be bought twice.
        self._skips -= 1
        if scene.view.loop < self._next_loop or self._skips > 0:
            return
        given = len(scene.commands)
        self._construction.review(scene)
        self._review_addons(scene)
        Round(scene, self._layout, self._construction, self._warp_ins).spend()
        self._next_loop = scene.view.loop + scene.settings.production.round_loops
        self._skips = 2 * (len(scene.commands) > given)
        self._addon_orders = [command for command in scene.commands[given:] if command.ability in ADDON_ABILITIES]

    def _review_addons(self, scene: Scene) -> None:
        """The game accepts an order for an add-on whose place is blocked, and then drops it without a word."""
        for command in self._addon_orders:
            host = scene.view.own.get(command.unit.tag)
            if host and not host.orders and not host.proto.add_on_tag:
                scene.lessons.note_refusal(host.tag, command.ability, scene.view.loop)


class Round:
    """One pass over the wants."""

    def __init__(self, scene: Scene, layout: Layout, construction: Construction, warp_ins: WarpIns) -> None:
        self._scene = scene
        self._view = scene.view
        self._settings = scene.settings.production
        self._construction = construction
        self._bank = Bank(scene.view)
        self._sites = Sites(scene, layout, [(job.kind, job.site) for job in construction.jobs])
        self._makers = Makers(scene, self._sites, warp_ins)
        self._unfunded = list(construction.jobs)
        self._counts = defaultdict(int, scene.view.counts)
        for job in construction.jobs:
            self._counts[job.recipe.product] += 1
        self._counts["HighTemplar"] += 2 * self._counts["Archon"]
        self._stalled: set[str] = set()
        """What has been tried in this round and has to wait."""
        self._crowded: set[tuple[str, Point | None]] = set()
        """What has no room at some place. That does not keep it from being built elsewhere."""

    def spend(self) -> None:
        self._restore_power()
        open_warp_gates(self._scene, self._bank)
        counts = self._counts
        for want in self._scene.goal.wants:
            if counts[want.name] >= want.count and want.near is None and not self._unfunded:
                continue  # Most wants are met, and the call would be most of their cost.
            try:
                if want.name == ARMY:
                    self._buy_army(want.count)
                else:
                    self._meet(want.name, want.count, want.near)
            except Exception:
                self._scene.faults.note(f"Buying {want.name}")
        for job in list(self._unfunded):
            self._fund(job.recipe.product)

    def _meet(self, name: str, count: float = 1, near: Point | None = None) -> None:
        if self._unfunded:
            self._fund(name)
        while name not in self._stalled and (self._counts[name] if near is None else self._count(name, near)) < count:
            if not self._buy(name, near):
                if (name, near) in self._crowded:
                    return
                self._stalled.add(name)

    def _count(self, name: str, near: Point) -> int:
        jobs = [job.site for job in self._construction.jobs if job.recipe.product == name]
        places = jobs + [unit.pos for unit in self._view.named(name)]
        return sum(abs(place - near) <= self._settings.near_radius + 1 for place in places)

    def _fund(self, name: str) -> None:
        for job in [job for job in self._unfunded if job.recipe.product == name]:
            self._unfunded.remove(job)
            self._construction.fund(self._scene, job, self._bank, self._tech_loops(job.recipe))

    def _buy(self, name: str, near: Point | None = None) -> bool:
        """Buy one, or else save for it or buy what it needs. Says whether it was bought."""
        recipes, soon_loops = self._view.prices[name], self._settings.soon_loops
        for needed in self._view.prices.needs[name]:
            self._meet(needed)
        tech_loops = self._tech_loops(recipes[0])
        if tech_loops > soon_loops:
            return False
        if recipes[0].method == Method.BUILD:
            return self._build(recipes[0], near, tech_loops)
        if recipes[0].supply > max(0, self._bank.supply):
            return False
        wait, recipe, maker = self._makers.soonest(recipes)
        wait = max(wait, tech_loops)
        if maker is None or wait > soon_loops:
            return False
        saving_loops = self._bank.loops_until(recipe)
        if wait or saving_loops:
            self._bank.reserve(recipe, wait)
            if saving_loops <= soon_loops and recipe.method != Method.LARVA:
                self._makers.hold(maker)
            return False
        if not self._makers.order(maker, recipe):
            return False
        self._bank.pay(recipe)
        self._counts[name] += recipe.count
        return True

    def _tech_loops(self, recipe: Recipe) -> float:
        """How long until its requirements are met by what is being built."""
        wait = 0.0
        for name in recipe.requires:
            if name not in self._view.tech:
                wait = max(wait, min((unit.loops_until_ready for unit in self._view.named(name)), default=math.inf))
        return wait

    def _build(self, recipe: Recipe, near: Point | None, tech_loops: float) -> bool:
        """Send a builder so that it arrives with the money."""
        view, kind = self._view, self._view.kind(recipe.product)
        ready_loops = max(tech_loops, self._bank.loops_until(recipe))
        if ready_loops > self._settings.longest_walk_loops * (3 if kind.is_townhall else 1):
            self._bank.reserve(recipe, tech_loops)
            return False
        site = self._sites.find_again(kind, near)
        if site is None:
            if "needs_power" in kind.type.traits:
                self._power(near or self._sites.unpowered_slot(kind))
            if near is not None and ("needs_power" not in kind.type.traits or self._sites.is_powered(near)):
                self._crowded.add((recipe.product, near))
            return False
        builder = self._scene.free_worker(site)
        if builder is None:
            return False
        if ready_loops > walk_loops(view, builder, site) * 0.8:
            self._bank.reserve(recipe, tech_loops)
            return False
        self._sites.take(kind, site)
        job = self._construction.start(self._scene, recipe, site, builder)
        self._construction.fund(self._scene, job, self._bank, tech_loops)
        self._counts[recipe.product] += 1
        return True

    def _restore_power(self) -> None:
        if self._view.race.race == Race.PROTOSS:
            unpowered = [unit for unit in self._view.structures if not unit.proto.is_powered]
            dark = (unit for unit in unpowered if "needs_power" in unit.kind.type.traits and unit.is_ready)
            self._power(next((unit.pos for unit in dark if not within(self._view.dangers, unit.pos, 12)), None))

    def _power(self, place: Point | None) -> None:
        """Get a pylon to the place, unless one is on its way."""
        if place is None:
            return
        planned = [job for job in self._construction.jobs if job.recipe.product == "Pylon"]
        rising = [pylon for pylon in self._view.named("Pylon") if not pylon.is_ready]
        is_coming = planned or within(rising, place, self._settings.near_radius - 1)
        if not is_coming and not self._sites.is_powered(place):
            self._buy("Pylon", place)

    def _buy_army(self, wanted_supply: float) -> None:
        """Buy whichever unit of the mix is farthest below its share, until no more can be bought."""
        view, settings, counts = self._view, self._settings, self._counts
        mix = {name: weight for name, weight in self._scene.goal.army_mix.items() if self._can_make(name)}
        if not (open_names := sorted(mix.keys() - self._stalled)):
            return
        each = {name: view.kind(name).type.supply for name in mix}
        others = [group for group in view.own_by_name.values() if mix.keys().isdisjoint(group[0].kind.counts_as)]
        outside_mix = sum(
            [supply(unit for unit in group if unit.is_ready) for group in others if group[0].kind.is_army]
        )
        while open_names and (total := sum([counts[name] * each[name] for name in mix])) + outside_mix < wanted_supply:
            name = min(open_names, key=lambda name: (counts[name] * each[name] + each[name] / 2) / mix[name])
            excess = (counts[name] * each[name] - 4) / max(1, mix[name] / sum(mix.values()) * total)
            if excess > settings.over_share and self._bank.minerals.free < settings.spare_minerals * min(excess, 4):
                open_names.remove(name)
            elif not self._buy(name) and not self._buy_earlier_form(name):
                open_names.remove(name)
                self._stalled.add(name)

    def _buy_earlier_form(self, name: str) -> bool:
        """Such as a corruptor, to become a brood lord."""
        recipe = self._view.prices[name][0]
        return recipe.method == Method.MORPH and self._counts[recipe.makers[0]] < 2 and self._buy(recipe.makers[0])

    def _can_make(self, name: str) -> bool:
        return self._view.tech.issuperset(self._view.prices.needs[name])
