"""Everything that the kernels read and write, as one record of fixed size."""

import ctypes
from collections.abc import Iterator
from typing import Annotated

from .codes import MAP_SIDE, MAX_CONTACTS, MAX_UNITS, MOBILITIES, OWNERS, Category
from .record import Array, Byte, Long, MemoryRecord, Short, Span, dtype_of, record, span_of
from .stats import WeaponStats
from .unit import Route, SimUnit

MAX_EVENTS = 8 * MAX_UNITS
MAX_MISSILES = 2048
MAX_REVEALS = 64

FIELDS = 48
"""Path fields kept. The first serves queries alone, so that asking never changes the game."""
MAX_FRONTIER = 1 << 15
BUCKETS = 16
"""How many totals a running search keeps out of its heap."""
LOOK_AHEAD_CELLS = 128

LEVELS = 5
"""Cliff levels, and one above them all for what flies."""
ROW_WORDS = MAP_SIDE // 64
"""A row of the map takes this many words, at a bit a cell."""
MAX_SIGHT = 31
SIGHT_STEPS = 2
"""Sight radii are rounded to this fraction of a cell."""

SECTOR_SIDE = 8
SECTORS = MAP_SIDE // SECTOR_SIDE

INCOME_SAMPLES = 16
INCOME_SAMPLE_LOOPS = 16
"""The game reports income over the last 240 loops."""


ByCategory = Annotated[Array[float], len(Category)]


@record
class Account(MemoryRecord):
    """The part of a player that the kernels keep. The score's fields are named as in the API's ScoreDetails."""

    __slots__ = ()

    minerals: float
    vespene: float
    supply_used: float
    supply_provided: float
    """It may be above MOST_SUPPLY, at which the cap stops."""
    army_supply: float
    worker_supply: float
    army_count: int
    idle_worker_count: int
    income_factor: float
    god: bool
    """Takes no damage and deals ten times as much."""
    sees_all: bool
    free: bool
    """Pays for nothing."""
    fast_build: bool
    ignores_supply: bool
    revealed: bool
    """Its structures are shown to the enemy."""
    vision_version: int
    """Rises when the player's grid in `World.vision` changes."""
    creep_version: int
    """Rises when the creep that the player knows of changes."""
    unit_attacked_loop: int
    structure_attacked_loop: int

    collected_minerals: float
    collected_vespene: float
    collection_rate_minerals: float
    """A minute."""
    collection_rate_vespene: float
    spent_minerals: float
    spent_vespene: float
    idle_worker_loops: int
    idle_production_loops: int
    total_value_units: float
    total_value_structures: float
    killed_value_units: float
    killed_value_structures: float
    dealt_life: float
    dealt_shields: float
    taken_life: float
    taken_shields: float
    healed_life: float
    healed_shields: float
    food_used: ByCategory
    killed_minerals: ByCategory
    killed_vespene: ByCategory
    lost_minerals: ByCategory
    lost_vespene: ByCategory
    friendly_fire_minerals: ByCategory
    friendly_fire_vespene: ByCategory
    used_minerals: ByCategory
    used_vespene: ByCategory
    total_used_minerals: ByCategory
    total_used_vespene: ByCategory
    upgrade_minerals: float
    """The price of its finished upgrades."""
    upgrade_vespene: float
    past_minerals: Annotated[Array[float], INCOME_SAMPLES]
    past_vespene: Annotated[Array[float], INCOME_SAMPLES]


@record
class Event(MemoryRecord):
    __slots__ = ()

    kind: int
    slot: int
    other: int
    tag: Long


@record
class Missile(MemoryRecord):
    __slots__ = ()

    source: int
    source_tag: Long
    owner: int
    target: int
    target_tag: Long
    x: float
    y: float
    aim_x: float
    aim_y: float
    due_loop: int
    """If not 0, it lands then, wherever its target has gone."""
    weapon: WeaponStats


@record
class Reveal(MemoryRecord):
    """Sight of an area without a unit there."""

    __slots__ = ()

    owner: int
    end_loop: int
    detects: bool
    x: float
    y: float
    radius: float


@record
class Body(MemoryRecord):
    """What collisions need of a solid unit, packed closely."""

    __slots__ = ()

    x: float
    y: float
    radius: float
    margin: float
    """How near a friend must come to be noted."""
    slot: Short
    side: Short
    """Its owner, or OWNERS for one that cannot be pushed. Bodies of one side need not walk round each other."""
    place: int
    """Its strip of the map and then its column, as one number to sort by."""


@record
class Blocker(MemoryRecord):
    """A unit in a walker's way: the direction to it, and the cosine of the angle to each side that it shuts."""

    __slots__ = ()

    x: float
    y: float
    cosine: float


@record
class PathField(MemoryRecord):
    """Walking costs to one goal, searched only as far as some unit has needed."""

    __slots__ = ()

    version: int
    """The `World.obstacle_version` that it holds for."""
    mobility: int
    goal: int
    """A cell, as y * MAP_SIDE + x."""
    toward: int
    """The cell that the search heads for."""
    used: Long
    first_cell: int
    """With `last_cell`, the span of `costs` that has been written."""
    last_cell: int
    frontier_size: int
    frontier: Annotated[Array[Long], MAX_FRONTIER]
    costs: Annotated[Array[int], MAP_SIDE * MAP_SIDE]
    """0 for a cell not reached, and negative while a cheaper way may yet be found."""


