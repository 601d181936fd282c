"""What the enemy probably has, beyond what is in sight."""

import math
from collections import defaultdict

from ..geometry import near_any
from ..kinds import UnitKind
from ..view import View
from .enemy_economy import EnemyEconomy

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
    """Its army is what its workers have mined, less what else that has bought and what we have killed or ruled out."""

    def __init__(self) -> None:
        self.army_value = 0.0
        self.roles: dict[str, float] = {}
        """The value in each role that it has shown lately, dead or alive, or has the structures for."""
        self._economy = EnemyEconomy()
        self._bought = 0.0
        """The army that its economy could have paid for so far."""
        self._pace = 1.0
        """How much of that it has been seen to buy."""
        self._seconds = 0.0
        self._killed_army_value = 0.0

    @property
    def workers(self) -> float:
        return self._economy.workers

    def update(self, view: View, threats: frozenset[str] = frozenset()) -> None:
        memory, elapsed, known = view.memory, view.seconds - self._seconds, view.enemy_army_value
        settings = view.settings.strategic
        self._economy.update(view, threats)
        bought = self._economy.army_bought(view)
        pace = min(self._pace, settings.greedy_pace) if "greed" in threats else self._pace
        expected = self.army_value + pace * (bought - self._bought)
        expected -= memory.killed_army_value - self._killed_army_value
        kept = math.exp(-elapsed / _showdown_seconds(view))
        value = known + max(0, expected - known) * kept
        if (known > expected or kept < 1) and bought > settings.pace_judged_from_value:
            pace = (value + memory.killed_army_value) / bought
            pace = max(pace, self._pace) if known > expected else min(pace, self._pace)
            self._pace = min(settings.fastest_pace, max(settings.slowest_pace, pace))
        elif self._pace > 1 or len(view.enemy_townhalls) > 2:
            # An all-in ends some time, and so does a player's growth.
            self._pace = 1 + (self._pace - 1) * math.exp(-elapsed / settings.pace_memory_seconds)
        self.army_value = max(known, min(value, settings.full_army_value))

        fading = math.exp(-elapsed / settings.mix_memory_seconds)
        self.roles = _larger({name: worth * fading for name, worth in self.roles.items()}, _shown_roles(view))
        self._seconds, self._bought, self._killed_army_value = view.seconds, bought, memory.killed_army_value


def _showdown_seconds(view: View) -> float:
    """In about this time, what the enemy has would show itself. It need not while we look nowhere near it."""
    settings, start = view.settings.strategic, view.memory.enemy_start
    if len(near_any(view.army, view.enemy_townhalls, 12)) >= 5:
        return settings.showdown_seconds
    if len(view.enemy_townhalls) < 2 and view.build_seconds < settings.threats.rush_ends_seconds:
        return math.inf  # Its army may wait at a proxy.
    natural = view.terrain.natural_of(start).pos
    homes = start.pos, natural, view.terrain.to_home.ahead(natural, settings.rally_cells)
    if all(view.has_seen(place) and view.seconds_unseen(place) < settings.look_seconds for place in homes):
        return settings.scouted_showdown_seconds
    return math.inf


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
