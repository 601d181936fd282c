"""Fog, high ground, detection and snapshots. Sight is stamped on grids of one bit a cell, a row at a time."""

from ..state.codes import AIR, ATTACK_REVEAL_LOOPS, MAP_SIDE, NEUTRAL, OWNERS, SNAPSHOT_TAG_STEP, EventKind, Sight
from ..state.unit import SimUnit
from ..state.world import LEVELS, MAX_SIGHT, ROW_WORDS, SIGHT_STEPS, World
from .basics import report
from .compiler import inline, kernel, trailing_zeros
from .sectors import gather_near

SKY = LEVELS - 1
DETECTION = LEVELS
"""The layer of `World.watched_bits` that detectors stamp."""
SITE_SIGHT = 4.0
"""Of an unfinished structure, beyond its radius."""
TOWER_REACH = 1.0
MEMO = 509
"""How many stamps are remembered, so that units in one cell make only one."""


@kernel
def _stamp(world: World, layer: int, x: float, y: float, radius: float) -> None:
    steps = int(min(radius, MAX_SIGHT) * SIGHT_STEPS + 0.5)
    cell_x, cell_y, rows = int(x), int(y), steps // SIGHT_STEPS
    left, right = world.x0, world.x1 - 1
    for row in range(max(cell_y - rows, world.y0), min(cell_y + rows + 1, world.y1)):
        width = world.disc_widths[steps, abs(row - cell_y)]
        first, last = max(cell_x - width, left), min(cell_x + width, right)
        run = (1 << (last - first + 1)) - 1
        world.watched_bits[layer, row * ROW_WORDS + (first >> 6)] |= run << (first & 63)
        if last >> 6 != first >> 6:
            world.watched_bits[layer, row * ROW_WORDS + (last >> 6)] |= run >> (64 - (first & 63))


@kernel
def _holds_tower(world: World, tower: SimUnit, player: int) -> bool:
    """A watchtower serves the player who alone has a ground unit beside it."""
    held = False
    for owner in range(NEUTRAL + 1, OWNERS):
        for index in range(gather_near(world, owner, tower.x, tower.y, tower.stats.radius + TOWER_REACH, 0)):
            stats = world.units[world.found[index]].stats
            if not (stats.flying or stats.structure or stats.burrowed):
                if owner != player:
                    return False
                held = True
    return held


@kernel
def _stamp_all(world: World, player: int) -> None:
    for index in range(MEMO):
        world.counts[index] = -1
    for slot in range(world.first_active, world.slot_count):
        unit = world.units[slot]
        if unit.owner != player or not unit.alive or unit.hidden:
            continue
        stats = unit.stats
        level = SKY if stats.planes & AIR else world.level[int(unit.y), int(unit.x)]
        sight = stats.sight if unit.build_progress >= 1 else min(stats.sight, stats.radius + SITE_SIGHT)
        stamp = ((int(unit.y) * MAP_SIDE + int(unit.x)) * LEVELS + level) * MAP_SIDE + int(sight * SIGHT_STEPS)
        if sight > 0 and world.counts[stamp % MEMO] != stamp:
            world.counts[stamp % MEMO] = stamp
            _stamp(world, level, unit.x, unit.y, sight)
        if stats.detection > 0 and unit.build_progress >= 1 and (unit.powered or not stats.needs_power):
            _stamp(world, DETECTION, unit.x, unit.y, stats.detection)
    for slot in range(world.first_active):
        tower = world.units[slot]
        if tower.stats.watchtower and tower.alive and _holds_tower(world, tower, player):
            _stamp(world, SKY, tower.x, tower.y, tower.stats.sight)
    for index in range(world.reveal_count):
        reveal = world.reveals[index]
        if reveal.owner == player and reveal.end_loop > world.loop:
            _stamp(world, SKY, reveal.x, reveal.y, reveal.radius)
            if reveal.detects:
                _stamp(world, DETECTION, reveal.x, reveal.y, reveal.radius)


@kernel
def _merge(world: World, player: int) -> None:
    """Turn the stamps into the player's grids, and wipe them."""
    account = world.accounts[player]
    # A grid at a time, which a processor does several words at once. Layer 0 gathers what is visible.
    words = range((world.y0 & 255) * ROW_WORDS, (world.y1 & 511) * ROW_WORDS)
    for word in words:
        world.sky_bits[player, word] = world.watched_bits[0, word]
        world.watched_bits[0, word] &= world.level_bits[0, word]
    for level in range(1, LEVELS):
        for word in words:
            world.sky_bits[player, word] |= world.watched_bits[level, word]
            world.watched_bits[0, word] |= world.watched_bits[level, word] & world.level_bits[level, word]
            world.watched_bits[level, word] = 0
    for word in words:
        world.detected_bits[player, word] = world.watched_bits[DETECTION, word]
        world.watched_bits[DETECTION, word] = 0
    for row in range(world.y0, world.y1):
        for column in range(world.x0 >> 6, ((world.x1 - 1) >> 6) + 1):
            word = row * ROW_WORDS + column
            visible, world.watched_bits[0, word] = world.watched_bits[0, word], 0
            if account.sees_all:
                visible = world.sky_bits[player, word] = -1
            creep = (world.known_creep_bits[player, word] & ~visible) | (world.creep_bits[word] & visible)
            account.creep_version += creep != world.known_creep_bits[player, word]
            world.known_creep_bits[player, word] = creep
            changed = visible ^ world.visible_bits[player, word]
            if changed:
                world.visible_bits[player, word] = visible
                account.vision_version += 1
                while changed:
                    bit = trailing_zeros(changed)
                    changed &= changed - 1
                    world.vision[player, row, column * 64 + bit] = Sight.FOGGED + (visible >> bit & 1)


