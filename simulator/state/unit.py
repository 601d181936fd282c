"""One unit, structure or resource."""

from typing import Annotated

from ...gamedata.units import UNITS_BY_ID, UnitType
from .codes import MAX_BUFFS, MAX_CONTACTS, MAX_NEIGHBOURS, MAX_ORDERS, MAX_PASSENGERS, OWNERS
from .record import Array, Byte, Long, MemoryRecord, Short, record
from .stats import Stats

Point = tuple[float, float]


@record
class Order(MemoryRecord):
    __slots__ = ()

    task: int
    ability: int
    """The specific ability, which is what the API reports. An order with 0 is not shown."""
    target: int
    """A slot, or NOBODY."""
    has_point: bool
    """Whether the API reports (x, y) as the target."""
    started: bool
    """Of PRODUCE: it has its supply, and advances."""
    locked: bool
    """Later commands wait behind it."""
    automatic: bool
    """The unit took it up by itself."""
    shows_progress: bool
    """Whether the API reports progress / loops. It does for training and research, and not for a morph."""
    target_tag: Long
    """0 for an order with no target unit."""
    x: float
    y: float
    reach: float
    """Of APPROACH: the distance from the unit's edge to the point, or to the target's edge."""
    progress: float
    """Loops done, of `loops`."""
    loops: float
    back_x: float
    """The other end of a patrol, or where an automatic order was taken up."""
    back_y: float
    offset_x: float
    """In a formation, how far its point lies from the group's."""
    offset_y: float
    minerals: float
    """What was paid for it."""
    vespene: float
    former_type: int
    """Of a morph: what a cancel turns the unit back into."""
    supply: float
    """What it holds once it has started."""
    shown_type: int
    """Of a change of form that is under way: the type that the API reports already."""


@record
class UnitSnapshot(MemoryRecord):
    """A structure or resource as a player last saw it."""

    __slots__ = ()

    present: bool
    outdated: bool
    """The player's walking grids do not show the unit as it is."""
    type_id: int
    tag: Long
    x: float
    y: float
    radius: float
    build_progress: float


@record
class RallyPoint(MemoryRecord):
    __slots__ = ()

    present: bool
    target: int
    target_tag: Long
    """0 for a rally to a point."""
    x: float
    y: float


@record
class BuffMark(MemoryRecord):
    """What the API shows of a buff. Its effect is already in the unit's stats."""

    __slots__ = ()

    id: int
    start_loop: int
    end_loop: int
    """0 for one that lasts until it is removed."""


@record
class Route(MemoryRecord):
    """Where a ground unit is walking, and its next corner."""

    __slots__ = ()

    wanted: bool
    """Its task has asked for a step in this loop."""
    brakes: bool
    stuck: bool
    """It has come as near as it can."""
    goal_x: float
    goal_y: float
    stop_distance: float
    planned_x: float
    """The goal when the corner was chosen."""
    planned_y: float
    corner_x: float
    corner_y: float
    expires_loop: int
    version: int
    """The `World.obstacle_version` that it was planned for."""
    direct: bool
    """Nothing lies between the unit and its goal."""
    dead_end: bool
    """The corner is as near as the unit can come."""
    side: int
    """1 or -1: the way round the units that block it."""
    blocked_loop: int
    way_x: float
    """The direction that it then took."""
    way_y: float
    held_loops: int
    """Rises while other units hold it up and falls while it gets on, whatever orders it is given."""
    walled_loop: int
    """Until then it keeps to `side`, because a wall shut the other."""
    nearest: float
    """The least distance to the corner so far."""
    stalled_loops: int


