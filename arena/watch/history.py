"""All that one side observed, a few times a second: its figures, its fog, the creep that it knew of, and the units."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ...dataset.recording import SIGHT_LOOPS
from ...formats.capture import read_grid
from ...gamedata.units import UNITS, Race
from .tracks import Tracks, UnitIndex

FIGURES = {
    "minerals": "minerals",
    "vespene": "vespene",
    "supply": "food_used",
    "supplyCap": "food_cap",
    "workers": "food_workers",
    "army": "food_army",
}
VISIBLE = 2
"""In the API's visibility grid, where 0 is unexplored and 1 is fog."""


class Plane:
    """A grid of bits, kept for the frames in which it changed."""

    def __init__(self) -> None:
        self._frames: list[int] = []
        self._grids: list[bytes] = []

    def add(self, frame: int, cells: NDArray[np.bool_]) -> None:
        bits = np.packbits(cells).tobytes()
        if not self._grids or bits != self._grids[-1]:
            self._frames.append(frame)
            self._grids.append(bits)

    def page_data(self) -> dict[str, NDArray]:
        bits = np.frombuffer(b"".join(self._grids), np.uint8)
        return {"frames": np.array(self._frames, int), "bits": bits.reshape(len(self._grids) or 1, -1)}


class PlayerHistory:
    """Places are counted from the corner of the playable area, whether or not the player had the map cropped to it."""

    def __init__(self, info: api.ResponseGameInfo, index: UnitIndex) -> None:
        area = info.start_raw.playable_area
        self.origin = (area.p0.x, area.p0.y)
        self.shape = (area.p1.y - area.p0.y, area.p1.x - area.p0.x)
        self.loops: list[int] = []
        self.player_id = 0
        self.races: dict[int, Race] = {}
        """By alliance, from the first of each player's units that is seen."""
        self._window = np.s_[area.p0.y : area.p1.y, area.p0.x : area.p1.x]
        self._figures: dict[str, list[int]] = {name: [] for name in FIGURES}
        self._planes = {name: Plane() for name in ("visible", "explored", "creep")}
        self._index = index
        self._tracks = Tracks(index)
        self._passed_over: api.Observation | None = None

    def add(self, observation: api.Observation, *, wanted: bool = False) -> None:
        """Keep it if it is due or `wanted`. The last one of a real game may be a stub, with no units and no loop."""
        loop = observation.game_loop
        if not observation.raw_data.units or (self.loops and loop <= self.loops[-1]):
            return
        if self.loops and loop // SIGHT_LOOPS == self.loops[-1] // SIGHT_LOOPS and not wanted:
            self._passed_over = observation
            return
        frame, seen = len(self.loops), observation.raw_data
        self.loops.append(loop)
        self.player_id = observation.player_common.player_id
        for name, field in FIGURES.items():
            self._figures[name].append(getattr(observation.player_common, field))
        self._tracks.add(frame, seen)
        self._add_planes(frame, seen.map_state)
        if len(self.races) < 2:
            self._note_races(seen)

    def finish(self) -> None:
        """Keep the game's last moment, due or not."""
        if self._passed_over:
            self.add(self._passed_over, wanted=True)

    def page_data(self) -> dict[str, Any]:
        return {
            "loops": np.array(self.loops),
            "figures": {name: np.array(values) for name, values in self._figures.items()},
            "planes": {name: plane.page_data() for name, plane in self._planes.items()},
            "tracks": self._tracks.columns(self.origin),
        }

    def _add_planes(self, frame: int, state: raw.MapState) -> None:
        visibility, creep = (read_grid(image)[self._window] for image in (state.visibility, state.creep))
        if not visibility.shape == creep.shape == self.shape:
            raise ValueError("an observation's grids do not fit the map")
        self._planes["visible"].add(frame, visibility == VISIBLE)
        self._planes["explored"].add(frame, visibility != 0)
        self._planes["creep"].add(frame, creep != 0)

    def _note_races(self, seen: raw.ObservationRaw) -> None:
        for alliance in {raw.Self, raw.Enemy} - self.races.keys():
            names = (self._index.type_names.get(unit.unit_type, "") for unit in seen.units if unit.alliance == alliance)
            kinds = map(UNITS.get, names)
            if races := Counter(kind.race for kind in kinds if kind and kind.race):
                self.races[alliance] = races.most_common(1)[0][0]
