"""A scenario as a value. Its fields are the keys of its TOML file, and take the same forms."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import Enum, StrEnum
from typing import Any

from sc2.data import Race

from ...common.digests import short_digest
from ...common.errors import InputError
from ...common.immutable import Immutable
from ...common.names import choose, fold
from ...gamedata.units import UNITS
from ...gamedata.upgrades import UPGRADES
from ..players import read_difficulty
from . import names
from .checks import (
    Amount,
    amount,
    built,
    check_fields,
    each,
    flag,
    inside,
    is_list,
    is_number,
    is_pair,
    largest,
    number,
    optional,
    text,
)
from .names import MAP_SIDE, Place

FLAT, ANY_MAP = "flat", "any"
FLAT_MAP = "Flat128"
"""The simulator has a map of this name, and so has the Melee pack of StarCraft II."""
RACES = {race.name.lower(): race for race in (Race.Terran, Race.Protoss, Race.Zerg)}
RESULTS = {name: name for name in ("victory", "defeat", "tie")}
MOST_UNITS, MOST_TERRITORIES, MOST_MONEY, MOST_POINTS, MOST_SECONDS = 500, 6, 50_000, 10_000, 3600
MONEY_STEP = 50


class Orders(StrEnum):
    """What the opponent does."""

    STAND = "stand"
    HOLD = "hold"
    ATTACK = "attack"
    PATROL = "patrol"
    GARRISON = "garrison"
    COMPUTER = "computer"


@dataclass(frozen=True)
class Spawn:
    """Units of one type that start together."""

    type: Any
    """A name or a `UnitTypeId`. Of a list, one is drawn."""
    count: Amount = 1
    at: Any = None
    """A place. Of a list of places, one is drawn. By default the side's half of the middle of the map."""
    forward: Amount = 0
    """Cells from there towards the other side's start, or if negative towards its own."""
    aside: Amount = 0
    """Cells from there to the left of the line from our start to theirs, or if negative to the right."""
    life: Amount | None = None
    shields: Amount | None = None
    energy: Amount | None = None
    """In points. A range is drawn for each unit."""
    orders: str | None = None
    """For the opponent's units, in place of the scenario's `opponent`."""
    route: Any = ()
    """The places that a patrol tours."""

    def __post_init__(self) -> None:
        check_fields(
            self,
            type=lambda given: _some(each(given, names.unit_name)),
            count=lambda given: amount(given, 0, MOST_UNITS, step=1),
            at=optional(lambda given: _some(_places(given))),
            **dict.fromkeys(("forward", "aside"), lambda given: amount(given, -MAP_SIDE, MAP_SIDE)),
            **dict.fromkeys(("life", "shields", "energy"), optional(lambda given: amount(given, 0, MOST_POINTS))),
            orders=optional(lambda given: _orders(given, but=Orders.COMPUTER)),
            route=_places,
        )


@dataclass(frozen=True)
class Side:
    """What one player starts with, beside its first townhall."""

    units: Any = ()
    """`Spawn`s, or a table of counts by type."""
    upgrades: Any = ()
    minerals: int = 0
    vespene: int = 0
    workers: bool = False
    """Whether it keeps the workers, and the overlord, of an ordinary game."""
    race: Any = None
    """By default that of its first unit or upgrade, or else the player's own."""

    def __post_init__(self) -> None:
        check_fields(
            self,
            units=_spawns,
            upgrades=lambda given: names.with_earlier_levels(each(given, names.upgrade_name)),
            **dict.fromkeys(("minerals", "vespene"), lambda given: number(given, 0, MOST_MONEY, MONEY_STEP)),
            workers=flag,
            race=self._race,
        )
        with inside("units"):
            if sum(largest(spawn.count) for spawn in self.units) > MOST_UNITS:
                raise InputError(f"that is over {MOST_UNITS} units for a side; lower the counts")

    def _race(self, given: object) -> Race | None:
        implied = [UNITS[spawn.type[0]].race for spawn in self.units] + [UPGRADES[one].race for one in self.upgrades]
        named = given if given is not None or not implied else implied[0]
        return None if named is None else choose("race", text(named), RACES)


@dataclass(frozen=True)
class Territories:
    """Each is a count, for which bases of the map are chosen, or a list of places."""

    ours: int | Sequence[Place] = 2
    free: int | Sequence[Place] = 2
    theirs: int | Sequence[Place] = 2
    mirrored: bool = False
    """The sides change places."""

    def __post_init__(self) -> None:
        def check(given: Any) -> object:
            if is_list(given):
                return each(given, lambda one: _outside_territories(names.place(one)))
            return number(given, 0, MOST_TERRITORIES, step=1)

        check_fields(self, **dict.fromkeys(names.OWNERS.values(), check), mirrored=flag)
        if len({is_list(getattr(self, owner)) for owner in names.OWNERS.values()}) > 1:
            raise InputError("counts and lists of places are mixed; give `ours`, `free` and `theirs` in one way")
        if not sum(map(self.count, names.OWNERS.values())):
            raise InputError("there is no territory; give some, or leave the table out")

    def count(self, owner: str) -> int:
        given = getattr(self, owner)
        return len(given) if is_list(given) else given


