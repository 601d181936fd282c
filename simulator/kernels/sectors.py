"""Who is near a point: each player's units, listed by sector of the map."""

from simulator.kernels.compiler import inline, kernel
from simulator.state.codes import NOBODY, OWNERS
from simulator.state.world import SECTOR_SIDE, SECTORS, World

LARGEST_RADIUS = 2.75


@inline
def sector_of(coordinate: float) -> int:
    return min(max(int(coordinate * (1 / SECTOR_SIDE)), 0), SECTORS - 1)


@kernel
def index_units(world: World) -> None:
    for owner in range(OWNERS):
        for row in range(sector_of(world.y0), sector_of(world.y1) + 1):
            for column in range(SECTORS):
                world.sector_heads[owner, row, column] = NOBODY
    for slot in range(world.first_active, world.slot_count):
        unit = world.units[slot]
        if unit.alive and not unit.hidden:
            row, column = sector_of(unit.y), sector_of(unit.x)
            unit.next_in_sector = world.sector_heads[unit.owner, row, column]
            world.sector_heads[unit.owner, row, column] = slot


@kernel
def gather_near(world: World, owner: int, x: float, y: float, radius: float, count: int) -> int:
    """Add the owner's units whose edge is within `radius` to the first `count` of `World.found`. Returns the total."""
    span = radius + LARGEST_RADIUS
    for row in range(sector_of(max(y - span, world.y0)), sector_of(min(y + span, world.y1)) + 1):
        for column in range(sector_of(x - span), sector_of(x + span) + 1):
            slot = world.sector_heads[owner, row, column]
            while slot != NOBODY:
                unit = world.units[slot]
                dx, dy, reach = unit.x - x, unit.y - y, radius + unit.stats.radius
                world.found[count] = slot
                count += (dx * dx + dy * dy <= reach * reach) & unit.alive
                slot = unit.next_in_sector
    return count