@record
class World(MemoryRecord):
    """Grids are indexed [y, x] and have the largest map's size."""

    __slots__ = ()

    loop: int
    first_active: int
    """The slots below this hold the map's own neutrals, which never act."""
    slot_count: int
    """No slot from this one on has been used."""
    event_count: int
    missile_count: int
    obstacle_version: int
    field_clock: Long
    random_state: Long
    vision_stale: bool
    sectors_stale: bool
    """Python has used a slot anew, or changed its owner."""
    tallied_loop: int
    body_count: int
    reveal_count: int
    x0: int
    """The playable area."""
    y0: int
    x1: int
    y1: int

    spot_x: float
    """The answer of the last search for a place."""
    spot_y: float

    query_route: Route
    accounts: Annotated[Array[Account], OWNERS]
    reveals: Annotated[Array[Reveal], MAX_REVEALS]
    units: Annotated[Array[SimUnit], MAX_UNITS]
    events: Annotated[Array[Event], MAX_EVENTS]
    bodies: Annotated[Array[Body], MAX_UNITS + 1]
    missiles: Annotated[Array[Missile], MAX_MISSILES]

    height: Annotated[Array[Byte], MAP_SIDE, MAP_SIDE]
    """As the API's terrain_height."""
    level: Annotated[Array[Byte], MAP_SIDE, MAP_SIDE]
    creep: Annotated[Array[Byte], MAP_SIDE, MAP_SIDE]
    walking: Annotated[Array[Byte], OWNERS * MOBILITIES, MAP_SIDE, MAP_SIDE]
    """A `Cell`, by `Mobility`: first as the ground is, and then as each player knows it."""
    roomy: Annotated[Array[Byte], MAP_SIDE, MAP_SIDE]
    """The cell and its eight neighbours are free to every unit."""
    obstacle: Annotated[Array[Short], MAP_SIDE, MAP_SIDE]
    """The slot of what blocks the cell, or NOBODY."""
    vision: Annotated[Array[Byte], OWNERS, MAP_SIDE, MAP_SIDE]
    """A `Sight`, by player."""

    visible_bits: Annotated[Array[Long], OWNERS, MAP_SIDE * ROW_WORDS]
    """Cell (x, y) is bit x % 64 of word y * ROW_WORDS + x // 64, here and below."""
    creep_bits: Annotated[Array[Long], MAP_SIDE * ROW_WORDS]
    known_creep_bits: Annotated[Array[Long], OWNERS, MAP_SIDE * ROW_WORDS]
    """By player: the creep as last seen."""
    sky_bits: Annotated[Array[Long], OWNERS, MAP_SIDE * ROW_WORDS]
    """By player: where what flies is seen, which high ground does not hide."""
    detected_bits: Annotated[Array[Long], OWNERS, MAP_SIDE * ROW_WORDS]
    watched_bits: Annotated[Array[Long], LEVELS + 1, MAP_SIDE * ROW_WORDS]
    """Working space: cells within sight of a unit on each level, and then those within detection."""
    level_bits: Annotated[Array[Long], LEVELS, MAP_SIDE * ROW_WORDS]
    """Cells that can be seen from each level."""
    disc_widths: Annotated[Array[Byte], MAX_SIGHT * SIGHT_STEPS + 1, MAX_SIGHT + 1]
    """By radius and row: how many cells a disc reaches to each side."""

    unsorted_bodies: Annotated[Array[Body], MAX_UNITS]
    blockers: Annotated[Array[Blocker], MAX_CONTACTS]
    counts: Annotated[Array[int], 2 * MAP_SIDE + 1]
    """Working space."""
    has_threats: Annotated[Array[Byte], OWNERS]
    """By owner: whether any of its units `always_threatens`."""
    sector_bits: Annotated[Array[Long], OWNERS, SECTORS]
    """By owner and row: a bit for each sector that holds a unit. The other sectors' lists are stale."""
    sector_heads: Annotated[Array[Short], OWNERS, SECTORS, SECTORS]
    """Lists of each player's units in each sector, linked through `next_in_sector`."""
    next_in_sector: Annotated[Array[Short], MAX_UNITS]
    found: Annotated[Array[Short], MAX_UNITS]
    """The answer of the last search for units."""
    way: Annotated[Array[int], LOOK_AHEAD_CELLS]
    """Working space: the cells of the route being planned."""
    bucket_sizes: Annotated[Array[int], BUCKETS]
    """All 0 between searches."""
    buckets: Annotated[Array[int], BUCKETS + 1, MAP_SIDE * MAP_SIDE + 48]
    """Working space of a search. The last row is for sorting. Padding keeps the rows in different cache sets."""
    fields: Annotated[Array[PathField], FIELDS]

    def unused_spans(self) -> Iterator[Span]:
        yield span_of(World, "units", self.slot_count)
        yield span_of(World, "events", self.event_count)
        yield span_of(World, "missiles", self.missile_count)
        yield span_of(World, "buckets")
        for index, field in enumerate(self.fields[:]):
            at = ctypes.addressof(field) - ctypes.addressof(self)
            # A search for obstacles that have changed since is never resumed. That of the queries may be.
            spans = [span_of(PathField, "frontier"), span_of(PathField, "costs")]
            if field.version == self.obstacle_version or index == 0:
                spans = [
                    span_of(PathField, "frontier", field.frontier_size),
                    span_of(PathField, "costs", 0, field.first_cell),
                    span_of(PathField, "costs", field.last_cell + 1),
                ]
            yield from ((at + start, at + end) for start, end in spans)


WORLD_DTYPE = dtype_of(World)
