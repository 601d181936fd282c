"""The kernel that writes the units a player may know of, as the wire bytes of `ObservationRaw.units`.

Which fields a unit has, and not only their values, follows the real game.
"""

import math

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw

from ...gamedata.abilities import ABILITIES
from ...gamedata.buffs import BUFFS
from ...gamedata.units import UNITS
from ..kernels.compiler import inline, kernel
from ..kernels.wire import begin, field_numbers, finish, put_integer, put_real
from ..state.codes import NEUTRAL, NOBODY, SNAPSHOT_TAG_STEP, UNIT_TAG, Resource
from ..state.page import Page
from ..state.unit import Order, SimUnit
from ..state.world import ROW_WORDS, World

OBSERVATION, UNIT, ORDER = field_numbers(raw.ObservationRaw), field_numbers(raw.Unit), field_numbers(raw.UnitOrder)
PASSENGER, RALLY, RING = field_numbers(raw.PassengerUnit), field_numbers(raw.RallyTarget), field_numbers(raw.RadarRing)
POINT = field_numbers(common.Point)

VISIBLE, SNAPSHOT, HIDDEN = raw.Visible, raw.Snapshot, raw.Hidden
SELF, ENEMY, NOBODYS = raw.Self, raw.Enemy, raw.Neutral
CLOAK_UNKNOWN, NOT_CLOAKED, CLOAKED = raw.CloakedUnknown, raw.NotCloaked, raw.Cloaked
CLOAKED_DETECTED, CLOAKED_ALLIED = raw.CloakedDetected, raw.CloakedAllied
NEUTRAL_OWNER = 16
RALLIES = 2
HEIGHT_STEP, LOWEST_HEIGHT = 32 / 255, -16
"""Of a byte of the height grid."""
FLYING_HEIGHT = 3.75
SCRAMBLE, SCRAMBLE_RANGE = 1_583_458_089, 2**31 - 1

CARRY_MINERALS = BUFFS["CarryMineralFieldMinerals"].id
CARRY_RICH_MINERALS = BUFFS["CarryHighYieldMineralFieldMinerals"].id
CARRY_GAS = BUFFS["CarryHarvestableVespeneGeyserGas"].id
CARRY_PROTOSS_GAS = BUFFS["CarryHarvestableVespeneGeyserGasProtoss"].id
CARRY_ZERG_GAS = BUFFS["CarryHarvestableVespeneGeyserGasZerg"].id
WARPING_IN = BUFFS["PowerUserWarpable"].id
PROBE, DRONE, ARCHON = UNITS["Probe"].id, UNITS["Drone"].id, UNITS["Archon"].id
ORBITAL, BURROWED_MINE = UNITS["OrbitalCommand"].id, UNITS["WidowMineBurrowed"].id
SIEGED_TANK, BURROWED_LURKER = UNITS["SiegeTankSieged"].id, UNITS["LurkerMPBurrowed"].id
SIEGE, BURROW_LURKER = ABILITIES["SIEGEMODE_SIEGEMODE"].id, ABILITIES["BURROWDOWN_LURKER"].id
NEW_ORBITAL_PROGRESS = 0.998
"""What the real game reports in the loop in which the morph ends."""


@kernel
def _point(page: Page, at: int, field: int, x: float, y: float, z: float) -> int:
    """A point with no height has no z."""
    start = begin(page, at, field)
    at = put_real(page, start, POINT.x, x - page.origin_x)
    at = put_real(page, at, POINT.y, y - page.origin_y)
    if z:
        at = put_real(page, at, POINT.z, z)
    return finish(page, start, at)


@kernel
def _place(world: World, page: Page, at: int, x: float, y: float, flying: bool) -> int:
    z = world.height[int(y), int(x)] * HEIGHT_STEP + LOWEST_HEIGHT + FLYING_HEIGHT * flying
    at = _point(page, at, UNIT.pos, x, y, z)
    on_screen = abs(x - page.camera_x) <= page.screen_half_width and abs(y - page.camera_y) <= page.screen_half_height
    return put_integer(page, at, UNIT.is_on_screen, on_screen)