@dataclass(frozen=True)
class Scenario(Immutable):
    """docs/scenarios.md describes each field. A table may stand for a `Side`, a `Spawn` or the `Territories`."""

    ours: Any = field(default_factory=Side)
    theirs: Any = field(default_factory=Side)
    opponent: str = Orders.ATTACK
    map: str = FLAT
    distance: Amount = 10
    """Between the two sides' units that name no place."""
    fog: bool = True
    territories: Any = None
    difficulty: str = "veryhard"
    reaction_loops: int = 8
    counter_attack_seconds: Amount | None = None
    seconds: float = 60
    timeout: str = "tie"
    routed_at: float = 0
    """A side that is down to this share of its value has lost."""
    reach: Place | None = None
    score: Any = (("value", 1), ("enemy_value", -1))
    """The weight of each measure."""
    name: str = field(default="scenario", compare=False, repr=False)
    source: tuple[str, str] | None = field(default=None, init=False, compare=False, repr=False)
    """The path and the text of its file, for a mistake that shows only on a map."""

    def __post_init__(self) -> None:
        check_fields(
            self,
            **dict.fromkeys(("ours", "theirs"), _side),
            opponent=_orders,
            map=_map,
            distance=lambda given: amount(given, 0, MAP_SIDE),
            fog=flag,
            territories=optional(lambda given: built(Territories, given)),
            difficulty=lambda given: read_difficulty(text(given)).name.lower(),
            reaction_loops=lambda given: number(given, 1, 224, step=1),
            counter_attack_seconds=optional(lambda given: amount(given, 0, MOST_SECONDS)),
            seconds=lambda given: number(given, 0.1, MOST_SECONDS),
            timeout=lambda given: choose("result", text(given), RESULTS),
            routed_at=lambda given: number(given, 0, 0.99),
            reach=optional(lambda given: _outside_territories(names.place(given))),
            score=names.score_weights,
            name=text,
        )
        if not (self.ours.workers or any(largest(spawn.count) for spawn in self.ours.units)):
            with inside("ours"):
                raise InputError("our side has nothing to play with; give it `units`, or `workers = true`")
        for owner in ("ours", "theirs"):
            for index, spawn in enumerate(getattr(self, owner).units):
                with inside(owner, "units", index):
                    self._check_spawn(spawn, is_ours=owner == "ours")
        if self.opponent == Orders.COMPUTER:
            with inside("theirs"):
                self.check_computer_can_play()

    @property
    def digest(self) -> str:
        """Changes with all but its name."""
        return short_digest([repr(self)])

    @property
    def map_name(self) -> str | None:
        """As `--map` takes it. None where the seed picks one."""
        return {FLAT: FLAT_MAP, ANY_MAP: None}.get(self.map, self.map)

    def score_of(self, measures: Mapping[str, float]) -> float:
        return sum(weight * measures[name] for name, weight in self.score)

    def check_computer_can_play(self) -> None:
        for key in ("upgrades", "minerals", "vespene"):
            if getattr(self.theirs, key) and (key, self.theirs.minerals) != ("minerals", 50):
                with inside(key):
                    raise InputError(
                        f"the API cannot give the computer {key}; leave them out, or play another opponent"
                    )

    def _check_spawn(self, spawn: Spawn, *, is_ours: bool) -> None:
        with inside("orders"):
            if spawn.orders and (is_ours or self.opponent == Orders.COMPUTER):
                raise InputError(f"{'the bot' if is_ours else 'the computer'} commands these units; leave it out")
        with inside("route"):
            if spawn.route and (is_ours or (spawn.orders or self.opponent) != Orders.PATROL):
                raise InputError('only a patrol of the opponent has one; add orders = "patrol", or leave it out')
        for key in ("at", "route"):
            for place in getattr(spawn, key) or ():
                territory = names.territory_of(place)
                if territory and (territory[1] or 0) >= (
                    self.territories.count(territory[0]) if self.territories else 0
                ):
                    with inside(key):
                        raise InputError(f"there is no {place!r}; name another place, or add it under `territories`")


def _some(given: tuple[Any, ...]) -> tuple[Any, ...]:
    if not given:
        raise InputError("the list is empty; name at least one")
    return given


def _places(given: Any) -> tuple[Place, ...]:
    return (names.place(given),) if names.is_coordinates(given) else each(given, names.place)


def _outside_territories(place: Place) -> Place:
    if names.territory_of(place):
        raise InputError(f"{place!r} cannot be used here; name a place that is not a territory")
    return place


def _orders(given: object, but: Orders | None = None) -> Orders:
    return choose("orders", text(given), {str(one): one for one in Orders if one != but})


def _spawns(given: Any) -> tuple[Spawn, ...]:
    if not isinstance(given, Mapping) or "type" in given:
        return each(given, lambda one: Spawn(one) if isinstance(one, str | Enum) else built(Spawn, one))
    spawns = []
    for kind, count in given.items():
        with inside(text(kind)):
            spawns.append(Spawn(kind, count))
    return tuple(spawns)


def _map(given: object) -> str:
    if not (name := os.fspath(given) if isinstance(given, os.PathLike) else text(given)).strip():
        raise InputError(f'it is empty; write "{FLAT}", "{ANY_MAP}", or the name or file of a map')
    return fold(name) if fold(name) in (FLAT, ANY_MAP) else name


def _side(given: Any) -> Side:
    """Its units alone may stand for it, and counts may stand among its keys."""
    if not isinstance(given, Mapping):
        return given if isinstance(given, Side) else Side(given)
    known = [each.name for each in fields(Side)]
    keys = {key: value for key, value in given.items() if fold(text(key)) in known}
    counts = {key: count for key, count in given.items() if key not in keys}
    has_units = "units" in map(fold, keys)
    for key, count in counts.items():
        with inside(text(key)):
            if has_units and names.is_unit(key):
                raise InputError("this count stands beside `units`; move it in there")
            if has_units or not (names.is_unit(key) or is_number(count) or is_pair(count)):
                raise InputError(f"unknown key {key!r}; choose from: {', '.join(known)}")
            try:
                names.unit_name(key)
            except InputError as error:
                raise InputError(f"{error}; or write one of the keys: {', '.join(known)}") from None
    return built(Side, keys | {"units": counts} if counts else keys)
