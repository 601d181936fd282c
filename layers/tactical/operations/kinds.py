"""CARL's operations, as a table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice, product

from ....common.immutable import Immutable
from ...army import anchor
from ...geometry import Point, centre, within
from ...goals import Mode
from ...steps import Step
from ...unit import Unit, value
from ...view import View
from ..squads import ATTACK, CONQUER, EXPLORE, RETREAT
from . import priors, targets
from .operation import Operation, Phase
from .prospects import Outlook
from .targets import Targets

Plan = Callable[[View, Point], list[Phase]]

STAY_BEHIND = ("Baneling", "Disruptor", "LurkerMP", "WidowMine")


def harass(view: View, line: Point) -> list[Phase]:
    return [Phase(Mode.SNEAK, seconds=70), Phase(Mode.HARASS, seconds=40)]


def drop(view: View, line: Point) -> list[Phase]:
    flight = Phase(Mode.UNLOAD, targets.landing_site(view, line), seconds=90)
    return [Phase(Mode.LOAD, seconds=15), flight, Phase(Mode.HARASS, seconds=40), Phase(Mode.FIGHT, seconds=20)]


def raze(view: View, place: Point) -> list[Phase]:
    return [*harass(view, place), Phase(Mode.FIGHT, seconds=40)]


def hold(view: View, post: Point) -> list[Phase]:
    return [Phase(Mode.HOLD, seconds=45, until=targets.is_left_alone)]


@dataclass(frozen=True)
class OperationKind(Immutable):
    """A row of the table. At a decision it offers an operation for each of its targets and sizes."""

    tactic: str
    """The tactic within which it is a choice."""
    targets: Targets
    """A function that gives the places to which it may go."""
    plan: Plan
    """A function from the view and a target to the phases."""
    units: tuple[str, ...] = ()
    """The types that may go. With none, any fighter that moves."""
    sizes: tuple[float, ...] = ()
    """How many go: units, or with a `transport` full loads of it. With no `units`, shares of the army's value."""
    transport: str = ""
    """The type that carries the units, if any."""
    prior: Callable[[Mapping[str, float]], float] = priors.raid_on_foot
    """From the features, how good it looks. It is chosen only above 0."""
    least_odds: float = 0.45
    """At worse odds it withdraws."""
    answers_home: bool = True
    """Whether it turns back for an attack on our bases."""
    stops: int = 1
    """How many targets it may visit, one after another."""
    wants: tuple[Step, ...] = ()
    """What it asks the strategy for, from a count of workers on, until it has had that once."""

    def offers(self, name: str, outlook: Outlook) -> Iterator[Operation]:
        view = outlook.view
        needed = (self.transport,) if self.transport else self.units
        if needed and view.own_by_name.keys().isdisjoint(needed):
            return
        places = self.targets(outlook)
        crews = [crew for size in self.sizes if places and (crew := self._crew(outlook, size))]
        plans = {place: self.plan(view, place) for place in places if crews}
        make = partial(Operation, name, tactic=self.tactic, least_odds=self.least_odds, answers_home=self.answers_home)
        for crew, place in product(crews, places):
            then, features = None, outlook.features(crew, place)
            for stop in self._later_stops(place, places)[::-1]:
                then = make(crew, stop, plans[stop], then=then)
            yield make(crew, place, plans[place], then=then, features=features, prior=self.prior(features))

    def _later_stops(self, first: Point, places: list[Point]) -> list[Point]:
        """The nearest first, and round again, since the guards follow."""
        if len(places) < 2:
            return []
        return list(islice(cycle(sorted(places, key=lambda place: abs(place - first))), 1, self.stops))

    def _crew(self, outlook: Outlook, size: float) -> list[Unit]:
        """Empty if there are too few."""
        if not self.units:
            return _share_of(outlook, size)
        fit = [unit for unit in outlook.free if unit.kind.name in self.units and _has_energy(unit)]
        fit = _together(outlook, fit)
        if self.transport:
            return self._loads(outlook, fit, int(size))
        if len(fit) < size:
            return []
        middle = centre(fit)
        return sorted(fit, key=lambda unit: abs(unit.pos - middle))[: int(size)]

    def _loads(self, outlook: Outlook, fit: list[Unit], count: int) -> list[Unit]:
        view, free = outlook.view, set(outlook.free)
        # An overlord is in no squad.
        transports = [one for one in view.named(self.transport) if one in free or view.roles.is_idle_transport(one)]
        transports = [one for one in transports if not one.proto.passengers]
        if len(transports) < count or not fit:
            return []
        middle = centre(fit)
        crew = sorted(transports, key=lambda unit: abs(unit.pos - middle))[:count]
        room = sum(unit.kind.type.cargo_space for unit in crew)
        for unit in sorted(fit, key=lambda unit: (self.units.index(unit.kind.name), abs(unit.pos - crew[0].pos))):
            if unit.kind.type.cargo_size <= room:
                crew.append(unit)
                room -= unit.kind.type.cargo_size
        return crew if room < 2 else []


