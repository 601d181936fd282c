"""The 13x64x64 spatial tensor on the tracker route, drawn from a record's events a batch of rows at a time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .catalog import NUMBER, OF_RACE, THINGS
from .record import Kind, PlayerRecord

Grid = NDArray[np.uint8] | NDArray[np.bool_]

SIDE = 64
CELLS_A_PIXEL = 4
"""The largest map has 256 cells a side, so every map is drawn at one scale, from its lower left corner."""
RECENT_LOOPS = 480
PLANES = (
    *("height", "pathable", "creep", "power", "own_structures", "own_structure_type", "enemy_structures"),
    *("births", "own_deaths", "enemy_deaths", "own_fighting", "enemy_fighting", "own_deaths_ever"),
)

CREEP_RADII = {"Hatchery": 12.5, "Lair": 12.5, "Hive": 12.5, "CreepTumor": 10.0, "NydusCanal": 10.0}
POWER_RADII = {"Pylon": 6.5}
_FULL_COUNT = 16
_IS_STRUCTURE = np.array([thing.is_structure for thing in THINGS])
_TYPE_SHADE = np.array([(OF_RACE[each.race].index(each) + 1) / len(OF_RACE[each.race]) for each in THINGS])
_RECENT = {"births": Kind.APPEARED, "own_deaths": Kind.LOST, "enemy_deaths": Kind.KILLED}
_RECENT |= {"own_fighting": Kind.OWN_FIGHTING, "enemy_fighting": Kind.ENEMY_FIGHTING}


def _signs(raising: list[Kind], lowering: list[Kind]) -> NDArray[np.float64]:
    return np.array([float(kind in raising) - float(kind in lowering) for kind in Kind])


_FINISHED = _signs([Kind.APPEARED], [Kind.GONE, Kind.LOST])
_STANDING = _FINISHED + _signs([Kind.PLACED], [Kind.UNPLACED])
_MET = _signs([Kind.MET], [Kind.FORGOTTEN])


@dataclass(frozen=True)
class _Marks:
    """Weights at pixels, each counted from its loop on."""

    loops: NDArray[np.int32]
    pixels: NDArray[np.int64]
    weights: NDArray[np.float64]

    def at(self, loops: NDArray[np.int64], span: int | None = None) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The pixels that are ever marked, and their sums at each loop: of all time, or of the last `span` loops."""
        pixels, which = np.unique(self.pixels, return_inverse=True)
        sums = np.zeros((len(loops) + 1, len(pixels)))
        np.add.at(sums, (np.searchsorted(loops, self.loops), which), self.weights)
        if span:
            np.subtract.at(sums, (np.searchsorted(loops, self.loops + span), which), self.weights)
        return pixels, sums[:-1].cumsum(axis=0).round(6)


def planes(record: PlayerRecord, loops: ArrayLike, terrain: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
    """[row, plane, y, x] in [0, 1], for loops in rising order. A row takes 208 KB, so ask for a batch at a time.

    `terrain` is the first two planes, from `shrink_terrain`. Without it they are zero.
    """
    loops = np.asarray(loops, np.int64)
    drawn = np.zeros((len(loops), len(PLANES), SIDE * SIDE), np.float32)
    if terrain is not None:
        drawn[:, :2] = terrain.reshape(2, -1)
    events = record.events[(record.events["loop"] <= loops.max(initial=0)) & (record.events["x"] > 0)]
    kinds, things = events["kind"], events["thing"]
    structures = _STANDING[kinds] * _IS_STRUCTURE[things]

    counts = {name: (kinds == kind.value, RECENT_LOOPS) for name, kind in _RECENT.items()}
    for name, (weights, span) in {
        **counts,
        "own_deaths_ever": (kinds == Kind.LOST.value, None),
        "own_structures": (structures, None),
        "enemy_structures": (_MET[kinds] * _IS_STRUCTURE[things], None),
    }.items():
        pixels, sums = _marks(events, weights).at(loops, span)
        drawn[:, PLANES.index(name), pixels] = np.sqrt(np.clip(sums / _FULL_COUNT, 0, 1))
    pixels, standing = _marks(events, structures).at(loops)
    _, shades = _marks(events, structures * _TYPE_SHADE[things]).at(loops)
    drawn[:, PLANES.index("own_structure_type"), pixels] = np.clip(shades / np.maximum(standing, 1), 0, 1)
    for name, radii in (("creep", CREEP_RADII), ("power", POWER_RADII)):
        pixels, sums = _discs(events, radii).at(loops)
        drawn[:, PLANES.index(name), pixels] = sums > 0
    return drawn.reshape(len(loops), len(PLANES), SIDE, SIDE)


def shrink_terrain(height: Grid, pathable: Grid) -> NDArray[np.float32]:
    """The first two planes, from a map's grids indexed [y, x]."""
    cells = np.zeros((2, SIDE * CELLS_A_PIXEL, SIDE * CELLS_A_PIXEL), np.float32)
    cells[:, : height.shape[0], : height.shape[1]] = height / 255, pathable > 0
    return cells.reshape(2, SIDE, CELLS_A_PIXEL, SIDE, CELLS_A_PIXEL).mean(axis=(2, 4))


def _marks(events: NDArray[np.void], weights: NDArray[np.float64] | NDArray[np.bool_]) -> _Marks:
    kept = events[weights != 0]
    pixels = (kept["y"] // CELLS_A_PIXEL).astype(np.int64) * SIDE + kept["x"] // CELLS_A_PIXEL
    return _Marks(kept["loop"], pixels, weights[weights != 0].astype(float))


def _discs(events: NDArray[np.void], radii: dict[str, float]) -> _Marks:
    """The pixels around each finished structure of these kinds."""
    radius = np.zeros(len(THINGS))
    radius[[NUMBER[name] for name in radii]] = list(radii.values())
    sources = events[(radius[events["thing"]] > 0) & (_FINISHED[events["kind"]] != 0)]
    centres = (np.arange(SIDE) + 0.5) * CELLS_A_PIXEL
    across, up = ((centres - sources[axis][:, None]) ** 2 for axis in "xy")
    source, y, x = np.nonzero(up[:, :, None] + across[:, None, :] <= radius[sources["thing"], None, None] ** 2)
    return _Marks(sources["loop"][source], y * SIDE + x, _FINISHED[sources["kind"]][source])
