"""What the enemy probably has, beyond what is in sight."""

import math
from collections import defaultdict

from ..curves import at
from ..geometry import near_any
from ..kinds import UnitKind
from ..settings.strategic import StrategicSettings
from ..view import View

WORKERS_PER_BASE = 22
INCOME_PER_WORKER_SECOND = 0.95
NEW_WORKERS_PER_BASE_SECOND = 1 / 14
LONGEST_TICK_SECONDS = 10


ARTILLERY = {"SiegeTank", "LurkerMP", "Disruptor", "Colossus"}
TECH_SIGNS = {
    "Spire": ("Mutalisk", 5),
    "GreaterSpire": ("BroodLord", 4),
    "LurkerDenMP": ("LurkerMP", 3),
    "RoachWarren": ("Roach", 4),
    "Stargate": ("VoidRay", 1),
    "FleetBeacon": ("Carrier", 2),
    "RoboticsBay": ("Colossus", 1),
    "FusionCore": ("Battlecruiser", 2),
}
"""The units that a structure is a sign of."""


def role(kind: UnitKind) -> str:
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
        self.workers = math.inf
        """It starts as ours."""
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
        memory, elapsed, known = view.memory, view.seconds - self._seconds, view.enemy_army_value
        settings = view.settings.strategic
        self.workers = view.starting_workers if self.workers == math.inf else self.workers
        self._pace = max(self._pace, settings.fastest_pace * memory.enemy_cheats)
        bases, ticks = _likely_bases(view), math.ceil(elapsed / LONGEST_TICK_SECONDS)
        for tick in range(1, ticks + 1):
            self._grow(settings, bases, view.build_seconds - elapsed * (1 - tick / ticks), elapsed / ticks)
        self.workers = max(0, self.workers - (memory.killed_workers - self._killed_workers))
        self.army_value -= memory.killed_army_value - self._killed_army_value
        if len(near_any(view.army, view.enemy_townhalls, 12)) >= 5:
            self.army_value -= (self.army_value - known) * min(1, elapsed / settings.showdown_seconds)
        if known > self.army_value and self._spent > settings.pace_judged_from_value:
            self._pace = min(settings.fastest_pace, max(self._pace, (known + memory.killed_army_value) / self._spent))
        self.army_value = max(known, min(self.army_value, settings.full_army_value))

        fading = math.exp(-elapsed / settings.mix_memory_seconds)
        self.roles = _larger({name: worth * fading for name, worth in self.roles.items()}, _shown_roles(view))
        self._seconds = view.seconds
        self._killed_workers, self._killed_army_value = memory.killed_workers, memory.killed_army_value

    def _grow(self, settings: StrategicSettings, bases: int, seconds: float, elapsed: float) -> None:
        usual, room = at(settings.usual_workers, seconds), WORKERS_PER_BASE * bases
        self.workers = min(self.workers + NEW_WORKERS_PER_BASE_SECOND * max(bases, 1.1) * elapsed, usual, room)
        share = max(at(settings.usual_army_share, seconds), settings.all_in_army_share * (usual > room + 4))
        spending = share * self.workers * INCOME_PER_WORKER_SECOND * elapsed
        self._spent += spending
        self.army_value += self._pace * spending


def _likely_bases(view: View) -> int:
    """Those that we know of, and of the next two sites those that we have not seen lately."""
    free = [
        base
        for base in view.terrain.bases_by_walk(view.memory.enemy_start)
        if base not in view.enemy_bases and base not in view.bases
    ]
    count = len(view.enemy_bases)
    for base in free[:2]:
        if view.seconds_unseen(base.pos) < view.settings.strategic.stale_base_seconds and view.has_seen(base.pos):
            break
        count += 1
    return count


def _shown_roles(view: View) -> dict[str, float]:
    seen: dict[str, float] = defaultdict(float)
    expected: dict[str, float] = defaultdict(float)
    for unit in view.enemy_army + view.enemy_defences:
        # An anti-air tower or a queen says nothing of what the army will meet.
        if unit.kind.is_armed and (unit.kind.is_army or (unit.kind.is_structure and unit.kind.ground_range >= 0)):
            seen[role(unit.kind)] += unit.kind.value
    for structure in view.enemy_structures:
        if structure.kind.name in TECH_SIGNS:
            name, count = TECH_SIGNS[structure.kind.name]
            expected[role(view.kind(name))] += view.kind(name).value * count
    return _larger(seen, expected)


def _larger(these: dict[str, float], those: dict[str, float]) -> dict[str, float]:
    return {name: max(these.get(name, 0), those.get(name, 0)) for name in these | those}
