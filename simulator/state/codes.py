"""The limits and small enumerations that the state is written in."""

from enum import IntEnum

MAP_SIDE = 256
"""The side of the largest map that the game allows."""

MAX_UNITS = 4096
MAX_ORDERS = 32
MAX_BUFFS = 8
MAX_PASSENGERS = 16
MAX_WEAPONS = 2
MAX_RINGS = 3
MAX_CONTACTS = 14
MAX_NEIGHBOURS = 10

COLLISION_LOOPS = 2
"""How often units are checked for who is near."""
LOOK_AHEAD = 0.5
"""How far before a unit that will not give way a walker begins to go round it."""

STARTING_HEALTH = 0.1
"""The share of its health and shields that a structure has when it is begun."""

EDGE = 0.01
"""How far inside the playable area units and targets are kept."""

NOBODY = -1
"""In place of a slot."""

NEUTRAL = 0
"""The owner of what no player owns. Players are 1 and 2."""
OWNERS = 3

UNIT_TAG = 1 << 32
GENERATION_BITS = 18
"""A tag is UNIT_TAG + (slot << GENERATION_BITS) + how often the slot has been used."""
SNAPSHOT_TAG_STEP = 2 << 32
"""A snapshot's tag is its unit's plus a multiple of this, a new one each time the unit leaves sight."""

ATTACK_REVEAL_LOOPS = 48
"""For how long a player is shown an enemy in the fog that has hurt one of its units."""

GROUND = 1
AIR = 2
"""Bits of `Stats.planes` and `Weapon.planes`."""


class OrderTask(IntEnum):
    """What an order makes the kernels do. An order with a target follows it; one without has a point."""

    MOVE = 1
    ATTACK = 2
    PATROL = 3
    HOLD = 4
    GATHER = 5
    RETURN = 6
    MEND = 7
    """Repair, heal or recharge the target. The tasks up to this one are never paid for or locked."""
    CONSTRUCT = 8
    APPROACH = 9
    """Come within `Order.reach`, then raise ARRIVED."""
    PRODUCE = 10
    """An item of a production queue. Raises FINISHED."""
    CHANNEL = 11
    """Do nothing else for `Order.loops`, then raise FINISHED."""


class EventKind(IntEnum):
    """Why the kernels hand control back to Python."""

    DIED = 1
    """`other` is the killer."""
    ARRIVED = 2
    FINISHED = 3
    """`other` is the index of the order."""
    BUILT = 4
    FAILED = 5
    """The first order cannot be carried out: its target has gone, or cannot be reached."""
    HIT = 6
    """A weapon that `notifies` has hit `other`."""
    EXHAUSTED = 7
    DRAINED = 8
    """A buff that costs energy has used the last of it."""
    HURT = 9
    """A unit that `reports_damage` was hit by `other`."""
    SIGHTED = 10
    """A player has seen what its snapshot of the unit, or its want of one, did not tell."""


class Category(IntEnum):
    """The headings of the score, in the order of the API's CategoryScoreDetails."""

    NONE = 0
    ARMY = 1
    ECONOMY = 2
    TECHNOLOGY = 3
    UPGRADE = 4


class Resource(IntEnum):
    NONE = 0
    MINERALS = 1
    VESPENE = 2


class Mobility(IntEnum):
    """Which of the walking grids a ground unit uses."""

    NARROW = 0
    WIDE = 1
    """Does not fit through a gap of one cell."""
    CLIMBING = 2


MOBILITIES = len(Mobility)


class Cell(IntEnum):
    """What a cell of a walking grid holds."""

    WALL = 0
    OBSTACLE = 1
    """A structure, resource or rock."""
    FREE = 2


class Sight(IntEnum):
    """Numbered as in the API's visibility grid."""

    UNEXPLORED = 0
    FOGGED = 1
    VISIBLE = 2