@record
class SimUnit(MemoryRecord):
    """A slot of the unit table. Slots are used again, so whoever keeps a unit keeps its tag too."""

    __slots__ = ()

    alive: bool
    hidden: bool
    """Inside a gas building, transport or bunker: on no list of units."""
    garrisoned: bool
    """Hidden, but fires."""
    powered: bool
    hallucination: bool
    autocast: bool
    """Whether it mends without being told to."""
    seen: Annotated[Array[Byte], OWNERS]
    """By player: it is in that player's sight. Cloaked, it then shows as a blur."""
    exposed: Annotated[Array[Byte], OWNERS]
    """By player: it is seen and, if cloaked or burrowed, detected. Only then can it be targeted."""
    owner: int
    slot: int
    type_id: int
    order_count: int
    tag: Long
    x: float
    y: float
    facing: float
    """In radians: the heading as it stood at the end of the step."""
    heading_x: float
    heading_y: float
    turret_x: float
    """Where its turret points, if it has one."""
    turret_y: float
    pace: float
    """Its speed in the last loop."""
    health: float
    shields: float
    energy: float
    build_progress: float
    build_loops: float
    """How long it takes to build or warp in."""
    self_building: bool
    """Grows without a builder."""

    cooldown: float
    """Loops until the weapon is ready."""
    cooldown_credit: float
    """The part of a loop by which the last cooldown overran."""
    backswing_loop: int
    """Before this it stands, unless it is given an order."""
    second_hit_loop: int
    """When the rest of its attack lands, or 0."""
    windup: int
    """Loops since it began the shot that has yet to leave."""
    engaged: int
    """The slot of what it is firing on or closing with."""
    engaged_tag: Long
    scan_loop: int
    """When it next looks for a target."""
    baffled_loop: int
    """When it last failed to reach what it was chasing."""
    mended_loop: int
    hurt_loop: int
    fired_loop: int
    moved_loop: int
    attacker: int
    """Who last hit it, or a friend that called it for help."""
    alarm_loop: int
    """When `attacker` was set."""
    aimed_loop: int
    """When an enemy last had it as its target."""
    call_loop: int
    """When it may next call for help."""
    touching: int
    """The obstacle that it walked into in the last loop."""
    crowding: int
    """How often, on its present order, it has run into a unit that has already arrived where it is going."""
    anchored: bool
    """Is not pushed by other units."""
    phasing: bool
    """Passes through other units, as a gathering worker does."""
    post_x: float
    """The goal of the last move that it finished."""
    post_y: float
    push_x: float
    push_y: float
    neighbour_count: int
    contact_count: int
    route: Route

    contents: int
    """Minerals or gas left."""
    spent: bool
    """Of a creep tumour: it has spread."""
    harvester: int
    """Of a resource or a site: the worker that is on it."""
    assigned_harvesters: int
    ideal_harvesters: int
    townhalls: Annotated[Array[int], OWNERS]
    """Of a mineral field, by player: the town hall whose workers it counts among."""
    resource: int
    """Of a worker: where it gathers."""
    free_loop: int
    """Of a resource: when the next worker may begin. Of a hatchery: when its next larva comes."""
    harvest_loops: float
    """Left of the present spell of mining."""
    pause_loops: int
    carrying: int
    """A `Resource`."""
    carried: int
    rich_load: bool
    barrier: float
    """Damage that is absorbed before shields."""

    addon: int
    """From when it is begun. The API reports it only once it is finished."""
    partner: int
    """Of an add-on: its structure. Of a gas building and its geyser: the other. Of a larva: its hatchery."""
    container: int
    cargo_used: int
    passenger_count: int
    buff_count: int
    born_loop: int
    morphed_loop: int
    revealed_until: int
    """Before this loop the enemy is shown it in the fog for having fired, though it cannot be targeted there."""
    lingers_until: int
    """Before this loop it stays listed in full, for having stood beside an enemy that died."""
    expires_loop: int
    """When its timed life ends, or 0."""

    production_lines: int
    """How many items of its queue advance at once."""

    contacts: Annotated[Array[Short], MAX_CONTACTS]
    """The units close by that it cannot push."""
    neighbours: Annotated[Array[Short], MAX_NEIGHBOURS]
    """The other friends that it touches, or nearly."""
    stats: Stats
    orders: Annotated[Array[Order], MAX_ORDERS]
    snapshots: Annotated[Array[UnitSnapshot], OWNERS]
    """By player. One that is present is shown while the unit is not seen, even after its death."""
    rallies: Annotated[Array[RallyPoint], 2]
    """For units, then for workers."""
    buffs: Annotated[Array[BuffMark], MAX_BUFFS]
    passengers: Annotated[Array[Short], MAX_PASSENGERS]

    @property
    def type(self) -> UnitType:
        return UNITS_BY_ID[self.type_id]

    @property
    def position(self) -> Point:
        return self.x, self.y

    @property
    def is_ready(self) -> bool:
        return self.build_progress >= 1

    def __repr__(self) -> str:
        return f"{self.type.name}(slot {self.slot}, owner {self.owner}, at {self.x:.2f}, {self.y:.2f})"
