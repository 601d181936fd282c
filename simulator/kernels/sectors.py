"""Who is near a point: each player's units, listed by sector of the map."""

from ..state.codes import NOBODY, OWNERS
from ..state.unit import SimUnit
from ..state.world import SECTOR_SIDE, SECTORS, World
from .compiler import inline, kernel, trailing_zeros

LARGEST_RADIUS = 2.75


@inline
def sector_of(coordinate: float) -> int:
    return min(max(int(coordinate * (1 / SECTOR_SIDE)), 0), SECTORS - 1)


@inline
def _columns(x: float, span: float) -> int:
    """A bit for each column of sectors that comes within `span` of x."""
    return (2 << sector_of(x + span)) - (1 << sector_of(x - span))


@kernel
def index_units(world: World) -> None:
    world.sectors_stale = False
    for owner in range(OWNERS):
        world.has_threats[owner] = False
        for row in range(SECTORS):
            world.sector_bits[owner, row] = 0
    for slot in range(world.first_active, world.slot_count):
        unit = world.units[slot]
        if unit.alive and not unit.hidden:
            row, column = sector_of(unit.y), sector_of(unit.x)
            head = world.sector_heads[unit.owner, row, column]
            world.next_in_sector[slot] = head if world.sector_bits[unit.owner, row] >> column & 1 else NOBODY
            world.sector_heads[unit.owner, row, column] = slot
            world.sector_bits[unit.owner, row] |= 1 << column
            world.has_threats[unit.owner] |= unit.stats.always_threatens


@inline
def may_touch_other_side(world: World, unit: SimUnit, span: float) -> bool:
    """Whether a sector within `span`, which is at most half a sector, holds a unit of another owner."""
    below, above = sector_of(unit.y - span), sector_of(unit.y + span)
    bits = 0
    for owner in range(OWNERS):
        bits |= (world.sector_bits[owner, below] | world.sector_bits[owner, above]) * (owner != unit.owner)
    return bits & _columns(unit.x, span) != 0


@kernel
def gather_near(world: World, owner: int, x: float, y: float, radius: float, count: int) -> int:
    """Add the owner's units whose edge is within `radius` to the first `count` of `World.found`. Returns the total."""
    span = radius + LARGEST_RADIUS
    columns = _columns(x, span)
    for row in range(sector_of(y - span), sector_of(y + span) + 1):
        bits = world.sector_bits[owner, row] & columns
        while bits:
            slot = world.sector_heads[owner, row, trailing_zeros(bits)]
            bits &= bits - 1
            while slot != NOBODY:
                unit = world.units[slot]
                dx, dy, reach = unit.x - x, unit.y - y, radius + unit.stats.radius
                world.found[count] = slot
                count += (dx * dx + dy * dy <= reach * reach) & unit.alive & (not unit.hidden)
                slot = world.next_in_sector[slot]
    return count