def _together(outlook: Outlook, units: list[Unit]) -> list[Unit]:
    """Those round the most central of them. A party goes by one way, so it must set out from one place."""
    return units and within(units, anchor(units), outlook.view.settings.tactical.operations.gather_radius)


def _has_energy(unit: Unit) -> bool:
    """An oracle's beam needs it."""
    return unit.kind.name != "Oracle" or unit.energy >= 50


def _can_raid(unit: Unit) -> bool:
    """Casters and artillery are missed by the army, and are helpless without it."""
    return 0 <= unit.kind.ground_range <= 6 and not unit.kind.type.energy and unit.kind.name not in STAY_BEHIND


def _share_of(outlook: Outlook, share: float) -> list[Unit]:
    """The fastest fighters, up to that share of the army. The whole is the main squad."""
    if share >= 1:
        return outlook.squads[0].units
    fighters = [unit for unit in outlook.free if _can_raid(unit)]
    crew: list[Unit] = []
    for unit in sorted(_together(outlook, fighters), key=lambda unit: (-unit.kind.speed, unit.kind.value, unit.tag)):
        crew.append(unit)
        if (worth := value(crew)) >= share * outlook.army_value:
            return crew * (worth >= outlook.view.settings.tactical.operations.least_detached_value)
    return []


DROP_ODDS = 0.6
"""Loading takes time, so a drop leaves before the fight is even."""

RUN_BY_ODDS = 0.3
"""Cheap units are worth losing for workers."""

_drop = partial(OperationKind, ATTACK, targets.mineral_lines, drop, prior=priors.drop, least_odds=DROP_ODDS)
_by_air = partial(OperationKind, EXPLORE, targets.mineral_lines, harass, prior=priors.raid_by_air, stops=4)
_on_foot = partial(OperationKind, EXPLORE, targets.open_mineral_lines, harass, stops=2)
_run_by = partial(OperationKind, ATTACK, targets.open_mineral_lines, least_odds=RUN_BY_ODDS, stops=2)

OPERATIONS: dict[str, OperationKind] = {
    "medivac drop": _drop(("Marine", "Marauder"), (1, 2), "Medivac"),
    "prism drop": _drop(("Zealot", "Adept", "Stalker"), (1,), "WarpPrism", wants=(Step(40, "WarpPrism"),)),
    "overlord drop": _drop(
        ("Zergling", "Hydralisk", "Roach"),
        (1, 2),
        "OverlordTransport",
        wants=(Step(48, "overlordspeed"), Step(48, "OverlordTransport", 2)),
    ),
    "reaper harassment": OperationKind(
        EXPLORE, targets.mineral_lines, harass, ("Reaper",), (1, 3), prior=priors.raid, wants=(Step(17, "Reaper"),)
    ),
    "hellion harassment": _on_foot(("Hellion",), (2, 4), wants=(Step(24, "Hellion", 4),)),
    "banshee harassment": _by_air(("Banshee",), (1, 2), wants=(Step(26, "Banshee"), Step(28, "BansheeCloak"))),
    "oracle harassment": _by_air(("Oracle",), (1, 2), wants=(Step(24, "Oracle"),)),
    "adept harassment": _on_foot(("Adept",), (2, 4), wants=(Step(19, "Adept", 2),)),
    "mutalisk harassment": _by_air(("Mutalisk",), (5, 9), wants=(Step(46, "Mutalisk", 6),)),
    "zergling run-by": _run_by(harass, ("Zergling",), (8, 16), wants=(Step(36, "Zergling", 10),)),
    "zealot run-by": _run_by(raze, ("Zealot",), (4, 8)),
    "second prong": OperationKind(ATTACK, targets.beside_our_attack, raze, sizes=(0.15, 0.3)),
    "counter-attack": OperationKind(
        ATTACK, targets.behind_their_army, raze, sizes=(0.15, 0.3), prior=priors.counter_attack, answers_home=False
    ),
    "raid": OperationKind(CONQUER, targets.outlying_mineral_lines, raze, sizes=(0.15, 0.3)),
    "deny a base": OperationKind(CONQUER, targets.new_bases, raze, sizes=(0.15, 0.3, 0.5)),
    "hold a position": OperationKind(
        RETREAT, targets.strong_posts, hold, sizes=(1,), prior=priors.hold, least_odds=0.35
    ),
}
"""CARL's kinds of operation, by name."""