@kernel
def _identity(page: Page, at: int, display: int, owner: int, tag: int, type_id: int) -> int:
    at = put_integer(page, at, UNIT.display_type, display)
    alliance = SELF if owner == page.player else NOBODYS if owner == NEUTRAL else ENEMY
    at = put_integer(page, at, UNIT.alliance, alliance)
    at = put_integer(page, at, UNIT.tag, tag)
    at = put_integer(page, at, UNIT.unit_type, type_id)
    return put_integer(page, at, UNIT.is_blip, False)


@kernel
def _known_tag(world: World, page: Page, slot: int, tag: int) -> int:
    """The tag under which the player finds the target of an order in the same observation."""
    if slot == NOBODY or page.through_fog:
        return tag
    target = world.units[slot]
    return target.snapshots[page.player].tag if target.tag == tag and _is_remembered(world, page, target) else tag


@kernel
def _order(world: World, page: Page, at: int, order: Order) -> int:
    start = begin(page, at, UNIT.orders)
    at = put_integer(page, start, ORDER.ability_id, order.ability)
    if order.target_tag:
        at = put_integer(page, at, ORDER.target_unit_tag, _known_tag(world, page, order.target, order.target_tag))
    elif order.has_point:
        at = _point(page, at, ORDER.target_world_space_pos, order.x, order.y, 0)
    if order.shows_progress and order.loops:
        at = put_real(page, at, ORDER.progress, min(order.progress / order.loops, 1.0))
    return finish(page, start, at)


@kernel
def _passenger(page: Page, at: int, unit: SimUnit) -> int:
    start = begin(page, at, UNIT.passengers)
    at = put_integer(page, start, PASSENGER.tag, unit.tag)
    at = put_integer(page, at, PASSENGER.unit_type, unit.type_id)
    at = put_real(page, at, PASSENGER.health, unit.health)
    at = put_real(page, at, PASSENGER.health_max, unit.stats.health)
    at = put_real(page, at, PASSENGER.shield, unit.shields)
    at = put_real(page, at, PASSENGER.shield_max, unit.stats.shields)
    at = put_real(page, at, PASSENGER.energy, unit.energy)
    at = put_real(page, at, PASSENGER.energy_max, unit.stats.energy)
    return finish(page, start, at)


@inline
def _shown_type(unit: SimUnit) -> int:
    return unit.orders[0].shown_type if unit.order_count and unit.orders[0].shown_type else unit.type_id


@inline
def _is_armed(unit: SimUnit) -> bool:
    """Also an oracle whose beam is off."""
    return unit.stats.weapon_count > 0 or unit.stats.weapons[0].planes > 0


@kernel
def _private(world: World, page: Page, at: int, unit: SimUnit) -> int:
    """What only the owner is told. A dug-in tank or lurker keeps the order that dug it in ahead of its others."""
    if (unit.type_id == SIEGED_TANK or unit.type_id == BURROWED_LURKER) and _shown_type(unit) == unit.type_id:
        start = begin(page, at, UNIT.orders)
        dug_in_by = SIEGE if unit.type_id == SIEGED_TANK else BURROW_LURKER
        at = finish(page, start, put_integer(page, start, ORDER.ability_id, dug_in_by))
    for index in range(unit.order_count):
        if unit.orders[index].ability:
            at = _order(world, page, at, unit.orders[index])
    is_lifting = _shown_type(unit) != unit.type_id
    if unit.addon != NOBODY and world.units[unit.addon].build_progress >= 1 and not is_lifting:
        at = put_integer(page, at, UNIT.add_on_tag, world.units[unit.addon].tag)
    if unit.stats.cargo_space:
        for index in range(unit.passenger_count):
            at = _passenger(page, at, world.units[unit.passengers[index]])
        at = put_integer(page, at, UNIT.cargo_space_taken, unit.cargo_used)
        at = put_integer(page, at, UNIT.cargo_space_max, unit.stats.cargo_space)
    at = put_integer(page, at, UNIT.assigned_harvesters, unit.assigned_harvesters)
    at = put_integer(page, at, UNIT.ideal_harvesters, unit.ideal_harvesters)
    if _is_armed(unit):
        at = put_real(page, at, UNIT.weapon_cooldown, max(unit.cooldown, 0.0))
    if unit.engaged != NOBODY:
        at = put_integer(page, at, UNIT.engaged_target_tag, unit.engaged_tag)
    for index in range(RALLIES):
        rally = unit.rallies[index]
        if rally.present:
            start = begin(page, at, UNIT.rally_targets)
            at = _point(page, start, RALLY.point, rally.x, rally.y, 0)
            if rally.target_tag:
                target = world.units[rally.target]
                is_there = target.tag == rally.target_tag and target.alive and target.seen[page.player]
                at = put_integer(page, at, RALLY.tag, rally.target_tag if is_there else UNIT_TAG)
            at = finish(page, start, at)
    return at


