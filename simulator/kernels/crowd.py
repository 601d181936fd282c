"""Who is near whom, and how units that overlap push each other apart."""

from simulator.kernels.basics import chance, length
from simulator.kernels.compiler import inline, kernel
from simulator.state.codes import MAX_CONTACTS, NOBODY, OWNERS
from simulator.state.unit import Unit
from simulator.state.world import BUCKET_SIDE, BUCKETS, SECTOR_SIDE, SECTORS, World

CONTACT_MARGIN = 0.2
PUSH_SHARE = 0.5
"""Of an overlap, what is undone in one loop."""
MOVING_YIELD = 0.3
"""How readily a walking unit gives way, where one that stands idle has 1."""
AIR_DRIFT = 0.02
"""Air units pass through each other, and drift apart this fast when they stop."""
LARGEST_RADIUS = 2.75


@inline
def sector_of(coordinate: float) -> int:
    return min(max(int(coordinate * (1 / SECTOR_SIDE)), 0), SECTORS - 1)


@inline
def _bucket_of(coordinate: float) -> int:
    return min(max(int(coordinate * (1 / BUCKET_SIDE)), 0), BUCKETS - 1)


@kernel
def index_units(world: World) -> None:
    for owner in range(OWNERS):
        for row in range(SECTORS):
            for column in range(SECTORS):
                world.sector_heads[owner, row, column] = NOBODY
    for index in range(world.body_count):
        world.bucket_heads[world.bodies[index].bucket] = NOBODY
    count = 0
    for slot in range(world.first_active, world.slot_count):
        unit = world.units[slot]
        if not unit.alive or unit.hidden:
            continue
        row, column = sector_of(unit.y), sector_of(unit.x)
        unit.next_in_sector = world.sector_heads[unit.owner, row, column]
        world.sector_heads[unit.owner, row, column] = slot
        unit.contact_count = 0
        if unit.stats.solid and not unit.phasing:
            body = world.bodies[count]
            body.x, body.y, body.radius, body.slot = unit.x, unit.y, unit.stats.radius, slot
            body.bucket = (unit.stats.flying * BUCKETS + _bucket_of(unit.y)) * BUCKETS + _bucket_of(unit.x)
            body.next_in_bucket = world.bucket_heads[body.bucket]
            world.bucket_heads[body.bucket] = count
            count += 1
    world.body_count = count


@kernel
def gather_near(world: World, owner: int, x: float, y: float, radius: float, count: int) -> int:
    """Add the owner's units whose edge is within `radius` to the first `count` of `World.found`. Returns the total."""
    span = radius + LARGEST_RADIUS
    for row in range(sector_of(y - span), sector_of(y + span) + 1):
        for column in range(sector_of(x - span), sector_of(x + span) + 1):
            slot = world.sector_heads[owner, row, column]
            while slot != NOBODY:
                unit = world.units[slot]
                dx, dy, reach = unit.x - x, unit.y - y, radius + unit.stats.radius
                world.found[count] = slot
                count += (dx * dx + dy * dy <= reach * reach) & unit.alive
                slot = unit.next_in_sector
    return count


@inline
def _meet(unit: Unit, other: Unit) -> float:
    """Note what the other is to this unit, and return how readily this one gives way."""
    hostile = unit.owner != other.owner
    if (hostile or other.anchored) and unit.contact_count < MAX_CONTACTS:
        unit.contacts[unit.contact_count] = other.slot
        unit.contact_count += 1
    if unit.pace > 0:
        if not hostile and other.order_count == 0:
            same_goal = abs(other.post_x - unit.route.goal_x) + abs(other.post_y - unit.route.goal_y) < 0.5
            unit.crowding += same_goal and abs(other.post_x - other.x) + abs(other.post_y - other.y) < 8
        return MOVING_YIELD
    return 0.0 if hostile or unit.anchored else 1.0


@inline
def _sidestep(walker: Unit, other: Unit, x: float, y: float, push: float) -> None:
    """A unit straight in a walker's way is pushed aside too, or it would be carried along."""
    ahead = walker.heading_x * x + walker.heading_y * y > 0.7
    if walker.pace > 0 and ahead and (other.pace == 0 or other.heading_x * x + other.heading_y * y < 0):
        side = push if walker.heading_x * y - walker.heading_y * x > 0 else -push
        other.push_x -= side * walker.heading_y
        other.push_y += side * walker.heading_x


@kernel
def _collide(world: World, unit: Unit, other: Unit) -> None:
    x, y = other.x - unit.x, other.y - unit.y
    distance = length(x, y)
    overlap = unit.stats.radius + other.stats.radius - distance
    if distance < 1e-6:
        x, y = chance(world) - 0.5, chance(world) + 0.01
        distance = length(x, y)
    x, y = x / distance, y / distance
    if unit.stats.flying:
        still = unit.pace == 0 and other.pace == 0 and unit.owner == other.owner
        push = min(AIR_DRIFT, overlap) if still else 0.0
        own, others = push * (unit.stats.speed > 0), push * (other.stats.speed > 0)
    else:
        own, others = _meet(unit, other), _meet(other, unit)
        if own + others == 0 and overlap > 0.3:
            own, others = 1.0 * (unit.stats.speed > 0), 1.0 * (other.stats.speed > 0)
        push = PUSH_SHARE * overlap / max(own + others, 1e-9)
        own, others = own * push, others * push
    if overlap > 0.01:
        unit.push_x -= x * own
        unit.push_y -= y * own
        other.push_x += x * others
        other.push_y += y * others
        _sidestep(unit, other, x, y, others)
        _sidestep(other, unit, -x, -y, own)


@kernel
def separate(world: World) -> None:
    """Each pair is found by its larger body, which then need look no farther than twice its own radius."""
    for index in range(world.body_count):
        body = world.bodies[index]
        x, y, radius = body.x, body.y, body.radius
        span = 2 * radius + CONTACT_MARGIN
        plane = BUCKETS if body.bucket >= BUCKETS * BUCKETS else 0
        for row in range(plane + _bucket_of(y - span), plane + _bucket_of(y + span) + 1):
            for column in range(_bucket_of(x - span), _bucket_of(x + span) + 1):
                neighbour = world.bucket_heads[row * BUCKETS + column]
                while neighbour != NOBODY:
                    other = world.bodies[neighbour]
                    dx, dy, reach = other.x - x, other.y - y, radius + other.radius + CONTACT_MARGIN
                    smaller = (other.radius < radius) | ((other.radius == radius) & (neighbour > index))
                    if smaller & (dx * dx + dy * dy < reach * reach):
                        _collide(world, world.units[body.slot], world.units[other.slot])
                    neighbour = other.next_in_bucket
