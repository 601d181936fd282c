"""What the enemy probably has, beyond what is in sight."""

import math
from collections import defaultdict

import numpy as np

from ..geometry import near_any
from ..kinds import KINDS, Kind
from ..unit import value
from ..view import View

USUAL_WORKERS = ((0, 120, 240, 360, 480, 600), (12, 21, 34, 50, 63, 70))
"""Seconds of the game, and the workers of a player who is left alone."""

USUAL_ARMY_SHARE = ((100, 180, 300, 420, 540), (0, 0.25, 0.35, 0.5, 0.7))
"""Seconds of the game, and the share of such a player's income that goes into the army."""

ALL_IN_ARMY_SHARE = 0.65
WORKERS_PER_BASE = 22
INCOME_PER_WORKER_SECOND = 0.95
NEW_WORKERS_PER_BASE_SECOND = 1 / 14
FULL_ARMY_VALUE = 10_500
FASTEST_PACE = 1.5
LEAST_TO_JUDGE = 700
LONGEST_TICK_SECONDS = 10
STALE_SECONDS = 75
"""A site that has been out of sight for so long may have been taken."""

SHOWDOWN_SECONDS = 20
"""With our army at its townhall, what the enemy has shows itself in about this time."""

MIX_MEMORY_SECONDS = 150
ARTILLERY = {"SiegeTank", "LurkerMP", "Disruptor", "Colossus"}
PORTENTS = {
    "Spire": ("Mutalisk", 5),
    "GreaterSpire": ("BroodLord", 4),
    "LurkerDenMP": ("LurkerMP", 3),
    "RoachWarren": ("Roach", 4),
    "Stargate": ("VoidRay", 1),
    "FleetBeacon": ("Carrier", 2),
    "RoboticsBay": ("Colossus", 1),
    "FusionCore": ("Battlecruiser", 2),
}
"""The units that a structure foretells."""


def role(kind: Kind) -> str:
    """Which of a race's `counters` answers it."""
    if kind.is_flying:
        return "heavy_air" if kind.type.health + kind.type.shields >= 200 else "light_air"
    if kind.is_structure or ARTILLERY.intersection(kind.counts_as):
        return "artillery"
    if kind.type.armor == 0 or kind.is_melee:
        return "swarm" if kind.is_melee else "infantry"
    return "armour"


class EnemyEstimate:
    """Runs a usual player's economy forward, and corrects it by what we see and kill."""

    def __init__(self) -> None:
        self.workers = float(USUAL_WORKERS[1][0])
        self.army_value = 0.0
        self.roles: dict[str, float] = {}
        """The value in each role that it has shown lately, dead or alive, or has the structures for."""
        self._pace = 1.0
        """How much faster than usual its army has been seen to grow."""
        self._spent = 0.0
        self._seconds = 0.0
        self._killed_workers = 0
        self._killed_army_value = 0.0

    def update(self, view: View) -> None:
        memory, elapsed, known = view.memory, view.seconds - self._seconds, value(view.enemy_army)
        self._pace = max(self._pace, FASTEST_PACE * memory.enemy_cheats)
        bases, ticks = _likely_bases(view), math.ceil(elapsed / LONGEST_TICK_SECONDS)
        for tick in range(1, ticks + 1):
            self._grow(bases, self._seconds + elapsed * tick / ticks, elapsed / ticks)
        self.workers = max(0, self.workers - (memory.killed_workers - self._killed_workers))
        self.army_value -= memory.killed_army_value - self._killed_army_value
        if len(near_any(view.army, [unit for unit in view.enemy_structures if unit.kind.is_townhall], 12)) >= 5:
            self.army_value -= (self.army_value - known) * min(1, elapsed / SHOWDOWN_SECONDS)
        if known > self.army_value and self._spent > LEAST_TO_JUDGE:
            self._pace = min(FASTEST_PACE, max(self._pace, (known + memory.killed_army_value) / self._spent))
        self.army_value = max(known, min(self.army_value, FULL_ARMY_VALUE))

        fading = np.exp(-elapsed / MIX_MEMORY_SECONDS)
        self.roles = _larger({name: worth * fading for name, worth in self.roles.items()}, _shown_roles(view))
        self._seconds = view.seconds
        self._killed_workers, self._killed_army_value = memory.killed_workers, memory.killed_army_value

    def _grow(self, bases: int, seconds: float, elapsed: float) -> None:
        usual, room = float(np.interp(seconds, *USUAL_WORKERS)), WORKERS_PER_BASE * bases
        self.workers = min(self.workers + NEW_WORKERS_PER_BASE_SECOND * max(bases, 1.1) * elapsed, usual, room)
        share = max(float(np.interp(seconds, *USUAL_ARMY_SHARE)), ALL_IN_ARMY_SHARE * (usual > room + 4))
        spending = share * self.workers * INCOME_PER_WORKER_SECOND * elapsed
        self._spent += spending
        self.army_value += self._pace * spending


def _likely_bases(view: View) -> int:
    """Those that we know of, and of the next two sites those that we have not seen lately."""
    routes = view.terrain.to_enemy_starts[view.memory.enemy_start]
    free = [base for base in view.terrain.bases if base not in view.enemy_bases and base not in view.bases]
    count = len(view.enemy_bases)
    for base in sorted(free, key=lambda base: routes.length(base.pos))[:2]:
        if view.seconds_unseen(base.pos) < STALE_SECONDS and view.has_seen(base.pos):
            break
        count += 1
    return count


def _shown_roles(view: View) -> dict[str, float]:
    seen: dict[str, float] = defaultdict(float)
    foretold: dict[str, float] = defaultdict(float)
    for unit in view.enemy_army + view.enemy_defences:
        # An anti-air tower or a queen says nothing of what the army will meet.
        if unit.kind.is_armed and (unit.kind.is_army or (unit.kind.is_structure and unit.kind.ground_range >= 0)):
            seen[role(unit.kind)] += unit.kind.value
    for structure in view.enemy_structures:
        if portent := PORTENTS.get(structure.kind.name):
            foretold[role(KINDS[portent[0]])] += KINDS[portent[0]].value * portent[1]
    return _larger(seen, foretold)


def _larger(these: dict[str, float], those: dict[str, float]) -> dict[str, float]:
    return {name: max(these.get(name, 0), those.get(name, 0)) for name in these | those}
