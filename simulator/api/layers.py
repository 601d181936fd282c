"""Feature layers: the screen and the minimap, drawn from what the raw interface shows the same player."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ...gamedata.units import UNITS
from ..maps.gamemap import GameMap
from ..state.unit import Point
from .wire import image

COVERED = 16
"""What a unit adds to unit_density_aa where it covers the whole pixel."""
FULL = 255


@dataclass(frozen=True)
class Lens:
    """Maps the world to pixels, whose rows run from the top down."""

    left: float
    top: float
    scale: float
    width: int
    height: int

    def to_pixel(self, x: float, y: float) -> tuple[int, int]:
        """The nearest pixel of the image."""
        column, row = int((x - self.left) * self.scale), int((self.top - y) * self.scale)
        return min(max(column, 0), self.width - 1), min(max(row, 0), self.height - 1)

    def to_world(self, pixel: common.PointI) -> Point:
        return self.left + (pixel.x + 0.5) / self.scale, self.top - (pixel.y + 0.5) / self.scale

    def shows(self, x: float, y: float) -> bool:
        return 0 <= (x - self.left) * self.scale < self.width and 0 <= (self.top - y) * self.scale < self.height

    def sample(self, grid: NDArray) -> NDArray:
        """The grid's cell at each pixel's centre, and 0 beyond the map."""
        columns = np.floor(self.left + (np.arange(self.width) + 0.5) / self.scale).astype(int)
        rows = np.floor(self.top - (np.arange(self.height) + 0.5) / self.scale).astype(int)
        within = ((rows >= 0) & (rows < grid.shape[0]))[:, None] & (columns >= 0) & (columns < grid.shape[1])
        return grid.take(rows, 0, mode="clip").take(columns, 1, mode="clip") * within

    def discs(self, discs: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
        """For rows of (x, y, radius), each pixel that one touches: (which disc, the flat pixel, the share covered).

        A disc always covers the pixel at its centre, so that nothing is too small to show.
        """
        x, y = (discs[:, 0] - self.left) * self.scale, (self.top - discs[:, 1]) * self.scale
        radius = discs[:, 2] * self.scale
        left, right = np.floor([x - radius, x + radius + 1]).clip(0, self.width).astype(np.intp)
        top, bottom = np.floor([y - radius, y + radius + 1]).clip(0, self.height).astype(np.intp)
        widths = right - left
        areas = widths * (bottom - top)
        disc = np.repeat(np.arange(len(discs)), areas)
        down, across = np.divmod(np.arange(len(disc)) - (np.cumsum(areas) - areas)[disc], widths[disc])
        column, row = left[disc] + across, top[disc] + down
        share = (radius[disc] + 0.5 - np.hypot(column + 0.5 - x[disc], row + 0.5 - y[disc])).clip(0, 1)
        central = (column == np.floor(x[disc])) & (row == np.floor(y[disc]))
        return disc, row * self.width + column, np.where(central, share.clip(0.5), share)

    def topmost(self, discs: NDArray[np.float64]) -> NDArray[np.intp]:
        """At each pixel, 1 more than the index of the last disc that covers it, or 0."""
        disc, pixel, share = self.discs(discs)
        drawn = np.zeros(self.height * self.width, np.intp)
        np.maximum.at(drawn, pixel[share >= 0.5], disc[share >= 0.5] + 1)
        return drawn.reshape(self.height, self.width)


def _ratio(value: float, most: float) -> float:
    return FULL * value / most if most else 0


UNIT_LAYERS = {
    "player_id": (np.uint8, lambda unit: unit.owner),
    "player_relative": (np.uint8, lambda unit: unit.alliance),
    "unit_type": (np.int32, lambda unit: unit.unit_type),
    "selected": (np.bool_, lambda unit: unit.is_selected),
    "unit_hit_points": (np.int32, lambda unit: math.ceil(unit.health)),
    "unit_hit_points_ratio": (np.uint8, lambda unit: _ratio(unit.health, unit.health_max)),
    "unit_energy": (np.int32, lambda unit: unit.energy),
    "unit_energy_ratio": (np.uint8, lambda unit: _ratio(unit.energy, unit.energy_max)),
    "unit_shields": (np.int32, lambda unit: unit.shield),
    "unit_shields_ratio": (np.uint8, lambda unit: _ratio(unit.shield, unit.shield_max)),
    "hallucinations": (np.bool_, lambda unit: unit.is_hallucination),
    "cloaked": (np.bool_, lambda unit: unit.cloak in (raw.Cloaked, raw.CloakedDetected, raw.CloakedAllied)),
    "blip": (np.bool_, lambda unit: unit.is_blip),
    "buffs": (np.int32, lambda unit: unit.buff_ids[0] if unit.buff_ids else 0),
    "buff_duration": (np.uint8, lambda unit: _ratio(unit.buff_duration_remain, unit.buff_duration_max)),
    "active": (np.bool_, lambda unit: unit.is_active),
    "build_progress": (np.uint8, lambda unit: FULL * unit.build_progress % FULL),
}
OFF_MINIMAP = {unit.id for unit in UNITS.values() if "destructible" in unit.traits}
MINIMAP_UNIT_LAYERS = ("player_id", "player_relative", "selected")


class Layers:
    """`origin` is where the (0, 0) of the raw interface lies on the map."""

    def __init__(self, game_map: GameMap, setup: api.SpatialCameraSetup, origin: Point) -> None:
        self._setup, self._origin = setup, origin
        self._buildable = game_map.buildable
        heights = game_map.height.astype(float)
        lowest = heights[heights > 0].min(initial=FULL)
        self._height = np.rint((heights - lowest).clip(0) * FULL / max(heights.max() - lowest, 1)).astype(np.uint8)
        self._scale = setup.resolution.x / setup.width
        self.half_screen = (setup.width / 2, setup.resolution.y / self._scale / 2)
        rows, columns = heights.shape
        x0, y0, x1, y1 = game_map.playable if setup.crop_to_playable_area else (0, 0, columns, rows)
        size = setup.minimap_resolution
        self.minimap = Lens(x0, y1, min(size.x / (x1 - x0), size.y / (y1 - y0)), size.x, size.y)

    def screen(self, camera: Point) -> Lens:
        size = self._setup.resolution
        return Lens(camera[0] - self.half_screen[0], camera[1] + self.half_screen[1], self._scale, size.x, size.y)

    def position(self, point: common.Point | common.Point2D) -> Point:
        """Where a point of the raw interface lies on the map."""
        return point.x + self._origin[0], point.y + self._origin[1]

    def draw(
        self, observation: api.Observation, shown: raw.ObservationRaw, vision: NDArray, creep: NDArray, open_: NDArray
    ) -> None:
        terrain = {
            "height_map": self._height,
            "visibility_map": vision,
            "creep": creep,
            "buildable": self._buildable,
            "pathable": open_,
        }
        camera = self.position(shown.player.camera)
        screen = self.screen(camera)
        # What flies is drawn over what walks, and the small over the large.
        units = sorted(shown.units, key=lambda unit: (unit.is_flying, -unit.radius))
        placed = [unit for unit in units if unit.display_type != raw.Placeholder]
        discs = self._discs([(unit.pos, unit.radius) for unit in placed])
        for target, lens, layers in (
            (observation.feature_layer_data.renders, screen, self._screen(screen, shown, placed, discs)),
            (observation.feature_layer_data.minimap_renders, self.minimap, self._minimap(camera, placed, discs)),
        ):
            for name, cells in (layers | {name: lens.sample(grid) for name, grid in terrain.items()}).items():
                getattr(target, name).CopyFrom(image(cells))

    def _discs(self, discs: Sequence[tuple[common.Point | common.Point2D, float]]) -> NDArray[np.float64]:
        return np.array([(*self.position(point), radius) for point, radius in discs], float).reshape(-1, 3)

    def _screen(self, lens: Lens, shown: raw.ObservationRaw, units: list[raw.Unit], discs: NDArray) -> dict:
        layers = _unit_layers(lens.topmost(discs), units, tuple(UNIT_LAYERS))
        _, pixel, share = lens.discs(discs)
        for name, weights in (("unit_density", share >= 0.5), ("unit_density_aa", np.rint(COVERED * share))):
            counts = np.bincount(pixel, weights, lens.height * lens.width).reshape(lens.height, lens.width)
            layers[name] = counts.clip(0, FULL).astype(np.uint8)
        sources = [(source.pos, source.radius) for source in shown.player.power_sources]
        layers["power"] = lens.topmost(self._discs(sources)) > 0
        sites = [(unit.pos, unit.radius) for unit in shown.units if unit.display_type == raw.Placeholder]
        layers["placeholder"] = lens.topmost(self._discs(sites)) > 0
        areas = [(point, effect) for effect in shown.effects for point in effect.pos]
        ids = np.array([0, *(effect.effect_id for _, effect in areas)], np.uint8)
        layers["effects"] = ids[lens.topmost(self._discs([(point, effect.radius) for point, effect in areas]))]
        return layers

    def _minimap(self, camera: Point, units: list[raw.Unit], discs: NDArray) -> dict:
        lens, (across, up) = self.minimap, self.half_screen
        names = (*MINIMAP_UNIT_LAYERS, "unit_type") if self._setup.allow_cheating_layers else MINIMAP_UNIT_LAYERS
        marked = [index for index, unit in enumerate(units) if unit.unit_type not in OFF_MINIMAP]
        layers = _unit_layers(lens.topmost(discs[marked]), [units[index] for index in marked], names)
        layers["alerts"] = np.zeros((lens.height, lens.width), np.uint8)
        layers["camera"] = np.zeros((lens.height, lens.width), np.bool_)
        left, top = lens.to_pixel(camera[0] - across, camera[1] + up)
        right, bottom = lens.to_pixel(camera[0] + across, camera[1] - up)
        layers["camera"][top : max(bottom, top + 1), left : max(right, left + 1)] = True
        return layers


def _unit_layers(topmost: NDArray[np.intp], units: list[raw.Unit], names: tuple[str, ...]) -> dict[str, NDArray]:
    drawn = np.flatnonzero(np.bincount(topmost.ravel())[1:])
    showing = [units[index] for index in drawn.tolist()]
    layers = {}
    for name in names:
        kind, read = UNIT_LAYERS[name]
        values: NDArray = np.zeros(len(units) + 1, kind)
        values[drawn + 1] = list(map(read, showing))
        layers[name] = values[topmost]
    return layers
