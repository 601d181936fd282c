"""One player's first four minutes, read from a replay's tracker events."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carl_sc2.dataset.replay.scan import ABSENT
from carl_sc2.dataset.replay.tracker import STAT_NAMES, Tracker
from carl_sc2.gamedata.buffs import BUFFS
from carl_sc2.gamedata.production import RECIPES_BY_PRODUCT, Method, Recipe
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.gamedata.upgrades import UPGRADES

END_LOOP = 5376
SAMPLE_LOOPS = 160
"""Between two stats events."""
LOOPS_PER_MINUTE = 1344
LEDGER_LOOPS = 640
"""How far from the end the bank is read. What was paid for but not begun is missing from any one reading."""
STARTING_MINERALS = 50
MOST_WORKERS_LOST = 2
BOOST_GAIN = 0.5

OLD_MINERAL_PRICES = {"Queen": 150, "Hatchery": 300}
"""What the corpus's patches charged, where today's differs."""

Key = tuple[int, int]
"""A unit's index and recycle count."""


class UnsuitableError(Exception):
    """The opening turns on something that tracker events do not record well enough to repeat."""


@dataclass(frozen=True)
class Item:
    """A unit, structure or upgrade that the player started."""

    name: str
    ability: str
    start: int
    minerals: int
    vespene: int
    method: Method | None = None
    """None for an upgrade."""
    point: tuple[float, float] | None = None
    maker: tuple[int, int] | None = None
    """The cell of the structure that made it, where the replay says."""


@dataclass(frozen=True)
class Opening:
    race: Race
    start: tuple[float, float]
    items: list[Item]
    """In order. Some start after END_LOOP."""
    mules: list[int]
    boosts: list[tuple[int, tuple[int, int]]]
    """When and where, inferred from units that were finished early."""
    losses: list[tuple[int, str]]
    loops: NDArray[np.int64]
    stats: dict[str, NDArray[np.int64]]

    def mined(self, resource: str, by_loop: int = END_LOOP) -> float:
        """The bank plus the price of everything begun, carried to that loop by the reported income."""
        spent = [sum(getattr(item, resource) for item in self.items if item.start <= loop) for loop in self.loops]
        ledger = self.stats[resource] + spent - STARTING_MINERALS * (resource == "minerals")
        income = np.cumsum(self.stats[f"{resource}_rate"]) * SAMPLE_LOOPS / LOOPS_PER_MINUTE
        carried = ledger + np.interp(by_loop, self.loops, income) - income
        return float(carried[abs(self.loops - by_loop) <= LEDGER_LOOPS].max())


def read_opening(tracker: Tracker, player: int) -> Opening:
    reader = _Reader(player)
    for kind, event in _in_order(tracker):
        getattr(reader, kind)(**event)
    mine = tracker.events["stats"]["player"] == player
    loops = tracker.events["stats"]["loop"][mine]
    if loops[-1] < 2 * END_LOOP:
        raise UnsuitableError("the game ended before eight minutes")
    if sum(UNITS[name].is_worker for _, name in reader.losses) > MOST_WORKERS_LOST:
        raise UnsuitableError("three or more workers were lost")
    stats = dict(zip(STAT_NAMES, tracker.stats[mine].T, strict=True))
    items = sorted(reader.items, key=lambda item: item.start)
    return Opening(reader.race, reader.start, items, reader.mules, sorted(reader.boosts), reader.losses, loops, stats)


def _in_order(tracker: Tracker) -> Iterator[tuple[str, dict[str, Any]]]:
    events = []
    for kind in ("born", "started", "done", "type_changed", "died", "upgraded"):
        table = tracker.events[kind]
        for row in np.flatnonzero(table["loop"] < 2 * END_LOOP):
            event: dict[str, Any] = {field: int(column[row]) for field, column in table.items()}
            if "name" in event:
                event["name"] = tracker.names[event["name"]]
            if "index" in event:
                event["key"] = event["index"], event["recycle"]
            events.append((event.pop("order"), kind, event))
    return ((kind, event) for _, kind, event in sorted(events))


