"""Some units, with their figures as arrays. A place is a complex number, x + yi, so a distance is an `abs`."""

from collections.abc import Iterator
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ..state.unit import Order, Point, SimUnit
from .kinds import KINDS, UnitProfile

Mask = NDArray[np.bool_]


def place_of(unit: SimUnit | Order) -> complex:
    return complex(unit.x, unit.y)


def point_of(place: complex) -> Point:
    return float(place.real), float(place.imag)


def towards(start: complex, end: complex, distance: float) -> complex:
    return start + (end - start) * distance / (abs(end - start) or 1)


class UnitGroup:
    """Good until the game next steps."""

    def __init__(self, units: list[SimUnit]) -> None:
        self.units = units

    def __len__(self) -> int:
        return len(self.units)

    def __iter__(self) -> Iterator[SimUnit]:
        return iter(self.units)

    @cached_property
    def kinds(self) -> list[UnitProfile]:
        return [KINDS[unit.type_id] for unit in self.units]

    @cached_property
    def places(self) -> NDArray[np.complex128]:
        return np.array([complex(unit.x, unit.y) for unit in self.units], np.complex128)

    @cached_property
    def strengths(self) -> NDArray[np.float64]:
        return np.array([kind.strength for kind in self.kinds], np.float64)

    @cached_property
    def flying(self) -> Mask:
        return np.array([kind.flying for kind in self.kinds], np.bool_)

    @cached_property
    def priorities(self) -> NDArray[np.float64]:
        """Strength for each point of health and shields left."""
        return self.strengths / np.array([unit.health + unit.shields + 1 for unit in self.units])

    @cached_property
    def strength(self) -> float:
        return sum([kind.strength for kind in self.kinds])

    def where(self, mask: Mask) -> "UnitGroup":
        kept = mask.tolist()
        if all(kept):
            return self
        part = UnitGroup(list(compress(self.units, kept)))
        if "places" in vars(self):
            part.places = self.places[mask]
        return part

    def near(self, place: complex, radius: float) -> "UnitGroup":
        return self.where(abs(self.places - place) <= radius) if self.units else self

    def nearest(self, place: complex, count: int = 1) -> list[SimUnit]:
        return [self.units[index] for index in abs(self.places - place).argsort(kind="stable")[:count].tolist()]

    def distances(self, other: "UnitGroup") -> NDArray[np.float64]:
        """A row for each of these and a column for each of the other."""
        return np.abs(self.places[:, None] - other.places).astype(np.float64, copy=False)

    def densest_place(self, radius: float) -> complex:
        """The place of the unit with the most strength around it."""
        return complex(self.places[((self.distances(self) <= radius) * self.strengths).sum(axis=1).argmax()])
