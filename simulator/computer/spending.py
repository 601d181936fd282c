"""What the computer buys, most urgent first."""

import functools
import math

from ...gamedata.production import RECIPES_BY_PRODUCT, Method
from ...gamedata.supply import MOST_SUPPLY
from ...gamedata.units import UNITS, Race
from ...gamedata.upgrades import UPGRADES
from ..state.copying import Copyable
from .builds import ArmyShare, BuildStep
from .kinds import KINDS
from .mining import GAS_GLUT
from .purchases import Purchases
from .state import SERIOUS_THREAT, ComputerState

UNHURRIED_SECONDS = 100
"""Steps before this are on time at every level."""
OPENING_SECONDS = 200
"""Steps before this come before the army."""
SPARE_WORKERS = 4
WORKERS_FOR_NEW_BASE = 16
WORKERS_PER_BASE = 22
STANDING_ARMY = 2100
"""This much army comes before new tech, and as much as the enemy is known to have before more of a structure."""
SURPLUS = 450
MOST_PRODUCERS = 14
WORKERS_PER_PRODUCER = {"Barracks": 5, "Gateway": 5, "Hatchery": 10}
MOST_PYLONS = 30
MOST_EXCESS = 3
"""While money is short, no unit is bought beyond this many times its share."""
AIR_ALARM = 400
"""The value of enemy air units at which each base gets a defence against them."""
MOST_DEFENCES = 4
ALARM_LOOPS = 1000
"""How long after a raid it goes on arming against one as strong."""
DETECTOR_SECONDS = 420
SMALLEST_ARMY = 1000
"""Shares are reckoned of at least this value, so that one unit does not upset them."""
LOW_BASE = 2500
"""Minerals left at which a base is replaced."""
VALUES = {kind.unit.name: kind.value for kind in KINDS.values()}


