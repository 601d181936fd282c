"""The units that one side knew of, over time. A unit has a row for each frame in which it changed."""

from array import array
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import raw_pb2 as raw

from ...gamedata.buffs import EFFECTS
from ...gamedata.units import UNITS
from .kinds import FIRST_EFFECT, Kind, effect_kind, unit_kind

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
}
"""The columns of a row, each with the factor at which it is kept as a whole number."""
GONE = (0,) * len(SCALES)
"""The row of a unit that is no longer shown. The API has no display type 0."""
_NEUTRAL_REST = (0, 0, 1, 0, 0)


@dataclass
class UnitIndex:
    """What both sides' tracks refer to. The game gives a unit the same tag for both players."""

    numbers: dict[Hashable, int] = field(default_factory=lambda: {0: 0})
    """A small number for each tag. Tag 0, which means none, is number 0."""
    kinds: dict[int, Kind] = field(default_factory=dict)
    type_names: dict[int, str] = field(default_factory=lambda: {unit.id: unit.name for unit in UNITS.values()})
    effect_names: dict[int, str] = field(
        default_factory=lambda: {row.id: row.friendly_name for row in EFFECTS.values()}
    )

    def number(self, tag: Hashable) -> int:
        return self.numbers.setdefault(tag, len(self.numbers))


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
            self._keys.extend((self._index.number(tag), frame))
            self._rows.extend(row)
        self._shown = shown

    def columns(self, origin: tuple[int, int]) -> dict[str, NDArray]:
        """The rows of each unit together, in order of time. `starts` has the first row of each, and then the end."""
        keys = np.asarray(self._keys).reshape(-1, 2)
        order = keys[:, 0].argsort(kind="stable")
        units, starts = np.unique(keys[order, 0], return_index=True)
        columns = {"units": units, "starts": np.append(starts, len(order)), "frame": keys[order, 1]}
        rows, offsets = np.asarray(self._rows).reshape(-1, len(SCALES)), dict(zip("xy", origin, strict=True))
        for (name, scale), values in zip(SCALES.items(), rows.T, strict=True):
            bounded = np.nan_to_num(values[order] - offsets.get(name, 0)).clip(0, 2**24)
            # Upwards, as the game shows hit points: a unit with half a point left has one.
            columns[name] = (np.ceil if name == "life" else np.rint)(bounded * scale).astype(np.uint32)
        return columns

    def _read(self, seen: raw.ObservationRaw) -> dict[Hashable, tuple[float, ...]]:
        shown: dict[Hashable, tuple[float, ...]] = {}
        kinds, number = self._index.kinds, self._index.number
        neutral, placeholder = raw.Neutral, raw.Placeholder
        for unit in seen.units:
            display, alliance, kind, pos = unit.display_type, unit.alliance, unit.unit_type, unit.pos
            if display == placeholder:
                continue
            if kind not in kinds:
                kinds[kind] = unit_kind(unit, self._index.type_names.get(kind, f"Unit type {kind}"))
            row = (display, alliance, kind, pos.x, pos.y)
            if alliance == neutral:
                shown[unit.tag or row] = row + _NEUTRAL_REST
                continue
            life, full_life = unit.health + unit.shield, unit.health_max + unit.shield_max
            target = unit.engaged_target_tag
            shown[unit.tag or row] = (*row, life, full_life, unit.build_progress, unit.cloak, target and number(target))
        for effect in seen.effects:
            kind = FIRST_EFFECT + effect.effect_id
            kinds.setdefault(kind, effect_kind(effect, self._index.effect_names.get(effect.effect_id)))
            for point in effect.pos:
                row = (raw.Visible, effect.alliance, kind, point.x, point.y)
                shown[row] = row + _NEUTRAL_REST
        return shown
