"""All that one side observed, a few times a second: its figures, its fog, the creep that it knew of, and the units."""

from bisect import bisect_right
from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ...dataset.recording import SIGHT_LOOPS
from ...formats.capture import read_grid
from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.supply import is_supply_blocked
from ...gamedata.units import UNITS, Race
from ..match.statistics import score_totals
from .tracks import Tracks, UnitIndex

FIGURES = {
    "minerals": "minerals",
    "vespene": "vespene",
    "supply": "food_used",
    "supplyCap": "food_cap",
    "workers": "food_workers",
    "army": "food_army",
    "idleWorkers": "idle_worker_count",
}
VISIBLE = 2
"""In the API's visibility grid, where 0 is unexplored and 1 is fog."""


class Span(NamedTuple):
    """A run of frames, and its first loop and the one at which it was over."""

    first: int
    frames: slice
    start: int
    end: int

    @property
    def seconds(self) -> float:
        return (self.end - self.start) / LOOPS_PER_SECOND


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
    """Places are counted from the corner of the playable area, whether or not the player had the map cropped to it.

    `figures`, `tracks` and what is made from them are to be read only after `finish`.
    """

    def __init__(self, info: api.ResponseGameInfo, index: UnitIndex) -> None:
        area = info.start_raw.playable_area
        self.origin = (area.p0.x, area.p0.y)
        self.shape = (area.p1.y - area.p0.y, area.p1.x - area.p0.x)
        self.loops: list[int] = []
        self.player_id = 0
        self.last = api.Observation()
        self.races: dict[int, Race] = {}
        """By alliance, from the first of each player's units that is seen."""
        self._window = np.s_[area.p0.y : area.p1.y, area.p0.x : area.p1.x]
        self._figures: dict[str, list[int]] = {name: [] for name in (*FIGURES, "income")}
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
        self.last = observation
        self.player_id = observation.player_common.player_id
        for name, field in FIGURES.items():
            self._figures[name].append(getattr(observation.player_common, field))
        score = observation.score.score_details
        self._figures["income"].append(max(0, round(score.collection_rate_minerals + score.collection_rate_vespene)))
        self._tracks.add(frame, seen)
        self._add_planes(frame, seen.map_state)
        if len(self.races) < 2:
            self._note_races(seen)

    def finish(self) -> None:
        """Keep the game's last moment, due or not."""
        if self._passed_over:
            self.add(self._passed_over, wanted=True)

    @cached_property
    def figures(self) -> dict[str, NDArray]:
        return {name: np.array(values) for name, values in self._figures.items()}

    @cached_property
    def tracks(self) -> dict[str, NDArray]:
        return self._tracks.columns(self.origin)

    @property
    def supply_blocks(self) -> list[Span]:
        return self.spans(list(map(is_supply_blocked, self._figures["supply"], self._figures["supplyCap"])))

    @property
    def lost_value(self) -> float:
        """In the whole game, by the game's score. 0 if the observations lack that."""
        return score_totals(self.last)[1]

    def frame_at(self, loop: int) -> int:
        return max(0, bisect_right(self.loops, loop) - 1)

    def spans(self, holds: ArrayLike) -> list[Span]:
        """The runs of frames in which something holds."""
        edges = np.flatnonzero(np.diff(np.asarray(holds, int), prepend=0, append=0)).reshape(-1, 2).tolist()
        loops = [*self.loops, self.loops[-1]]
        return [Span(first, slice(first, end), loops[first], loops[end]) for first, end in edges]

    def page_data(self) -> dict[str, Any]:
        return {
            "loops": np.array(self.loops),
            "figures": self.figures,
            "blocks": [[block.start, block.end] for block in self.supply_blocks],
            "planes": {name: plane.page_data() for name, plane in self._planes.items()},
            "tracks": self.tracks,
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
