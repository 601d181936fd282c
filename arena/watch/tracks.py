"""The units that one side knew of, over time. A unit has a row for each frame in which it changed."""

from array import array
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import raw_pb2 as raw

from ...gamedata.buffs import EFFECTS
from ...gamedata.units import UNITS
from .kinds import FIRST_EFFECT, Kind, effect_kind, order_kind, unit_kind

STEPS_PER_CELL = 16
SCALES = {
    "display": 1,
    "alliance": 1,
    "kind": 1,
    "x": STEPS_PER_CELL,
    "y": STEPS_PER_CELL,
    "life": 1,
    "fullLife": 1,
    "percentBuilt": 100,
    "cloak": 1,
    "target": 1,
    "cargo": 1,
    "orders": 1,
    "percentDone": 100,
    "aimX": 1,
    "aimY": 1,
    "aimUnit": 1,
}
"""The columns of a row, each with the factor at which it is kept as a whole number.

`cargo` and `orders` are places in the index's lists. The last four are of the first order.
"""
GONE = (0,) * len(SCALES)
"""The row of a unit that is no longer shown. The API has no display type 0."""
_NO_ORDER = (0, 0, 0, 0, 0)
_NEUTRAL_REST = (0, 0, 1, 0, 0, 0, *_NO_ORDER)

Value = TypeVar("Value", bound=Hashable)


class Numbering(dict[Value, int], Generic[Value]):
    """Gives each value its place in the order in which they were first asked for."""

    def __missing__(self, value: Value) -> int:
        number = self[value] = len(self)
        return number


@dataclass
class UnitIndex:
    """What both sides' tracks refer to. The game gives a unit the same tag for both players."""

    numbers: Numbering[Hashable] = field(default_factory=lambda: Numbering({0: 0}))
    """A small number for each tag. Tag 0, which means none, is number 0."""
    cargoes: Numbering[tuple[tuple[int, int], ...]] = field(default_factory=lambda: Numbering({(): 0}))
    """Each passenger's number and type."""
    orders: Numbering[tuple[tuple[int, bool], ...]] = field(default_factory=lambda: Numbering({(): 0}))
    """Each order's ability, and whether it has made progress."""
    hallucinations: set[int] = field(default_factory=set)
    kinds: dict[int, Kind] = field(default_factory=dict)
    type_names: dict[int, str] = field(default_factory=lambda: {unit.id: unit.name for unit in UNITS.values()})
    prices: dict[int, int] = field(default_factory=dict)
    effect_names: dict[int, str] = field(
        default_factory=lambda: {row.id: row.friendly_name for row in EFFECTS.values()}
    )

    def note_kind(self, unit_type: int, seen: raw.Unit) -> int:
        if unit_type not in self.kinds:
            name = self.type_names.get(unit_type, f"Unit type {unit_type}")
            self.kinds[unit_type] = unit_kind(unit_type, name, self.prices.get(unit_type), seen)
        return unit_type

    def page_data(self) -> dict[str, Any]:
        abilities = {ability: order_kind(ability) for orders in self.orders for ability, _ in orders}
        return {
            "kinds": self.kinds,
            "cargoes": list(self.cargoes),
            "orders": list(self.orders),
            "abilities": abilities,
            "hallucinations": sorted(self.hallucinations),
        }


class Tracks:
    def __init__(self, index: UnitIndex) -> None:
        self._index = index
        self._shown: dict[Hashable, tuple[float, ...]] = {}
        self._rows = array("f")
        self._keys = array("I")
        """The number and the frame of each row."""

    def add(self, frame: int, seen: raw.ObservationRaw) -> None:
        before, shown = self._shown, self._read(seen)
        changes = [(tag, row) for tag, row in shown.items() if before.get(tag) != row]
        for tag, row in changes + [(tag, GONE) for tag in before.keys() - shown.keys()]:
            self._keys.extend((self._index.numbers[tag], frame))
            self._rows.extend(row)
        self._shown = shown

    def columns(self, origin: tuple[int, int]) -> dict[str, NDArray]:
        """The rows of each unit together, in order of time. `starts` has the first row of each, and then the end."""
        keys = np.asarray(self._keys).reshape(-1, 2)
        order = keys[:, 0].argsort(kind="stable")
        units, starts = np.unique(keys[order, 0], return_index=True)
        columns = {"units": units, "starts": np.append(starts, len(order)), "frame": keys[order, 1]}
        rows = np.asarray(self._rows).reshape(-1, len(SCALES))
        offsets = dict(zip(("x", "y", "aimX", "aimY"), origin * 2, strict=True))
        for (name, scale), values in zip(SCALES.items(), rows.T, strict=True):
            bounded = np.nan_to_num(values[order] - offsets.get(name, 0)).clip(0, 2**24)
            # Upwards, as the game shows hit points: a unit with half a point left has one.
            columns[name] = (np.ceil if name == "life" else np.rint)(bounded * scale).astype(np.uint32)
        return columns

    def _read(self, seen: raw.ObservationRaw) -> dict[Hashable, tuple[float, ...]]:
        shown: dict[Hashable, tuple[float, ...]] = {}
        index, kinds, numbers = self._index, self._index.kinds, self._index.numbers
        neutral, placeholder = raw.Neutral, raw.Placeholder
        for unit in seen.units:
            display, alliance, kind, pos = unit.display_type, unit.alliance, unit.unit_type, unit.pos
            if display == placeholder:
                continue
            if kind not in kinds:
                index.note_kind(kind, unit)
            row = (display, alliance, kind, pos.x, pos.y)
            if alliance == neutral:
                shown[unit.tag or row] = row + _NEUTRAL_REST
                continue
            if unit.is_hallucination:
                index.hallucinations.add(numbers[unit.tag])
            vitals = unit.health + unit.shield, unit.health_max + unit.shield_max, unit.build_progress, unit.cloak
            cargo = self._cargo(unit) if unit.cargo_space_taken else 0
            shown[unit.tag or row] = (*row, *vitals, numbers[unit.engaged_target_tag], cargo, *self._orders(unit))
        for effect in seen.effects:
            kind = FIRST_EFFECT + effect.effect_id
            kinds.setdefault(kind, effect_kind(effect, index.effect_names.get(effect.effect_id)))
            for point in effect.pos:
                row = (raw.Visible, effect.alliance, kind, point.x, point.y)
                shown[row] = row + _NEUTRAL_REST
        return shown

    def _cargo(self, unit: raw.Unit) -> int:
        index = self._index
        aboard = [(index.numbers[one.tag], index.note_kind(one.unit_type, raw.Unit())) for one in unit.passengers]
        return index.cargoes[tuple(aboard)]

    def _orders(self, unit: raw.Unit) -> tuple[float, ...]:
        if not (orders := list(unit.orders)):
            return _NO_ORDER
        first, index = orders[0], self._index
        queue, aim = tuple([(order.ability_id, order.progress > 0) for order in orders]), first.target_world_space_pos
        return index.orders[queue], first.progress, aim.x, aim.y, index.numbers[first.target_unit_tag]
