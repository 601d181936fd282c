"""Changes a stored observation into what `encoder` would have written for other options."""

from collections.abc import Callable, Container

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ...formats.capture import read_grid
from ...formats.replay.sight import Shuffle
from ..state.unit import Point
from .wire import image

Area = tuple[int, int, int, int]

PRIVATE = (
    *("orders", "add_on_tag", "passengers", "cargo_space_taken", "cargo_space_max", "assigned_harvesters"),
    *("ideal_harvesters", "weapon_cooldown", "engaged_target_tag", "rally_targets"),
)
"""What only a unit's owner is told."""


def lift_fog(
    seen: raw.ObservationRaw, other: raw.ObservationRaw, neutrals: raw.ObservationRaw, structures: Container[int]
) -> None:
    """Put the units as they are in the place of snapshots and blips. `other` is the other player's sight."""
    remembered = {unit.tag: (unit.pos.x, unit.pos.y) for unit in seen.units if unit.display_type == raw.Snapshot}
    _drop(seen, lambda unit: unit.display_type == raw.Snapshot or unit.is_blip)
    shown = {unit.tag for unit in seen.units}
    enemies = (unit for unit in other.units if unit.alliance == raw.Self and unit.tag)
    unseen = [unit for unit in (*neutrals.units, *enemies) if unit.tag not in shown]
    for unit in unseen:
        unit.display_type = raw.Snapshot if unit.alliance == raw.Neutral or unit.unit_type in structures else raw.Hidden
        unit.alliance = raw.Enemy if unit.alliance == raw.Self else unit.alliance
        unit.cloak = raw.NotCloaked if unit.cloak == raw.NotCloaked else raw.Cloaked
        unit.is_hallucination = False
        for field in PRIVATE:
            unit.ClearField(field)  # type: ignore[arg-type]
    standing = {(unit.pos.x, unit.pos.y): unit.tag for unit in unseen if unit.display_type == raw.Snapshot}
    real = {tag: standing[place] for tag, place in remembered.items() if place in standing}
    for unit in seen.units:
        for order in unit.orders:
            if order.target_unit_tag in real:
                order.target_unit_tag = real[order.target_unit_tag]
        for rally in unit.rally_targets:
            if rally.tag in real:
                rally.tag = real[rally.tag]
    seen.units.extend(unseen)


def reorder(seen: raw.ObservationRaw, shuffle: Shuffle) -> None:
    """Snapshots stay first and placeholders last, and a blip stays behind its tower."""
    places, place = [], -1
    for unit in seen.units:
        if unit.display_type == raw.Placeholder:
            place = shuffle.slots
        elif unit.tag and (unit.display_type != raw.Snapshot or unit.HasField("health")):
            place = shuffle.place(unit.tag)
        places.append(place)
    ordered = raw.ObservationRaw(
        units=[seen.units[index] for index in sorted(range(len(places)), key=places.__getitem__)]
    )
    seen.ClearField("units")
    seen.MergeFrom(ordered)


def hide_unasked(seen: raw.ObservationRaw, options: api.InterfaceOptions) -> None:
    def is_unasked(unit: raw.Unit) -> bool:
        if unit.display_type == raw.Hidden and not unit.owner and not unit.is_blip:
            return not (options.show_burrowed_shadows if unit.is_burrowed else options.show_cloaked)
        return unit.display_type == raw.Placeholder and not options.show_placeholders

    _drop(seen, is_unasked)


def aim(seen: raw.ObservationRaw, camera: Point, half_screen: Point) -> None:
    seen.player.camera.x, seen.player.camera.y = (x, y) = camera
    for unit in seen.units:
        if unit.display_type != raw.Placeholder:
            unit.is_on_screen = abs(unit.pos.x - x) <= half_screen[0] and abs(unit.pos.y - y) <= half_screen[1]


def crop(response: api.ResponseObservation, area: Area) -> None:
    seen = response.observation.raw_data
    points: list[common.Point | common.Point2D] = [seen.player.camera]
    points += (placed.pos for group in (seen.units, seen.player.power_sources, seen.radar) for placed in group)
    points += (point for effect in seen.effects for point in effect.pos)
    points += (rally.point for unit in seen.units for rally in unit.rally_targets)
    orders: list[raw.UnitOrder | raw.ActionRawUnitCommand] = [order for unit in seen.units for order in unit.orders]
    orders += (action.action_raw.unit_command for action in response.actions)
    points += (order.target_world_space_pos for order in orders if order.HasField("target_world_space_pos"))
    _crop(points, (seen.map_state.visibility, seen.map_state.creep), area)


def crop_info(start: raw.StartRaw, area: Area) -> None:
    points = [start.playable_area.p0, start.playable_area.p1, *start.start_locations]
    _crop(points, (start.terrain_height, start.placement_grid, start.pathing_grid), area)
    start.map_size.CopyFrom(start.terrain_height.size)


def _crop(points: list, grids: tuple[common.ImageData, ...], area: Area) -> None:
    x0, y0, x1, y1 = area
    for point in points:
        point.x, point.y = point.x - x0, point.y - y0
    for grid in grids:
        cells = read_grid(grid)[y0:y1, x0:x1]
        grid.CopyFrom(image(cells != 0 if grid.bits_per_pixel == 1 else cells))


def _drop(seen: raw.ObservationRaw, is_unwanted: Callable[[raw.Unit], bool]) -> None:
    for index in reversed([index for index, unit in enumerate(seen.units) if is_unwanted(unit)]):
        del seen.units[index]