@kernel
def _buffs(world: World, page: Page, at: int, unit: SimUnit) -> int:
    """The buffs, and the one timer that the game shows: an own unit's timed life, or else the last buff's."""
    if unit.carrying == Resource.MINERALS:
        at = put_integer(page, at, UNIT.buff_ids, CARRY_RICH_MINERALS if unit.rich_load else CARRY_MINERALS)
    elif unit.carrying == Resource.VESPENE:
        load = CARRY_PROTOSS_GAS if unit.type_id == PROBE else CARRY_ZERG_GAS if unit.type_id == DRONE else CARRY_GAS
        at = put_integer(page, at, UNIT.buff_ids, load)
    if unit.build_progress < 1 and not unit.stats.structure and unit.type_id != ARCHON:
        at = put_integer(page, at, UNIT.buff_ids, WARPING_IN)
    first_loop, last_loop = unit.born_loop, unit.expires_loop * (unit.owner == page.player)
    for index in range(unit.buff_count):
        buff = unit.buffs[index]
        at = put_integer(page, at, UNIT.buff_ids, buff.id)
        if buff.end_loop and not unit.expires_loop:
            first_loop, last_loop = buff.start_loop, buff.end_loop
    if last_loop > world.loop:
        at = put_integer(page, at, UNIT.buff_duration_remain, last_loop - world.loop)
        at = put_integer(page, at, UNIT.buff_duration_max, last_loop - first_loop)
    return at


