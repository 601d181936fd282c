"""Figures that are a weighted sum of the counters by thing, and so mean the same for every race."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from ..gamedata.production import RECIPES_BY_PRODUCT
from ..gamedata.supply import MOST_SUPPLY
from ..gamedata.units import UNITS, Race, UnitType
from ..gamedata.upgrades import UPGRADES
from .catalog import OF_RACE, THINGS, Thing, Verb
from .columns import ENEMY_BLOCKS
from .counters import COUNTERS, GROUPS, SLOTS
from .record import STATS, Kind, PlayerRecord

Weight = Callable[[Thing], float]
MINERS_A_BASE, MINERS_A_GEYSER, GEYSERS_A_BASE = 16, 3, 2


def _of_unit(weight: Callable[[UnitType], float]) -> Weight:
    return lambda thing: 0 if thing.is_research else weight(UNITS[thing.name])


_base = _of_unit(lambda unit: unit.is_townhall)
_worker = _of_unit(lambda unit: unit.is_worker)
_flyer = _of_unit(lambda unit: unit.is_flying)
_gas = _of_unit(lambda unit: "gas_building" in unit.traits)
_supply = _of_unit(lambda unit: unit.supply)
_provided = attrgetter("supply_provided")


def _army_value(thing: Thing) -> float:
    return thing.value * thing.is_army


def _added(weight: Weight) -> Weight:
    """A lair in the making is no new base, and adds no supply."""
    return lambda thing: weight(thing) * (thing.is_placed or not thing.is_structure)


def _is_morph(thing: Thing) -> bool:
    """An overlord provides its supply in the cocoon too."""
    return thing.verb is Verb.MORPH and not thing.is_structure


def _idle(*makers: str) -> dict[str, Weight]:
    """The queues of these structures, less what is in them. A reactor is a second queue."""

    def takes_one(thing: Thing) -> bool:
        if thing.is_research:
            return bool(set(UPGRADES[thing.name].researched_at) & set(makers))
        return any(set(recipe.makers) & set(makers) for recipe in RECIPES_BY_PRODUCT.get(thing.name, ()))

    return {
        "own": lambda thing: thing.name.removesuffix("Reactor") in makers,
        "queue": lambda thing: -takes_one(thing),
    }


def _less_bases(weight: Weight, each: int = 1) -> dict[str, Weight]:
    """What is finished or being made, less so many for each base."""
    return {"own": lambda thing: weight(thing) - each * _base(thing), "queue": weight}


_TOWNHALLS = [unit.name for unit in UNITS.values() if unit.is_townhall]
SUMS: dict[str, dict[str, Weight]] = {
    "own_army_value": {"own": _army_value},
    "met_army_value": {"met": _army_value},
    **{f"{group}_bases": {group: _base} for group in ("own", "placed", "lost", "killed")},
    **{f"{group}_workers": {group: _worker} for group in ("lost", "killed")},
    "upgrades": {"own": lambda thing: thing.is_research},
    "workers_soon": {"own": _worker, "queue": _worker},
    "spare_workers": {
        "own": lambda thing: _worker(thing) - MINERS_A_BASE * _base(thing) - MINERS_A_GEYSER * _gas(thing),
        "queue": _worker,
    },
    "spare_gas_buildings": _less_bases(_gas, GEYSERS_A_BASE),
    "spare_queens": _less_bases(lambda thing: thing.name == "Queen"),
    "spare_detectors": _less_bases(_of_unit(lambda unit: unit.is_structure and unit.detection > 0)),
    "idle_bases": _idle(*_TOWNHALLS),
    "idle_barracks": _idle("Barracks", "Gateway"),
    "idle_factories": _idle("Factory", "RoboticsFacility"),
    "idle_starports": _idle("Starport", "Stargate"),
    "idle_laboratories": _idle("EngineeringBay", "EvolutionChamber"),
    "idle_upgraders": _idle("EngineeringBay", "EvolutionChamber", "Forge"),
    "supply_used_now": {"own": _supply, "queue": lambda thing: max(thing.supply, _supply(thing))},
    "supply_cap_now": {"own": _provided},
    "supply_cap_soon": {"own": _provided, "queue": _added(_provided)},
    "morphing_supply": {"queue": lambda thing: thing.supply_provided * _is_morph(thing)},
    "unreported_minerals": {"unreported": lambda thing: thing.minerals},
    "unreported_vespene": {"unreported": lambda thing: thing.vespene},
    "unreported_supply": {"unreported": lambda thing: thing.supply},
}
"""For each, the groups that it draws on and the weight of a thing in each."""
KNOWN_SUMS: tuple[Weight, ...] = (
    _army_value,
    lambda thing: _army_value(thing) * _flyer(thing),
    lambda thing: thing.value * (thing.is_structure and not _base(thing)),
    _worker,
    _base,
)
"""Of the enemies that the player knows of, in the order of the block `scouting`."""
_TOWNHALL_SUPPLY = (
    ("supply_cap_now", "own", _base),
    ("supply_cap_soon", "own", _base),
    ("supply_cap_soon", "queue", _added(_base)),
)
"""Where those count the supply that town halls give."""


def span(first: str, last: str) -> slice:
    """Where these two of SUMS are, with those between."""
    return slice(list(SUMS).index(first), list(SUMS).index(last) + 1)


def townhall_supply_change(record: PlayerRecord) -> int:
    """How much more supply a town hall gives in this game than in the tables, by the cap that it started with."""
    first = record.events[: record.events["loop"].searchsorted(0, "right")]
    owned = [THINGS[thing] for thing in first["thing"][first["kind"] == Kind.APPEARED].tolist()]
    if record.stat_loops[:1].tolist() != [0] or sum(map(_base, owned)) != 1:
        return 0
    cap = int(record.stats[0, STATS.index("supply_cap")])
    return round(cap - sum(map(_provided, owned))) if cap < MOST_SUPPLY else 0


@cache
def known_weights(enemy_race: Race) -> NDArray[np.float32]:
    """Counts by thing times this are KNOWN_SUMS."""
    table, things = np.zeros((SLOTS, len(KNOWN_SUMS)), np.float32), OF_RACE.get(enemy_race, ())
    for at, weight in enumerate(KNOWN_SUMS):
        table[: len(things), at] = list(map(weight, things))
    return table


@cache
def weights(race: Race, enemy_race: Race, townhall_change: int = 0) -> NDArray[np.float32]:
    """The counters' totals times this are SUMS."""
    table = np.zeros((COUNTERS, len(SUMS)), np.float32)
    for at, groups in enumerate(SUMS.values()):
        for group, weight in groups.items():
            things = OF_RACE.get(enemy_race if group in ENEMY_BLOCKS else race, ())
            table[GROUPS[group], at][: len(things)] = list(map(weight, things))
    for name, group, weight in _TOWNHALL_SUPPLY:
        added = [townhall_change * weight(thing) for thing in OF_RACE.get(race, ())]
        table[GROUPS[group], list(SUMS).index(name)][: len(added)] += added
    return table
