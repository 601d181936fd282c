"""Points on the map. A point is the complex number x + yj, so `abs(a - b)` is a distance, in NumPy too."""

from collections.abc import Collection, Iterable
from itertools import compress
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

Point = complex
Points = NDArray[np.complex128]
Mask = NDArray[np.bool_]
"""A grid of cells, indexed [y, x]."""


class Placed(Protocol):
    @property
    def pos(self) -> Point: ...


P = TypeVar("P", bound=Placed)

FEW_PAIRS = 400
"""Up to this many distances, a loop is quicker than making arrays."""


def towards(start: Point, end: Point, distance: float) -> Point:
    """The point at `distance` from `start` on the line to `end`. A negative distance leads away."""
    return start if start == end else start + (end - start) * distance / abs(end - start)


def positions(things: Iterable[Placed]) -> Points:
    return np.array([thing.pos for thing in things], dtype=complex)


def distances(these: Iterable[Placed], those: Iterable[Placed]) -> NDArray[np.float64]:
    """A row for each of these and a column for each of those."""
    return np.abs(positions(these)[:, None] - positions(those))


def centre(things: Collection[Placed]) -> Point:
    return sum([thing.pos for thing in things]) / len(things)


def nearest(things: Iterable[P], point: Point) -> P:
    things = list(things)
    gaps = [abs(thing.pos - point) for thing in things]
    return things[gaps.index(min(gaps))]


def within(things: Iterable[P], point: Point, radius: float) -> list[P]:
    return [thing for thing in things if abs(thing.pos - point) <= radius]


def near_any(things: list[P], others: Collection[Placed], radius: float) -> list[P]:
    """The things that are within the radius of at least one of the others."""
    if not things or not others:
        return []
    # Mostly the two are far apart, which one circle round the others shows.
    places = [other.pos for other in others]
    middle = sum(places) / len(places)
    things = within(things, middle, max([abs(place - middle) for place in places]) + radius + 1e-9)
    if len(things) * len(places) > FEW_PAIRS:
        is_near = np.abs(positions(things)[:, None] - np.array(places)).min(axis=1) <= radius
        return list(compress(things, is_near.tolist()))
    near = []
    for thing in things:
        here = thing.pos
        for place in places:
            if abs(here - place) <= radius:
                near.append(thing)
                break
    return near


def clusters(things: list[P], gap: float) -> list[list[P]]:
    """Groups that are more than `gap` apart."""
    if len(things) < 2:
        return [things] if things else []
    if len(within(things, things[0].pos, gap)) == len(things):
        return [list(things)]
    return linked_groups(things, distances(things, things) <= gap)


def linked_groups(things: list[P], is_linked: Mask) -> list[list[P]]:
    """The groups that the links between pairs of things hold together. Each thing is linked to itself."""
    groups, is_left = [], np.ones(len(things), dtype=bool)
    while is_left[first := is_left.argmax()]:
        # Each round adds the neighbours of all that are in the group so far.
        is_in, size = is_linked[first], 1
        while size < (grown := int(np.count_nonzero(is_in))):
            is_in, size = is_linked[is_in].any(axis=0), grown
        groups.append(list(compress(things, is_in.tolist())))
        is_left &= ~is_in
    return groups


def cell(point: Point) -> tuple[int, int]:
    """The index of the point in a grid."""
    return int(point.imag), int(point.real)


def box(middle: Point, width: float, height: float | None = None) -> tuple[slice, slice]:
    """The cells of a rectangle, as an index into a grid."""
    height = height or width
    left, bottom = round(middle.real - width / 2), round(middle.imag - height / 2)
    return slice(max(bottom, 0), max(bottom + round(height), 0)), slice(max(left, 0), max(left + round(width), 0))


def corner_of(area: tuple[slice, slice]) -> Point:
    """The lower left corner of a `box`."""
    return complex(area[1].start, area[0].start)


def fits(free: Mask, width: int, height: int, margin: int = 0) -> Mask:
    """For each cell, whether a rectangle with its lower left corner there is all free, and a margin round it."""
    rows, columns = free.shape
    padded = np.zeros((rows + height + 2 * margin, columns + width + 2 * margin), dtype=bool)
    padded[margin : margin + rows, margin : margin + columns] = free
    across = np.logical_and.reduce([padded[:, x : x + columns] for x in range(width + 2 * margin)])
    return np.logical_and.reduce([across[y : y + rows] for y in range(height + 2 * margin)])


def squares(free: Mask, side: int) -> Points:
    """The centre of each square of that side which is all free, row by row."""
    rows, columns = np.nonzero(fits(free, side, side))
    return columns + side / 2 + (rows + side / 2) * 1j