class _Reader:
    """Has a method for each kind of event."""

    def __init__(self, player: int) -> None:
        self.player = player
        self.race = Race.NEUTRAL
        self.start = 0.0, 0.0
        self.items: list[Item] = []
        self.mules: list[int] = []
        self.boosts: list[tuple[int, tuple[int, int]]] = []
        self.losses: list[tuple[int, str]] = []
        self.names: dict[Key, str] = {}
        self.cells: dict[Key, tuple[int, int]] = {}
        self.free_since: dict[Key, int] = {}
        self.ready_since: dict[str, int] = {}
        self.egg_since: dict[Key, int] = {}
        self.boost_end: dict[Key, int] = {}

    def born(self, loop: int, key: Key, name: str, owner: int, x: int, y: int, **event: int) -> None:
        if owner != self.player or name not in UNITS:
            return
        self.names[key], self.cells[key] = name, (x, y)
        creator = event["creator_index"], event["creator_recycle"]
        if loop == 0 and UNITS[name].is_townhall:
            self.race, self.start = UNITS[name].race, (x + 0.5, y + 0.5)
        elif name == "MULE":
            self.mules.append(loop)
        elif loop and creator in self.egg_since:
            self._add(name, Method.LARVA, self.egg_since.pop(creator))
        elif loop and (recipe := _recipe(name, Method.TRAIN)) and self.names.get(creator) in recipe.makers:
            self._trained(loop, recipe, creator)

    def _trained(self, loop: int, recipe: Recipe, maker: Key) -> None:
        """Dates its start back. A Protoss unit that came sooner than its maker could begin it shows a chrono boost."""
        name, build_loops = recipe.product, round(recipe.loops)
        start = loop - build_loops
        if self.race is Race.PROTOSS:
            boosted = min(max(self.boost_end.get(maker, 0) - start, 0), build_loops)
            start += round(boosted * BOOST_GAIN / (1 + BOOST_GAIN))
            early = max(self.free_since.get(maker, 0), self._first_ready(recipe.requires)) - start
            if early > 8:
                start += early
                cast = max(start, round(loop - early / BOOST_GAIN))
                self.boosts.append((cast, self.cells[maker]))
                self.boost_end[maker] = cast + BUFFS["ChronoBoostEnergyCost"].loops
            self.free_since[maker] = loop
        self._add(name, Method.TRAIN, max(start, 0), maker=self.cells[maker])

    def started(self, loop: int, key: Key, name: str, owner: int, x: int, y: int, **_: int) -> None:
        name = name.removesuffix("Rich")
        if owner != self.player or name not in UNITS or name.startswith(("CreepTumor", "Oracle")):
            return
        self.names[key], self.cells[key] = name, (x, y)
        middle = UNITS[name].footprint % 2 / 2
        if _recipe(name, Method.ADDON):
            self._add(name, Method.ADDON, loop, maker=(x - 3, y))
        else:
            self._add(name, Method.BUILD if UNITS[name].is_structure else Method.WARP, loop, (x + middle, y + middle))

    def done(self, loop: int, key: Key, **_: int) -> None:
        self.free_since[key] = loop
        self.ready_since.setdefault(self.names.get(key, ""), loop)

    def _first_ready(self, names: tuple[str, ...]) -> int:
        return min((self.ready_since.get(name, 0) for name in names), default=0)

    def type_changed(self, loop: int, key: Key, name: str, **_: int) -> None:
        if key not in self.names or name not in UNITS:
            return
        before, self.names[key] = self.names[key], name
        if name == "Egg":
            self.egg_since[key] = loop
        elif UNITS[name].is_structure and UNITS[name].is_flying and loop < END_LOOP:
            raise UnsuitableError("a structure lifted off")
        elif (recipe := _recipe(name, Method.MORPH)) and before in (*recipe.makers, recipe.cocoon):
            maker = self.cells[key] if UNITS[name].is_structure else None
            self._add(name, Method.MORPH, loop - round(recipe.loops), maker=maker)

    def died(self, loop: int, key: Key, killer_player: int, **_: int) -> None:
        name = self.names.pop(key, None)
        if name is None or loop >= END_LOOP or "temporary" in UNITS[name].traits:
            return
        if UNITS[name].is_structure:
            raise UnsuitableError("a structure was lost or cancelled")
        if killer_player != ABSENT and (UNITS[name].supply or UNITS[name].supply_provided):
            self.losses.append((loop, UNITS[name].unit_alias or name))

    def upgraded(self, loop: int, player: int, name: str, **_: int) -> None:
        if player == self.player and (upgrade := UPGRADES.get(name)) and upgrade.researched_at:
            # A boosted research would otherwise be dated before its structure stood.
            start = max(loop - round(upgrade.loops), self._first_ready(upgrade.researched_at))
            self.items.append(Item(name, upgrade.ability, start, upgrade.minerals, upgrade.vespene))

    def _add(self, name: str, method: Method, start: int, point: Any = None, maker: Any = None) -> None:
        if recipe := _recipe(name, method):
            minerals = OLD_MINERAL_PRICES.get(name, recipe.minerals)
            self.items.append(Item(name, recipe.ability, start, minerals, recipe.vespene, method, point, maker))


def _recipe(name: str, method: Method) -> Recipe | None:
    return next((recipe for recipe in RECIPES_BY_PRODUCT.get(name, ()) if recipe.method is method), None)
