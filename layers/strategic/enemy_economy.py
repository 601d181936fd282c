"""The enemy's workers and income, as far as scouting bounds them, and what that leaves for an army."""

import math

from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.units import Race
from ..curves import at
from ..geometry import Point, within
from ..intel import has_expanded
from ..terrain import Base
from ..view import MULE_IN_WORKERS, View
from .threats import ALL_INS

WORKERS_PER_BASE = 22
ALL_IN_DRONES = 18
EXPANDS_AT_WORKERS = 20
INCOME_PER_WORKER_SECOND = 0.93
NEW_WORKERS_PER_BASE_SECOND = 1 / 13
LONGEST_TICK_SECONDS = 10
FIRST_MULE_SECONDS = 115
SUPPLY_MARKUP = 1.2
"""A unit's price with that of its supply, over its price."""

MINING_RADIUS = 12
UNSEEN_AT_A_BASE = 2
"""Builders, and those in the gas."""


class EnemyEconomy:
    """Runs a usual player's economy forward. No base has more workers than were counted there and made since."""

    def __init__(self) -> None:
        self.workers = math.inf
        """It starts as ours."""
        self._mined = 0.0
        self._seconds = 0.0
        self._killed_workers = 0
        self._is_all_in = self._has_tech = False
        self._counted: dict[Base, tuple[int, float]] = {}
        """The workers at each base, and the second at which they were counted."""
        self._bounded_seconds = 0.0
        """When a count last lowered `workers`."""
        self._structures: dict[Point, tuple[bool, float]] = {}
        """Every one that was ever seen: whether it is a townhall, and its value."""

    def update(self, view: View, threats: frozenset[str] = frozenset()) -> None:
        settings, elapsed = view.settings.strategic, view.seconds - self._seconds
        self.workers = view.starting_workers if self.workers == math.inf else self.workers
        self._is_all_in = not threats.isdisjoint(ALL_INS) and not has_expanded(view)
        self._has_tech = "tech" in threats
        curve = settings.greedy_workers if "greed" in threats else settings.usual_workers
        self._structures |= {one.pos: (one.kind.is_townhall, one.kind.value) for one in view.enemy_structures}
        bases, ticks = _likely_bases(view, "greed" in threats), math.ceil(elapsed / LONGEST_TICK_SECONDS)
        orbitals = sum(hall.kind.name == "OrbitalCommand" for hall in view.enemy_townhalls)
        has_one = view.memory.enemy_race == Race.TERRAN and view.build_seconds > FIRST_MULE_SECONDS
        mules = MULE_IN_WORKERS * max(orbitals, has_one)
        shown = view.memory.killed_army_value + view.enemy_army_value
        for tick in range(1, ticks + 1):
            seconds = view.build_seconds - elapsed * (1 - tick / ticks)
            # A player with few workers has not taken the bases that we have yet to look at.
            held = min(len(bases), max(len(view.enemy_bases), 1 + self.workers // EXPANDS_AT_WORKERS))
            most = min(at(curve, seconds), WORKERS_PER_BASE * held)
            if self._is_all_in:
                most = min(most, ALL_IN_DRONES if view.memory.enemy_race == Race.ZERG else WORKERS_PER_BASE)
            # The army that we have seen may account for all that it has mined.
            has_money = self.army_bought(view) >= shown * tick / ticks
            made = NEW_WORKERS_PER_BASE_SECOND * held * elapsed / ticks * has_money
            self.workers = max(self.workers, min(self.workers + made, most))
            miners = min(self.workers, WORKERS_PER_BASE * len(bases)) + mules
            factor = at(settings.cheating_income, seconds) if view.memory.enemy_cheats else 1
            self._mined += factor * miners * INCOME_PER_WORKER_SECOND * elapsed / ticks
        self.workers = max(0, self.workers - (view.memory.killed_workers - self._killed_workers))
        self._seconds, self._killed_workers = view.seconds, view.memory.killed_workers
        self._correct(view, bases)

    def army_bought(self, view: View) -> float:
        """The value of all the army that it can have paid for."""
        settings, structures = view.settings.strategic, self._structures.values()
        workers = self.workers + self._killed_workers - view.starting_workers
        townhalls = max(sum(is_townhall for is_townhall, _ in structures), math.ceil(self.workers / WORKERS_PER_BASE))
        prices = view.kind(view.race.worker).value * SUPPLY_MARKUP, view.kind(view.race.townhall).value
        spare = self._mined - workers * prices[0] - max(0, townhalls - 1) * prices[1]
        growing, attacking = at(settings.usual_technology, spare), at(settings.one_base_technology, spare)
        usual = growing if townhalls > 1 and not self._is_all_in else attacking
        usual = max(usual, (growing + attacking) / 2 * self._has_tech)
        seen = sum(value for is_townhall, value in structures if not is_townhall)
        return max(0, spare - max(usual, seen)) / SUPPLY_MARKUP

    def _correct(self, view: View, bases: list[Base]) -> None:
        """By the workers that we have seen, and those that we would have seen."""
        look_seconds, seconds = view.settings.strategic.look_seconds, view.seconds
        lately = view.loop - look_seconds * LOOPS_PER_SECOND
        seen = [one for one in view.memory.enemy_units.values() if one.kind.is_worker and one.seen_loop > lately]
        mining = view.terrain.bases_near([hall for hall in view.enemy_townhalls if hall.is_ready], 6)
        for base in (base for base in bases if view.has_seen(base.pos) and view.seconds_unseen(base.pos) < 2):
            if base not in mining:
                self._counted[base] = 0, seconds
            elif all(view.has_seen(field) and view.seconds_unseen(field) < look_seconds for field in base.minerals):
                self._counted[base] = len(within(seen, base.pos, MINING_RADIUS)) + UNSEEN_AT_A_BASE, seconds
        counts = (self._counted.get(base, (WORKERS_PER_BASE, seconds)) for base in bases)
        most = sum(count + NEW_WORKERS_PER_BASE_SECOND * (seconds - then) for count, then in counts)
        # Workers that run from our army are not where they are counted.
        if most < self.workers and not any(within(view.army, base.pos, MINING_RADIUS)[2:] for base in bases):
            # It has fallen behind little by little, so half of the gap has not been mining.
            since = min(seconds - self._bounded_seconds, 2 * (self.workers - most) / NEW_WORKERS_PER_BASE_SECOND)
            self._mined -= (self.workers - most) * INCOME_PER_WORKER_SECOND * since / 2
            self.workers, self._bounded_seconds = most, seconds
        self.workers = max(self.workers, len(seen))


def _likely_bases(view: View, is_greedy: bool) -> list[Base]:
    """Those that we know of, and of the next two sites those that we have not seen lately."""
    free = [
        base
        for base in view.terrain.bases_by_walk(view.memory.enemy_start)
        if base not in view.enemy_bases and base not in view.bases
    ]
    bases = list(view.enemy_bases)
    for base in free[:2]:
        is_fresh = view.seconds_unseen(base.pos) < view.settings.strategic.stale_base_seconds
        if is_fresh and view.has_seen(base.pos) and not is_greedy:
            break
        bases.append(base)
    return bases