@inline
def _word(x: float, y: float) -> int:
    return int(y) * ROW_WORDS + (int(x) >> 6)


@inline
def _is_visible(world: World, player: int, x: float, y: float) -> bool:
    return world.vision[player, min(int(y), 255), min(int(x), 255)] == Sight.VISIBLE


@inline
def _is_area_visible(world: World, player: int, x: float, y: float, radius: float) -> bool:
    """A structure is seen by its middle or by any corner."""
    reach = 0.7 * radius
    return (
        _is_visible(world, player, x, y)
        | _is_visible(world, player, x - reach, y - reach)
        | _is_visible(world, player, x + reach, y - reach)
        | _is_visible(world, player, x - reach, y + reach)
        | _is_visible(world, player, x + reach, y + reach)
    )


@inline
def _sees(world: World, player: int, unit: SimUnit) -> bool:
    stats = unit.stats
    if unit.hidden:
        return False
    if stats.revealed or (stats.structure and world.accounts[unit.owner].revealed):
        return True
    if stats.flying:
        return world.sky_bits[player, _word(unit.x, unit.y)] >> (int(unit.x) & 63) & 1 != 0
    if stats.structure:
        return _is_area_visible(world, player, unit.x, unit.y, stats.radius)
    return _is_visible(world, player, unit.x, unit.y)


@inline
def reveal_attacker(world: World, attacker: SimUnit) -> None:
    """A bunker is revealed for those inside. Each new reveal of a unit gets a new snapshot's tag."""
    unit = world.units[attacker.container] if attacker.garrisoned else attacker
    if unit.revealed_until <= world.loop and not unit.stats.remembered:
        unit.snapshots[(OWNERS - unit.owner) % OWNERS].tag += SNAPSHOT_TAG_STEP
    unit.revealed_until = world.loop + ATTACK_REVEAL_LOOPS


@inline
def _remember(world: World, player: int, unit: SimUnit) -> None:
    snapshot = unit.snapshots[player]
    moved = snapshot.x != unit.x or snapshot.y != unit.y
    if (unit.exposed[player] or unit.revealed_until > world.loop) and unit.stats.remembered:
        snapshot.present, snapshot.type_id, snapshot.build_progress = True, unit.type_id, unit.build_progress
        snapshot.x, snapshot.y, snapshot.radius = unit.x, unit.y, unit.stats.radius
    elif snapshot.present and (
        unit.seen[player] or (moved and _is_area_visible(world, player, snapshot.x, snapshot.y, snapshot.radius))
    ):
        snapshot.present = False


@kernel
def _reveal_units(world: World, player: int, first_slot: int) -> None:
    for slot in range(first_slot, world.slot_count):
        unit = world.units[slot]
        if unit.owner == player:
            continue
        stats, snapshot = unit.stats, unit.snapshots[player]
        if not unit.alive:  # It keeps `seen`, which says who is told of its death.
            if snapshot.present and _is_area_visible(world, player, snapshot.x, snapshot.y, snapshot.radius):
                snapshot.present = False
                report(world, EventKind.SIGHTED, unit, player)
            continue
        seen = _sees(world, player, unit)
        if unit.seen[player] and not seen:
            snapshot.tag += SNAPSHOT_TAG_STEP
        unit.seen[player] = unit.exposed[player] = seen
        if seen and (stats.cloaked or stats.burrowed) and not (stats.exposed or stats.revealed):
            unit.exposed[player] = world.detected_bits[player, _word(unit.x, unit.y)] >> (int(unit.x) & 63) & 1 != 0
        was_present = snapshot.present
        if stats.structure:
            _remember(world, player, unit)
        if snapshot.outdated and (unit.exposed[player] or snapshot.present != was_present):
            snapshot.outdated = False
            report(world, EventKind.SIGHTED, unit, player)


@kernel
def update_vision(world: World, afresh: bool) -> None:
    """Find who is in sight: by grids stamped `afresh`, or else by those that stand."""
    world.vision_stale = False
    for player in range(NEUTRAL + 1, OWNERS):
        if afresh:
            _stamp_all(world, player)
            _merge(world, player)
        _reveal_units(world, player, 0 if afresh else world.first_active)
