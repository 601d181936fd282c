"""Turns a build into wants, most urgent first. The bot's own production buys them."""

from collections.abc import Iterator

from ...gamedata.buffs import BUFFS
from ...gamedata.supply import MOST_SUPPLY
from ...layers.goals import ARMY, Want
from ...layers.reactive.scene import Scene
from ...layers.view import View
from .build import Build, BuildStep
from .places import Places

SUPPLY_EACH = 8
SUPPLY_RATES = {"Barracks": 1.3, "BarracksReactor": 1.3, "Gateway": 1.8, "WarpGate": 2.2, "Queen": 3, "SpawningPool": 2}
SUPPLY_RATES |= dict.fromkeys(("Factory", "Starport", "Stargate", "RoboticsFacility", "RoachWarren", "Spire"), 2)
SUPPLY_RATES |= dict.fromkeys(("CommandCenter", "OrbitalCommand", "Nexus", "Hatchery", "Lair"), 1.9)
SUPPLY_RATES |= {"FusionCore": 4}
"""About how much supply each uses up while a depot, a pylon or an overlord is made."""

SPARE_MINERALS = 400
"""With more than the attack can spend, it begins on the macro game."""

FEWEST_MINERS = 6
"""Once an all-in is under way, only so many workers come before its army."""


class Spending:
    def __init__(self, build: Build, macro: Build) -> None:
        self._build, self._macro = build, macro
        self._most_workers = 0

    def is_macro(self, view: View) -> bool:
        return view.build_seconds >= self._build.macro_seconds

    def mix(self, view: View) -> dict[str, float]:
        return self._build.army | self._macro.army if self.is_macro(view) else self._build.army

    def wants(self, view: View, places: Places, has_launched: bool) -> tuple[Want, ...]:
        build, worker = self._build, view.race.worker
        self._most_workers = max(self._most_workers, view.counts[worker])
        wants = list(self._supply(view))
        if view.is_hunting and view.enemy_structures:
            wants += [Want(view.race.gas), Want(view.race.hunter, 3)]
        if self.is_macro(view):
            own = [step for step in build.steps if not step.place and build.macro_seconds]
            # Under attack even a greedy player makes an army, and an attacker keeps one up as it grows.
            floor = MOST_SUPPLY if view.is_attacked else self._most_workers * 0.6 * bool(build.macro_seconds)
            wants += [Want(ARMY, floor), *self._follow(view, places, own, build.workers)]
            steps = self._macro.steps if build.macro_seconds else build.steps
            return *wants, *self._follow(view, places, steps, self._macro.workers), Want(ARMY, MOST_SUPPLY)
        first_workers = FEWEST_MINERS if has_launched and build.pulled_workers else build.workers
        wants += [*self._follow(view, places, build.steps, first_workers), Want(ARMY, MOST_SUPPLY)]
        if view.minerals > SPARE_MINERALS and all(view.counts[step.name] for step in build.steps[:3]):
            wants += self._follow(view, places, self._macro.steps, self._macro.workers)
        return tuple(wants)

    def _follow(
        self, view: View, places: Places, steps: list[BuildStep] | tuple[BuildStep, ...], workers: int
    ) -> Iterator[Want]:
        """Each step comes after the workers that it waits for, and before any more."""
        for step in steps:
            yield Want(view.race.worker, min(step.workers, workers))
            if step.workers <= self._most_workers and (not step.after or view.counts[step.after]):
                yield from _placed(step, view, places)
        yield Want(view.race.worker, min(workers, 24 * len(view.townhalls) + 4))

    def _supply(self, view: View) -> Iterator[Want]:
        name, first = view.race.supply, self._build.steps[0]
        is_opening = first.workers <= self._most_workers and not view.counts[first.name]
        if view.supply_cap >= MOST_SUPPLY or (is_opening and view.supply_used <= view.supply_cap):
            return
        finished = sum(unit.is_ready for unit in view.named(name, "SupplyDepotLowered"))
        rate = sum(
            SUPPLY_RATES[unit.kind.name] for unit in view.named(*SUPPLY_RATES) if unit.proto.build_progress > 0.6
        )
        lack = view.supply_used + rate * (1 + view.supply_used / 120) - view.supply_cap
        if lack > 0:
            yield Want(name, finished + 1 + lack // SUPPLY_EACH)

    def chrono_boost(self, scene: Scene) -> None:
        view = scene.view
        nexus = next((unit for unit in view.named("Nexus") if unit.energy >= 50 and unit.is_ready), None)
        if nexus is None or "Pylon" not in view.tech:
            return
        boost = BUFFS["ChronoBoostEnergyCost"].id
        for structure in view.named(*self._build.chrono, *self._macro.chrono * self.is_macro(view)):
            if any(order.progress < 0.5 for order in structure.orders) and not structure.has_buff(boost):
                scene.cast(nexus, "EFFECT_CHRONOBOOSTENERGYCOST", structure)
                return


def _placed(step: BuildStep, view: View, places: Places) -> Iterator[Want]:
    if step.place == "bases":
        yield from (
            Want(step.name, step.count, base.mineral_line) for base, hall in view.bases.items() if hall.is_ready
        )
    else:
        yield Want(step.name, step.count, {"proxy": places.proxy, "front": places.front}.get(step.place or ""))
