"""Which structure, larva or unit can take an order to make something, and when."""

import math
from collections.abc import Iterator

from ...gamedata.production import Method, Recipe
from ..cached import cached_property
from ..commands import SETTLE_LOOPS
from ..cover import cut_off_townhalls, is_under_fire
from ..geometry import Point, cell, near_any, within
from ..goals import Stance
from ..unit import Unit
from .layout import ADDON_OFFSET
from .placement import TAKES_ADDON, Sites
from .protoss import wants_warp_gates
from .scene import Scene

WARP_RING = [complex(x, y) for x in range(-6, 7, 2) for y in range(-6, 7, 2) if 2 < abs(complex(x, y)) < 6.2]

WarpIns = dict[int, tuple[int, Recipe]]
"""When each warp gate last warped in, and what. The game does not report a gate's cooldown."""


class Makers:
    """The makers at one step, less those that have been given work in it."""

    def __init__(self, scene: Scene, sites: Sites, warp_ins: WarpIns) -> None:
        self._scene = scene
        self._view = scene.view
        self._sites = sites
        self._warp_ins = warp_ins
        self._given: dict[int, int] = {}
        self._queues: dict[int, list[float]] = {}
        """By structure, the loops that each of its orders still takes."""
        self._held: set[int] = set()

    def soonest(self, recipes: tuple[Recipe, ...]) -> tuple[float, Recipe, Unit | None]:
        """The wait in loops, the recipe and the maker. Of equals it takes the one with a reactor, nearest to home."""
        home, best = self._view.terrain.home.pos, (math.inf, False, 0.0)
        found: tuple[Recipe, Unit | None] = recipes[0], None
        for recipe in recipes:
            for maker in self._scene.named(*recipe.makers):
                if (
                    maker.tag not in self._held
                    and (wait := self._wait_loops(maker, recipe)) <= best[0]
                    and wait < math.inf
                ):
                    rank = wait, not self._has_addon(maker, "reactor"), abs(maker.pos - home)
                    if rank < best:
                        best, found = rank, (recipe, maker)
        return best[0], *found

    def hold(self, maker: Unit) -> None:
        """Keep the maker free for something that it cannot start yet."""
        self._held.add(maker.tag)

    def order(self, maker: Unit, recipe: Recipe) -> bool:
        """False if there is no room to warp in."""
        scene, target = self._scene, None
        if recipe.method == Method.WARP:
            if (target := next(self._warp_spots, None)) is None:
                return False
            self._warp_ins[maker.tag] = self._view.loop, recipe
        queued = recipe.method == Method.TRAIN and bool(maker.orders or maker.tag in self._given)
        scene.commands.give(maker, recipe.ability, target, queued=queued)
        self._given[maker.tag] = self._given.get(maker.tag, 0) + 1
        if recipe.method != Method.TRAIN:
            self.hold(maker)
            scene.busy_until[maker.tag] = self._view.loop + SETTLE_LOOPS
        return True

    def _wait_loops(self, maker: Unit, recipe: Recipe) -> float:
        view = self._view
        is_in_game = recipe.ability in maker.kind.abilities
        if not is_in_game or not self._scene.lessons.may_try(maker.tag, recipe.ability, view.loop):
            return math.inf
        if not maker.kind.is_structure:
            if self._cut_off and view.kind(recipe.product).is_army and within(self._cut_off, maker.pos, 6):
                return math.inf
            if recipe.method != Method.MORPH:
                return 0
            is_busy = maker.tag in view.roles.busy or within(view.dangers, maker.pos, 12)
            return math.inf if is_busy else 0
        if (
            maker.kind.is_flying
            or view.loop < self._scene.busy_until.get(maker.tag, 0)
            or not maker.is_working
            or (recipe.needs_techlab and not self._has_addon(maker, "techlab"))
        ):
            return math.inf
        if recipe.method == Method.WARP:
            return self._warp_wait_loops(maker)
        if maker.kind.name == "Gateway" and wants_warp_gates(self._scene):
            return math.inf  # It turns into a warp gate only when idle.
        if recipe.method == Method.ADDON and (maker.proto.add_on_tag or not self._sites.has_addon_room(maker.pos)):
            return math.inf
        if recipe.method == Method.ADDON and is_under_fire([maker.pos + ADDON_OFFSET], view.dangers):
            return math.inf
        if (queue := self._queues.get(maker.tag)) is None:
            recipes = view.prices.by_ability_id
            queue = [_loops_left(recipes.get(order.ability_id), order.progress) for order in maker.orders]
            self._queues[maker.tag] = queue
        remaining = queue + [math.inf] * self._given.get(maker.tag, 0)
        if recipe.method != Method.TRAIN:
            return max(remaining, default=0)
        lines = 2 if self._has_addon(maker, "reactor") else 1
        if len(remaining) < lines:
            # A host still shows its add-on's order, and refuses others, in the step in which the add-on is done.
            return math.inf if queue and remaining[0] == math.inf else 0
        waiting = len(remaining) - lines
        ahead_loops = self._scene.settings.production.queue_ahead_loops
        return max(0, sorted(remaining[:lines])[waiting] - ahead_loops) if waiting < lines else math.inf

    def _has_addon(self, maker: Unit, trait: str) -> bool:
        addon = self._view.own.get(maker.proto.add_on_tag) if maker.kind.name in TAKES_ADDON else None
        return addon is not None and addon.is_ready and trait in addon.kind.type.traits

    def _warp_wait_loops(self, gate: Unit) -> float:
        if gate.tag not in self._warp_ins:
            return 0
        loop, recipe = self._warp_ins[gate.tag]
        if self._scene.lessons.was_refused(gate.tag, recipe.ability, loop):
            return 0
        return max(0, loop + recipe.cooldown_loops + 2 - self._view.loop)

    @cached_property
    def _cut_off(self) -> list[Unit]:
        return cut_off_townhalls(self._view)

    @cached_property
    def _warp_spots(self) -> Iterator[Point]:
        """Round the pylons nearest to the front, best first. Only a pylon by a nexus or a gate warps in fast."""
        view, rally, slow_cells = self._view, self._scene.goal.rally, self._scene.settings.production.slow_warp_cells
        if self._scene.goal.stance == Stance.PRESS and not view.is_attacked:
            rally = view.memory.enemy_start.pos
        pylons = [pylon for pylon in view.named("Pylon") if pylon.is_ready]
        fast = near_any(pylons, view.named("Nexus", "WarpGate"), 7.5)
        pylons.sort(key=lambda pylon: abs(pylon.pos - rally) + slow_cells * (pylon not in fast))
        given: list[Point] = []
        for pylon in pylons[:3]:
            around = within([*view.own.values(), *view.enemies], pylon.pos, 8)
            # The shift differs from step to step, so that a spot which the game refuses is not tried for ever.
            for spot in (pylon.pos + offset + 0.25 * (view.loop // 8 % 3 - 1) for offset in WARP_RING):
                if (
                    not within(around, spot, 1.5)
                    and all(abs(spot - one) > 1.5 for one in given)
                    and self._is_open(spot)
                ):
                    given.append(spot)
                    yield spot

    def _is_open(self, spot: Point) -> bool:
        corners = [spot + 0.7 * corner for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)]
        can_stand = all(self._view.terrain.can_walk(at) and not self._sites.occupied[cell(at)] for at in corners)
        return can_stand and self._sites.is_powered(spot)


def _loops_left(recipe: Recipe | None, progress: float) -> float:
    """A morph or an add-on reports no progress."""
    return max(1, (1 - progress) * recipe.loops) if recipe and recipe.method == Method.TRAIN else math.inf