class Spending(Copyable):
    shallow = ("_schedule",)

    def __init__(self, state: ComputerState) -> None:
        self._state = state
        self._race_units = state.build.race_units
        self._purchases = Purchases(state)
        self._raid = (0.0, 0)
        self._schedule = tuple((self._due_second(step), step) for step in state.build.steps)
        self._turn_shares: dict[ArmyShare, float] | None = None

    def act(self, rally: complex) -> None:
        state = self._state
        self._purchases.begin(rally)
        self._turn_shares = None
        due = self._due_steps()
        urgent = [step for step in due if self._is_urgent(step)]
        pace = state.level.army_at(state.seconds)
        self._supply()
        if state.intel.cloaked:
            self._answer_threats()
        if state.own.townhalls:
            self._army(1.5 * self._alarm())
        self._steps([step for step in urgent if _takes_the_queue(step.item)])
        self._workers()
        self._steps([step for step in urgent if not _takes_the_queue(step.item)])
        self._expand()
        self._answer_threats()
        later = [step for step in due if not self._is_urgent(step)]
        self._army(min(pace, STANDING_ARMY))
        self._steps([step for step in later if step.count == 1])
        self._army(min(pace, state.intel.army.value))
        self._steps([step for step in later if step.count > 1])
        limit = pace if state.level.is_bounded(state.seconds) else math.inf
        self._army(limit)
        self._grow(limit)

    def _alarm(self) -> float:
        """The strength of the worst recent raid."""
        loop, (strength, since) = self._state.game.loop, self._raid
        if loop - since > ALARM_LOOPS:
            strength = 0
        if self._state.intruders.strength >= SERIOUS_THREAT:
            strength, since = max(strength, self._state.intruders.strength), loop
        self._raid = strength, since
        return strength

    def _due_second(self, step: BuildStep) -> float:
        return step.second + max(step.second - UNHURRIED_SECONDS, 0) * (self._state.level.tech_lag - 1)

    def _due_steps(self) -> list[BuildStep]:
        """Those whose time has come, and that are not met."""
        seconds, counts, player = self._state.seconds, self._state.own.counts, self._state.player
        met = {*player.upgrades, *player.researching}
        if player.account.vespene > player.account.minerals + GAS_GLUT:
            met.add(self._race_units.gas)
        return [
            step
            for second, step in self._schedule
            if second <= seconds and counts[step.item] < step.count and step.item not in met
        ]

    def _is_urgent(self, step: BuildStep) -> bool:
        return step.second <= OPENING_SECONDS or step.item == self._race_units.gas or _takes_the_queue(step.item)

    def _steps(self, steps: list[BuildStep]) -> None:
        for item in {step.item: None for step in steps}:
            self._buy(item)

    def _buy(self, item: str, *, anywhere: bool = False) -> None:
        """Where a structure finds no power, a pylon comes first."""
        self._purchases.buy(item, anywhere=anywhere)
        unpowered = self._purchases.lacks_place(item) and "needs_power" in UNITS[item].traits
        if (
            unpowered
            and self._coming(self._race_units.supply) == 0
            and self._state.own.counts[self._race_units.supply] < MOST_PYLONS
        ):
            self._purchases.buy(self._race_units.supply)

    def _coming(self, name: str) -> int:
        return self._state.own.counts[name] - self._state.player.finished[name]

    def _supply(self) -> None:
        account, name = self._state.player.account, self._race_units.supply
        # What is mined while a depot is built turns into about this much supply.
        margin = max(1 + (account.collection_rate_minerals - 500) / 130, 1 + (self._race_units.race != Race.ZERG))
        for _ in range(3):
            provided = account.supply_provided + self._coming(name) * self._state.game.patch.units[name].supply_provided
            if provided >= MOST_SUPPLY or provided - account.supply_used > margin:
                return
            if not self._purchases.buy(name):
                return

    def _workers(self) -> None:
        state, name = self._state, self._race_units.worker
        wanted = state.level.workers_at(state.seconds)
        if state.own.counts[name] >= wanted:
            return
        places = sum([unit.ideal_harvesters for unit in state.own.structures]) + SPARE_WORKERS
        places += WORKERS_FOR_NEW_BASE * self._coming(self._race_units.townhall)
        while state.own.counts[name] < min(wanted, places) and self._purchases.buy(name):
            pass

    def _expand(self) -> None:
        state, name = self._state, self._race_units.townhall
        factor, delay = self._race_units.expansion_time_factor, state.build.style.expansion_delay_seconds
        times = [second * factor + delay for second in state.level.expansion_seconds]
        wanted = 1 + sum(second <= state.seconds for second in times)
        held = state.held_bases()
        ordered = state.own.counts[name] - len(state.own.townhalls)
        rich = sum([sum([field.contents for field in base.fields if field.alive]) > LOW_BASE for base, _ in held])
        worked = max(round(len(state.own.workers) / WORKERS_PER_BASE), 1)
        short = len(held) + ordered < wanted or rich + ordered < min(wanted, worked)
        if short and not ordered and (state.intruders.strength < SERIOUS_THREAT or not held):
            self._purchases.buy(name)

    def _answer_threats(self) -> None:
        """Detection and static defence against what it has seen."""
        state, race_units = self._state, self._race_units
        fears_cloak = state.intel.fears_cloak
        if fears_cloak or state.seconds >= DETECTOR_SECONDS * state.level.tech_lag:
            self._obtain(race_units.detector, 1 + (fears_cloak and state.own.army_value > STANDING_ARMY))
        if fears_cloak or state.intel.army.air >= AIR_ALARM:
            self._obtain(race_units.air_defence, min(len(state.own.townhalls), MOST_DEFENCES))

    def _obtain(self, name: str, count: int) -> None:
        """Buys it, or else the first thing that is missing on the way to it."""
        counts = self._state.own.counts
        if counts[name] >= count:
            return
        recipe = RECIPES_BY_PRODUCT[name][0]
        needs = [*recipe.requires]
        if recipe.method is Method.TRAIN:
            needs += [recipe.makers[0], *([f"{recipe.makers[0]}TechLab"] if recipe.needs_techlab else [])]
        if missing := next((need for need in needs if not counts[need]), None):
            self._obtain(missing, 1)
        else:
            self._buy(name)

    def _army(self, limit: float) -> None:
        """Buys whatever is furthest below its share."""
        own, purchases = self._state.own, self._purchases
        if limit <= 0 or purchases.minerals <= 0 or own.army_value >= limit:
            return
        shares, counts = self._shares(), own.counts
        whole = sum(shares.values())

        def fullness(row: ArmyShare) -> float:
            return (counts[row.unit] + 0.5) * VALUES[row.unit] / shares[row]

        wanted = {row: fullness(row) for row in shares}
        while wanted and own.army_value < limit and purchases.minerals > 0:
            row = min(wanted, key=wanted.__getitem__)
            plenty = wanted[row] * whole > MOST_EXCESS * max(own.army_value, 2 * SMALLEST_ARMY)
            unwanted = counts[row.unit] >= row.most or (plenty and purchases.minerals < SURPLUS)
            if unwanted or not purchases.buy(row.unit):
                del wanted[row]
            else:
                wanted[row] = fullness(row)

    def _shares(self) -> dict[ArmyShare, float]:
        if self._turn_shares is None:
            intel = self._state.intel
            whole = max(intel.army.value, SMALLEST_ARMY)
            air = 1 if intel.only_flies else intel.army.air / whole
            light, armored = intel.army.light / whole, intel.army.armored / whole
            shares = {
                row: share + air * row.against_air + light * row.against_light + armored * row.against_armored
                for row, share in self._state.build.shares.items()
            }
            self._turn_shares = {row: share for row, share in shares.items() if share}
        return self._turn_shares

    def _grow(self, limit: float) -> None:
        """More production, when money is left that the army could use."""
        state, name = self._state, self._race_units.producer
        wanted = self._purchases.minerals >= SURPLUS and state.own.army_value < limit and self._purchases.supply >= 2
        most = min(MOST_PRODUCERS, len(state.own.workers) // WORKERS_PER_PRODUCER[name])
        if wanted and state.own.counts[name] < most and self._coming(name) < self._purchases.minerals // SURPLUS:
            self._buy(name, anywhere=True)


@functools.cache
def _takes_the_queue(item: str) -> bool:
    return item not in UPGRADES and RECIPES_BY_PRODUCT[item][0].method in (Method.ADDON, Method.MORPH)
