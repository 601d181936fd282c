"""The game as one client sees it, through the interface that it asked for."""

import copy
import functools
from collections.abc import Callable

from google.protobuf.message import Message
from s2clientprotocol import query_pb2
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ...formats.renumbering import renumber, undone
from ...gamedata.patch import Patch
from ..kernels.compiler import unchecked
from ..maps.gamemap import GameMap
from ..rules.data import response_data
from ..state.copying import Copyable
from ..state.page import Page
from ..state.unit import Point
from .answers import answer
from .controls import Controls
from .encoder import write_units
from .grids import Grids
from .layers import Layers
from .news import News
from .points import finite, inside
from .score import write_player_stats
from .screen_controls import ScreenControls
from .simulation import Simulation
from .surroundings import Surroundings
from .wire import Parts, embed

CAMERA_WIDTH = 24
TABLES = {
    "ability_id": "abilities",
    "unit_type_id": "units",
    "upgrade_id": "upgrades",
    "buff_id": "buffs",
    "effect_id": "effects",
}


class ApiView(Copyable):
    def __init__(
        self, simulation: Simulation, player: int, options: api.InterfaceOptions, *, through_fog: bool = False
    ) -> None:
        self.simulation, self.game = simulation, simulation.game
        self.player = self.game.players[player]
        self.options = options
        self.through_fog = through_fog
        self.camera: Point | None = None
        """Where an observer has put the camera. Otherwise it is the player's."""
        self.grids = Grids(self.game, simulation.setup, player, options)
        self._surroundings = Surroundings(self.game, player, self.grids.origin, placeholders=options.show_placeholders)
        self.news = News(simulation, player, self.grids.origin)

        page = self._page = Page.allocate()
        page.player = player
        page.reveals_as_snapshots = self.game.patch.rules.fog_attacker_is_snapshot
        page.show_cloaked, page.show_burrowed = options.show_cloaked, options.show_burrowed_shadows
        page.origin_x, page.origin_y = self.grids.origin
        page.screen_half_width = page.screen_half_height = CAMERA_WIDTH / 2
        self._layers: Layers | None = None
        self._controls = Controls(simulation, player, options, self.grids.origin)
        if options.HasField("feature_layer"):
            self._layers = Layers(self.game.map, options.feature_layer, self.grids.origin)
            page.screen_half_width, page.screen_half_height = self._layers.half_screen
            self._controls = ScreenControls(simulation, player, options, self.grids.origin, self._layers)

    @functools.cached_property
    def _written(self) -> memoryview:
        return self._page.as_bytes()[Page.output.offset :].data  # type: ignore[attr-defined]

    @functools.cached_property
    def _write_units(self) -> Callable[..., int]:
        return unchecked(write_units)

    @functools.cached_property
    def _write_player_stats(self) -> Callable[..., int]:
        return unchecked(write_player_stats)

    def data(self, request: api.RequestData) -> Parts:
        wanted = frozenset(table for flag, table in TABLES.items() if getattr(request, flag))
        return [_tables(wanted, frozenset(self.player.upgrades), self.game.patch)]

    def game_info(self) -> Parts:
        return self.grids.game_info()

    def query(self, request: query_pb2.RequestQuery) -> query_pb2.ResponseQuery:
        if moved := self.game.patch.moved_ids:
            return renumber(answer(self.game, self.player.id, renumber(request, undone(moved))), moved)
        return answer(self.game, self.player.id, request)

    def act(self, request: api.RequestAction) -> list[int]:
        if moved := self.game.patch.moved_ids:
            request = renumber(copy.deepcopy(request), undone(moved))
        return self._controls.act(request)

    def direct(self, action: api.ObserverAction) -> None:
        """Move an observer's camera."""
        find = self.game.find
        self.camera = aimed(action, self.camera, self.game.map, lambda tag: u.position if (u := find(tag)) else None)

    def observe(self, *, through_fog: bool = False, with_news: bool = True) -> Parts:
        """The parts of a ResponseObservation. News is told once, so an onlooker leaves it to the player."""
        page, options = self._page, self.options
        page.through_fog = through_fog or self.through_fog
        page.camera_x, page.camera_y = camera = self.camera or self.simulation.cameras[page.player]
        self._controls.mark_selection(page)
        response = api.ResponseObservation()
        actions = self.news.report(response, page, raw=options.raw) if with_news else []
        size = self._write_player_stats(self.game.world, page, self.player.finished["WarpGate"], options.score)
        observation = [self._written[:size].tobytes()]

        if options.raw or self._layers:
            size = self._write_units(self.game.world, page)
            raw_data = [self._written[:size].tobytes(), self._surroundings.encode(camera)]
            if self._layers and isinstance(self._controls, ScreenControls):
                shown = raw.ObservationRaw.FromString(b"".join(raw_data))
                grids = self.grids
                self._layers.draw(response.observation, shown, grids.vision, grids.creep(), grids.pathable())
                response.MergeFromString(b"".join(actions))
                actions = []
                self._controls.describe(response, shown)
            if options.raw:
                observation += embed(api.Observation.RAW_DATA_FIELD_NUMBER, raw_data + self.grids.map_state())
        encoded = embed(api.ResponseObservation.OBSERVATION_FIELD_NUMBER, observation)
        return self._with_patch_ids([*encoded, *actions, response.SerializeToString()], api.ResponseObservation)

    def _with_patch_ids(self, parts: Parts, kind: type[Message]) -> Parts:
        """The engine goes by the tables' ids, so a patch that has others is translated here."""
        moved = self.game.patch.moved_ids
        return [renumber(kind.FromString(b"".join(parts)), moved).SerializeToString()] if moved else parts


def aimed(
    action: api.ObserverAction, camera: Point | None, game_map: GameMap, place_of: Callable[[int], Point | None]
) -> Point | None:
    """Where the action puts an observer's camera. None is wherever the player's is."""
    if action.HasField("camera_follow_player"):
        return None
    if action.HasField("camera_move") and (point := finite(action.camera_move.world_pos)):
        return inside(game_map, point)
    return next(filter(None, map(place_of, action.camera_follow_units.unit_tags)), camera)


@functools.lru_cache(maxsize=4)
def _tables(wanted: frozenset[str], upgrades: frozenset[str], patch: Patch) -> bytes:
    data = response_data(upgrades, patch)
    for table in TABLES.values():
        if table not in wanted:
            data.ClearField(table)  # type: ignore[arg-type]
    return data.SerializeToString()
