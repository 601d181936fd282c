"""What the computer buys, most urgent first."""

import functools
import math

from ...gamedata.production import RECIPES_BY_PRODUCT, Method
from ...gamedata.units import UNITS, Race
from ...gamedata.upgrades import UPGRADES
from ..state.codes import MAX_SUPPLY
from ..state.copying import Copyable
from .builds import Step, Troop
from .kinds import KINDS
from .mining import GAS_GLUT
from .purchases import Purchases
from .seat import SERIOUS_THREAT, Seat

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

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._basics = seat.build.basics
        self._shop = Purchases(seat)
        self._raid = (0.0, 0)
        self._schedule = tuple((self._due_second(step), step) for step in seat.build.steps)
        self._turn_shares: dict[Troop, float] | None = None

    def act(self, rally: complex) -> None:
        seat = self._seat
        self._shop.begin(rally)
        self._turn_shares = None
        due = self._due_steps()
        urgent = [step for step in due if self._is_urgent(step)]
        pace = seat.level.army_at(seat.seconds)
        self._supply()
        if seat.intel.blurs:
            self._answer_threats()
        if seat.own.townhalls:
            self._army(1.5 * self._alarm())
        self._steps([step for step in urgent if _takes_the_queue(step.item)])
        self._workers()
        self._steps([step for step in urgent if not _takes_the_queue(step.item)])
        self._expand()
        self._answer_threats()
        later = [step for step in due if not self._is_urgent(step)]
        self._army(min(pace, STANDING_ARMY))
        self._steps([step for step in later if step.count == 1])
        self._army(min(pace, seat.intel.army.value))
        self._steps([step for step in later if step.count > 1])
        limit = pace if seat.level.is_bounded(seat.seconds) else math.inf
        self._army(limit)
        self._grow(limit)

    def _alarm(self) -> float:
        """The strength of the worst recent raid."""
        loop, (strength, since) = self._seat.game.loop, self._raid
        if loop - since > ALARM_LOOPS:
            strength = 0
        if self._seat.intruders.strength >= SERIOUS_THREAT:
            strength, since = max(strength, self._seat.intruders.strength), loop
        self._raid = strength, since
        return strength

    def _due_second(self, step: Step) -> float:
        return step.second + max(step.second - UNHURRIED_SECONDS, 0) * (self._seat.level.tech_lag - 1)

    def _due_steps(self) -> list[Step]:
        """Those whose time has come, and that are not met."""
        seconds, counts, player = self._seat.seconds, self._seat.own.counts, self._seat.player
        met = {*player.upgrades, *player.researching}
        if player.account.vespene > player.account.minerals + GAS_GLUT:
            met.add(self._basics.gas)
        return [
            step
            for second, step in self._schedule
            if second <= seconds and counts[step.item] < step.count and step.item not in met
        ]

    def _is_urgent(self, step: Step) -> bool:
        return step.second <= OPENING_SECONDS or step.item == self._basics.gas or _takes_the_queue(step.item)

    def _steps(self, steps: list[Step]) -> None:
        for item in {step.item: None for step in steps}:
            self._buy(item)

    def _buy(self, item: str, *, anywhere: bool = False) -> None:
        """Where a structure finds no power, a pylon comes first."""
        self._shop.buy(item, anywhere=anywhere)
        unpowered = self._shop.lacks_place(item) and "needs_power" in UNITS[item].traits
        if (
            unpowered
            and self._coming(self._basics.supply) == 0
            and self._seat.own.counts[self._basics.supply] < MOST_PYLONS
        ):
            self._shop.buy(self._basics.supply)

    def _coming(self, name: str) -> int:
        return self._seat.own.counts[name] - self._seat.player.finished[name]

    def _supply(self) -> None:
        account, name = self._seat.player.account, self._basics.supply
        # What is mined while a depot is built turns into about this much supply.
        margin = max(1 + (account.collection_rate_minerals - 500) / 130, 1 + (self._basics.race != Race.ZERG))
        for _ in range(3):
            provided = account.supply_provided + self._coming(name) * UNITS[name].supply_provided
            if provided >= MAX_SUPPLY or provided - account.supply_used > margin:
                return
            if not self._shop.buy(name):
                return

    def _workers(self) -> None:
        seat, name = self._seat, self._basics.worker
        wanted = seat.level.workers_at(seat.seconds)
        if seat.own.counts[name] >= wanted:
            return
        places = sum([unit.ideal_harvesters for unit in seat.own.structures]) + SPARE_WORKERS
        places += WORKERS_FOR_NEW_BASE * self._coming(self._basics.townhall)
        while seat.own.counts[name] < min(wanted, places) and self._shop.buy(name):
            pass

    def _expand(self) -> None:
        seat, name = self._seat, self._basics.townhall
        factor, delay = self._basics.expansion_time_factor, seat.build.style.expansion_delay_seconds
        times = [second * factor + delay for second in seat.level.expansion_seconds]
        wanted = 1 + sum(second <= seat.seconds for second in times)
        held = seat.held_bases()
        ordered = seat.own.counts[name] - len(seat.own.townhalls)
        rich = sum([sum([field.contents for field in base.fields if field.alive]) > LOW_BASE for base, _ in held])
        worked = max(round(len(seat.own.workers) / WORKERS_PER_BASE), 1)
        short = len(held) + ordered < wanted or rich + ordered < min(wanted, worked)
        if short and not ordered and (seat.intruders.strength < SERIOUS_THREAT or not held):
            self._shop.buy(name)

    def _answer_threats(self) -> None:
        """Detection and static defence against what it has seen."""
        seat, basics = self._seat, self._basics
        fears_cloak = seat.intel.fears_cloak
        if fears_cloak or seat.seconds >= DETECTOR_SECONDS * seat.level.tech_lag:
            self._obtain(basics.detector, 1 + (fears_cloak and seat.own.army_value > STANDING_ARMY))
        if fears_cloak or seat.intel.army.air >= AIR_ALARM:
            self._obtain(basics.air_defence, min(len(seat.own.townhalls), MOST_DEFENCES))

    def _obtain(self, name: str, count: int) -> None:
        """Buys it, or else the first thing that is missing on the way to it."""
        counts = self._seat.own.counts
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
        own, shop = self._seat.own, self._shop
        if limit <= 0 or shop.minerals <= 0 or own.army_value >= limit:
            return
        shares, counts = self._shares(), own.counts
        whole = sum(shares.values())

        def fullness(troop: Troop) -> float:
            return (counts[troop.unit] + 0.5) * VALUES[troop.unit] / shares[troop]

        wanted = {troop: fullness(troop) for troop in shares}
        while wanted and own.army_value < limit and shop.minerals > 0:
            troop = min(wanted, key=wanted.__getitem__)
            plenty = wanted[troop] * whole > MOST_EXCESS * max(own.army_value, 2 * SMALLEST_ARMY)
            unwanted = counts[troop.unit] >= troop.most or (plenty and shop.minerals < SURPLUS)
            if unwanted or not shop.buy(troop.unit):
                del wanted[troop]
            else:
                wanted[troop] = fullness(troop)

    def _shares(self) -> dict[Troop, float]:
        if self._turn_shares is None:
            intel = self._seat.intel
            whole = max(intel.army.value, SMALLEST_ARMY)
            air = 1 if intel.only_flies else intel.army.air / whole
            light, armored = intel.army.light / whole, intel.army.armored / whole
            shares = {
                troop: share + air * troop.against_air + light * troop.against_light + armored * troop.against_armored
                for troop, share in self._seat.build.shares.items()
            }
            self._turn_shares = {troop: share for troop, share in shares.items() if share}
        return self._turn_shares

    def _grow(self, limit: float) -> None:
        """More production, when money is left that the army could use."""
        seat, name = self._seat, self._basics.producer
        wanted = self._shop.minerals >= SURPLUS and seat.own.army_value < limit and self._shop.supply >= 2
        most = min(MOST_PRODUCERS, len(seat.own.workers) // WORKERS_PER_PRODUCER[name])
        if wanted and seat.own.counts[name] < most and self._coming(name) < self._shop.minerals // SURPLUS:
            self._buy(name, anywhere=True)


@functools.cache
def _takes_the_queue(item: str) -> bool:
    return item not in UPGRADES and RECIPES_BY_PRODUCT[item][0].method in (Method.ADDON, Method.MORPH)
