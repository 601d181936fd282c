"""Turns the goal's wants into purchases, most urgent first."""

import math
from collections import Counter

from ...gamedata.production import Method, Recipe
from ...gamedata.units import Race
from ..commands import Command
from ..geometry import Point, within
from ..goals import ARMY, Want
from ..kinds import KINDS
from ..prices import PURCHASES, needs
from .bank import Bank
from .construction import Construction, walk_loops
from .layout import Layout
from .makers import Makers, WarpIns
from .placement import NEAR, Sites
from .scene import Scene

ROUND_LOOPS = 12
SOON_LOOPS = 130
"""Money and a maker are kept for something that can start within this time."""

LONGEST_WALK_LOOPS = 130
"""Within a base. No builder is looked for while the money is farther off than this."""

ADDON_ABILITIES = {recipe.ability for recipe in PURCHASES if recipe.method == Method.ADDON}

OVER_SHARE = 1.5
SPARE_MINERALS = 110
"""A unit that is over its share of the army by some factor is made only from that many times this spare money."""


class Production:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._construction = Construction()
        self._warp_ins: WarpIns = {}
        self._addon_orders: list[Command] = []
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
        self._next_loop = scene.view.loop + ROUND_LOOPS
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
        self._construction = construction
        self._bank = Bank(scene.view)
        self._sites = Sites(scene, layout, [(job.kind, job.site) for job in construction.jobs])
        self._makers = Makers(scene, self._sites, warp_ins)
        self._unfunded = list(construction.jobs)
        self._counts = scene.view.counts + Counter(job.recipe.product for job in construction.jobs)
        self._counts["HighTemplar"] += 2 * self._counts["Archon"]
        self._stalled: set[str] = set()
        """What has been tried in this round and has to wait."""
        self._crowded: set[tuple[str, Point | None]] = set()
        """What has no room at some place. That does not keep it from being built elsewhere."""

    def spend(self) -> None:
        self._restore_power()
        for want in self._scene.goal.wants:
            try:
                if want.name == ARMY:
                    self._buy_army(want.count)
                else:
                    self._meet(want)
            except Exception:
                self._scene.faults.note(f"Buying {want.name}")
        for job in list(self._unfunded):
            self._fund(job.recipe.product)

    def _meet(self, want: Want) -> None:
        self._fund(want.name)
        while self._count(want) < want.count and want.name not in self._stalled:
            if not self._buy(want.name, want.near):
                if (want.name, want.near) in self._crowded:
                    return
                self._stalled.add(want.name)

    def _count(self, want: Want) -> int:
        if want.near is None:
            return self._counts[want.name]
        jobs = [job.site for job in self._construction.jobs if job.recipe.product == want.name]
        places = jobs + [unit.pos for unit in self._view.named(want.name)]
        return sum(abs(place - want.near) <= NEAR + 1 for place in places)

    def _fund(self, name: str) -> None:
        for job in [job for job in self._unfunded if job.recipe.product == name]:
            self._unfunded.remove(job)
            self._construction.fund(self._scene, job, self._bank, self._tech_loops(job.recipe))

    def _buy(self, name: str, near: Point | None = None) -> bool:
        """Buy one, or else save for it or buy what it needs. Says whether it was bought."""
        recipes = self._view.prices[name]
        for needed in needs(recipes[0], self._view.prices):
            self._meet(Want(needed))
        tech_loops = self._tech_loops(recipes[0])
        if tech_loops > SOON_LOOPS:
            return False
        if recipes[0].method == Method.BUILD:
            return self._build(recipes[0], near, tech_loops)
        wait, recipe, maker = self._makers.soonest(recipes)
        wait = max(wait, tech_loops)
        if maker is None or wait > SOON_LOOPS:
            return False
        saving_loops = self._bank.loops_until(recipe)
        if wait or saving_loops:
            self._bank.reserve(recipe, wait)
            if saving_loops <= SOON_LOOPS and recipe.method != Method.LARVA:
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
        view, kind = self._view, KINDS[recipe.product]
        ready_loops = max(tech_loops, self._bank.loops_until(recipe))
        if ready_loops > LONGEST_WALK_LOOPS * (3 if kind.is_townhall else 1):
            self._bank.reserve(recipe, tech_loops)
            return False
        site = self._sites.find(kind, near)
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
            dark = (unit for unit in self._view.structures if unit.is_ready and not unit.is_working)
            self._power(next((unit.pos for unit in dark if not within(self._view.dangers, unit.pos, 12)), None))

    def _power(self, place: Point | None) -> None:
        """Get a pylon to the place, unless one is on its way."""
        if place is None:
            return
        planned = [job for job in self._construction.jobs if job.recipe.product == "Pylon"]
        rising = [pylon for pylon in self._view.named("Pylon") if not pylon.is_ready]
        if not planned and not within(rising, place, NEAR - 1) and not self._sites.is_powered(place):
            self._buy("Pylon", place)

    def _buy_army(self, wanted_supply: float) -> None:
        """Buy whichever unit of the mix is farthest below its share, until no more can be bought."""
        view = self._view
        mix = {name: weight for name, weight in self._scene.goal.army_mix.items() if self._can_make(name)}
        open_names = set(mix) - self._stalled

        def fielded(name: str) -> float:
            return self._counts[name] * KINDS[name].type.supply

        outside_mix = sum(unit.kind.type.supply for unit in view.army if not mix.keys() & set(unit.kind.counts_as))
        while open_names and (total := sum(map(fielded, mix))) + outside_mix < wanted_supply:
            name = min(sorted(open_names), key=lambda name: (fielded(name) + KINDS[name].type.supply / 2) / mix[name])
            share = mix[name] / sum(mix.values())
            excess = (fielded(name) - 4) / max(1, share * total)
            if excess > OVER_SHARE and self._bank.minerals.free < SPARE_MINERALS * min(excess, 4):
                open_names.remove(name)
            elif not self._buy(name) and not self._buy_earlier_form(name):
                open_names.remove(name)
                self._stalled.add(name)

    def _buy_earlier_form(self, name: str) -> bool:
        """Such as a corruptor, to become a brood lord."""
        recipe = self._view.prices[name][0]
        return recipe.method == Method.MORPH and self._counts[recipe.makers[0]] < 2 and self._buy(recipe.makers[0])

    def _can_make(self, name: str) -> bool:
        view = self._view
        return all(needed in view.tech for needed in needs(view.prices[name][0], view.prices))