@kernel
def _in_full(world: World, page: Page, at: int, unit: SimUnit, display: int) -> int:
    stats, own = unit.stats, unit.owner == page.player
    at = _identity(page, at, display, unit.owner, unit.tag, _shown_type(unit))
    at = put_integer(page, at, UNIT.owner, unit.owner or NEUTRAL_OWNER)
    at = _place(world, page, at, unit.x, unit.y, stats.flying)
    at = put_real(page, at, UNIT.facing, unit.facing % math.tau)
    at = put_real(page, at, UNIT.radius, stats.radius)
    is_new_orbital = unit.type_id == ORBITAL and unit.morphed_loop == world.loop > 0
    progress = NEW_ORBITAL_PROGRESS if is_new_orbital else min(unit.build_progress, 1.0)
    at = put_real(page, at, UNIT.build_progress, progress)
    cloak = CLOAKED_ALLIED if own else CLOAKED_DETECTED if unit.exposed[page.player] else CLOAKED
    at = put_integer(page, at, UNIT.cloak, cloak if stats.cloaked else NOT_CLOAKED)
    at = put_integer(page, at, UNIT.is_selected, page.selected[unit.slot] == unit.tag)
    at = put_real(page, at, UNIT.health, unit.health)
    at = put_real(page, at, UNIT.health_max, stats.health)
    at = put_real(page, at, UNIT.shield, unit.shields)
    at = put_real(page, at, UNIT.shield_max, stats.shields)
    at = put_real(page, at, UNIT.energy, unit.energy)
    at = put_real(page, at, UNIT.energy_max, stats.energy)
    at = put_integer(page, at, UNIT.is_flying, stats.flying)
    at = put_integer(page, at, UNIT.is_burrowed, stats.burrowed)
    at = put_integer(page, at, UNIT.is_powered, stats.needs_power and unit.powered)
    at = put_integer(page, at, UNIT.is_active, unit.order_count > 0 or unit.engaged != NOBODY)
    x, y = int(unit.x), int(unit.y)
    detected = world.detected_bits[page.player, y * ROW_WORDS + x // 64] >> x % 64 & 1 == 1
    at = put_integer(page, at, UNIT.is_hallucination, unit.hallucination and (own or detected))
    if _is_armed(unit):
        at = put_integer(page, at, UNIT.attack_upgrade_level, stats.attack_level)
    at = put_integer(page, at, UNIT.armor_upgrade_level, stats.armor_level)
    at = put_integer(page, at, UNIT.shield_upgrade_level, stats.shield_level)
    if stats.holds == Resource.MINERALS:
        at = put_integer(page, at, UNIT.mineral_contents, unit.contents)
    elif stats.holds == Resource.VESPENE or unit.contents:
        at = put_integer(page, at, UNIT.vespene_contents, unit.contents)
    if stats.detection:
        at = put_real(page, at, UNIT.detect_range, stats.detection)
    if stats.radar:
        at = put_real(page, at, UNIT.radar_range, stats.radar)
    at = _buffs(world, page, at, unit)
    return _private(world, page, at, unit) if own else at


@kernel
def _undetected(world: World, page: Page, at: int, unit: SimUnit) -> int:
    """A cloaked or burrowed enemy that is in sight but not detected."""
    at = _identity(page, at, HIDDEN, unit.owner, unit.tag, unit.type_id)
    at = _place(world, page, at, unit.x, unit.y, unit.stats.flying)
    at = put_real(page, at, UNIT.radius, unit.stats.radius)
    at = put_integer(page, at, UNIT.cloak, CLOAKED if unit.stats.cloaked else CLOAK_UNKNOWN)
    at = put_integer(page, at, UNIT.is_flying, unit.stats.flying)
    return put_integer(page, at, UNIT.is_burrowed, unit.stats.burrowed)


@kernel
def _remembered(world: World, page: Page, at: int, unit: SimUnit) -> int:
    """A structure as it was last seen, or a revealed unit where it is."""
    snapshot = unit.snapshots[page.player]
    if snapshot.present:
        at = _identity(page, at, SNAPSHOT, unit.owner, snapshot.tag, snapshot.type_id)
        at = _place(world, page, at, snapshot.x, snapshot.y, False)
    else:
        tag = unit.tag + (snapshot.tag // SNAPSHOT_TAG_STEP + 1) * SNAPSHOT_TAG_STEP
        at = _identity(page, at, SNAPSHOT, unit.owner, tag, _shown_type(unit))
        at = _place(world, page, at, unit.x, unit.y, unit.stats.flying)
    at = put_integer(page, at, UNIT.owner, unit.owner or NEUTRAL_OWNER)
    at = put_real(page, at, UNIT.facing, 0)
    at = put_real(page, at, UNIT.radius, snapshot.radius if snapshot.present else unit.stats.radius)
    at = put_real(page, at, UNIT.build_progress, snapshot.build_progress if snapshot.present else 1.0)
    at = put_integer(page, at, UNIT.cloak, CLOAK_UNKNOWN)
    return put_integer(page, at, UNIT.is_powered, False)


@inline
def _is_revealed(world: World, page: Page, unit: SimUnit) -> bool:
    """An enemy in the fog that has lately hurt one of the player's units, or stood beside one that died."""
    if max(unit.revealed_until, unit.lingers_until) <= world.loop or unit.owner == NEUTRAL or unit.seen[page.player]:
        return False
    return unit.alive and not (unit.hidden or unit.stats.cloaked or unit.stats.burrowed)


@inline
def _is_revealed_in_full(world: World, page: Page, unit: SimUnit) -> bool:
    """Or else as a snapshot, which is how later patches show one that has fired."""
    return _is_revealed(world, page, unit) and (unit.lingers_until > world.loop or not page.reveals_as_snapshots)


@inline
def _is_remembered(world: World, page: Page, unit: SimUnit) -> bool:
    in_sight = unit.alive and not unit.hidden and unit.seen[page.player]
    in_sight |= _is_revealed_in_full(world, page, unit)
    return unit.snapshots[page.player].present and not in_sight and not page.through_fog


@kernel
def _listed(world: World, page: Page, at: int, unit: SimUnit) -> int:
    """A unit that is on the map as the player sees it now, or nothing."""
    player, stats = page.player, unit.stats
    start = end = begin(page, at, OBSERVATION.units)
    if unit.owner == player or unit.exposed[player] or _is_revealed_in_full(world, page, unit):
        end = _in_full(world, page, start, unit, VISIBLE)
    elif unit.seen[player]:
        # Of what is burrowed, the real game has been seen to list only widow mines.
        if page.show_burrowed and unit.type_id == BURROWED_MINE if stats.burrowed else page.show_cloaked:
            end = _undetected(world, page, start, unit)
    elif page.through_fog:
        end = _in_full(world, page, start, unit, SNAPSHOT if stats.structure or unit.owner == NEUTRAL else HIDDEN)
    return finish(page, start, end) if end > start else at


@kernel
def _radar(world: World, page: Page, at: int, tower: SimUnit) -> int:
    """A sensor tower's ring, which both players see, and its owner's blips. A blip goes to the first tower in range."""
    start = begin(page, at, OBSERVATION.radar)
    at = _point(page, start, RING.pos, tower.x, tower.y, 0)
    at = finish(page, start, put_real(page, at, RING.radius, tower.stats.radar))
    if tower.owner != page.player or page.through_fog:
        return at
    for slot in range(world.first_active, world.slot_count):
        unit = world.units[slot]
        stats = unit.stats
        if not unit.alive or unit.hidden or unit.seen[tower.owner] or unit.owner == NEUTRAL:
            continue
        if _is_revealed(world, page, unit):
            continue
        if stats.structure or stats.cloaked or stats.burrowed or _first_radar(world, tower.owner, unit) != tower.slot:
            continue
        start = begin(page, at, OBSERVATION.units)
        at = put_integer(page, start, UNIT.display_type, HIDDEN)
        at = put_integer(page, at, UNIT.alliance, ENEMY)
        at = put_integer(page, at, UNIT.is_blip, True)
        at = finish(page, start, _place(world, page, at, unit.x, unit.y, False))
    return at


@inline
def _has_radar(unit: SimUnit) -> bool:
    return unit.alive and unit.stats.radar > 0 and unit.build_progress >= 1


@kernel
def _first_radar(world: World, player: int, unit: SimUnit) -> int:
    for slot in range(world.first_active, world.slot_count):
        tower = world.units[slot]
        in_range = (tower.x - unit.x) ** 2 + (tower.y - unit.y) ** 2 <= tower.stats.radar**2
        if tower.owner == player and in_range and _has_radar(tower):
            return slot
    return NOBODY


@kernel
def write_units(world: World, page: Page) -> int:
    """Fill the page from its start, and return how many bytes that took.

    The real game lists snapshots first, and the rest in a new order each time. Bots lean on that: many try only the
    first geyser of a list, and so would never take the second.
    """
    at, count = 0, world.slot_count
    for slot in range(count):
        unit = world.units[slot]
        is_glimpsed = _is_revealed(world, page, unit) and not _is_revealed_in_full(world, page, unit)
        if (is_glimpsed and not page.through_fog) or _is_remembered(world, page, unit):
            start = begin(page, at, OBSERVATION.units)
            at = finish(page, start, _remembered(world, page, start, unit))
    scrambled = (world.loop + 1) * SCRAMBLE % SCRAMBLE_RANGE
    scrambled = scrambled * scrambled % SCRAMBLE_RANGE  # With `** 2`, numba 0.62 gives another result.
    slot, stride = scrambled >> 16, scrambled & 0xFFFF | 1
    while count and math.gcd(stride, count) > 1:
        stride += 1
    if page.in_order:
        page.start_slot, page.stride = slot, stride
        slot, stride = count - 1, 1
    for _ in range(count):
        slot = (slot + stride) % count
        unit = world.units[slot]
        if unit.alive and not unit.hidden and (unit.owner == NEUTRAL or not page.only_neutrals):
            at = _listed(world, page, at, unit)
            if _has_radar(unit):
                at = _radar(world, page, at, unit)
    return at
