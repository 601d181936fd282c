"""A replay's stored sight as one observer sees it, through the interface that it asked for."""

from s2clientprotocol import data_pb2, query_pb2
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ...formats.capture import read_grid
from ..state.unit import Point
from . import stored_options
from .layers import Layers
from .playback import Playback
from .refusal import NEEDS_RULES, RequestError
from .screen_controls import add_clicks
from .view import CAMERA_WIDTH, TABLES, aimed
from .wire import Parts


class StoredView:
    """Stands in for a `ApiView`. Ids and tables are those of the replay's own day."""

    def __init__(self, playback: Playback, player: int, options: api.InterfaceOptions, *, through_fog: bool) -> None:
        self._playback, self._sight, self._map = playback, playback.sight, playback.setup.game_map
        self._player, self._options, self._through_fog = player, options, through_fog
        self._camera: Point | None = None
        # Layers are drawn before the map is cropped.
        self._layers = Layers(self._map, options.feature_layer, (0, 0)) if options.HasField("feature_layer") else None
        data = self._sight.data()
        self._structures = {row.unit_id for row in data.units if data_pb2.Structure in row.attributes}
        self._on_minimap = {row.ability_id for row in data.abilities if row.allow_minimap}
        playback.news[player].clear()

    def data(self, request: api.RequestData) -> Parts:
        data = self._sight.data()
        for row in api.ResponseData.FromString(self._playback.frame.sides[self._player - 1].upgraded).units:
            data.units[row.unit_id].CopyFrom(row)
        for flag, table in TABLES.items():
            if not getattr(request, flag):
                data.ClearField(table)  # type: ignore[arg-type]
        return [data.SerializeToString()]

    def game_info(self) -> Parts:
        info = self._sight.game_info(self._player, self._playback.frame)
        info.options.CopyFrom(self._options)
        if not self._options.raw:
            info.ClearField("start_raw")
        elif self._options.raw_crop_to_playable_area:
            stored_options.crop_info(info.start_raw, self._map.playable)
        return [info.SerializeToString()]

    def query(self, request: query_pb2.RequestQuery) -> query_pb2.ResponseQuery:
        raise RequestError(NEEDS_RULES)

    def act(self, request: api.RequestAction) -> list[int]:
        raise RequestError(NEEDS_RULES)

    def direct(self, action: api.ObserverAction) -> None:
        seen = self._sight.observation(self._player, self._playback.frame).observation.raw_data
        self._lift_fog(seen)
        places = {unit.tag: (unit.pos.x, unit.pos.y) for unit in seen.units if unit.tag}
        self._camera = aimed(action, self._camera, self._map, places.get)

    def observe(self, *, through_fog: bool = False) -> Parts:
        options, unread = self._options, self._playback.news[self._player]
        response = self._sight.observation(self._player, self._playback.frame, b"".join(unread))
        unread.clear()
        seen = response.observation.raw_data
        if lifted := through_fog or self._through_fog:
            self._lift_fog(seen)
        stored_options.reorder(seen, self._playback.frame.shuffle)
        stored_options.hide_unasked(seen, options)
        if lifted or self._camera or self._layers:
            camera = self._camera or (seen.player.camera.x, seen.player.camera.y)
            stored_options.aim(seen, camera, self._layers.half_screen if self._layers else (CAMERA_WIDTH / 2,) * 2)
        if self._layers:
            self._draw(self._layers, response)
        if options.raw_crop_to_playable_area:
            stored_options.crop(response, self._map.playable)
        if not options.raw:
            response.observation.ClearField("raw_data")
        if not options.score:
            response.observation.ClearField("score")
        return [response.SerializeToString()]

    def _lift_fog(self, seen: raw.ObservationRaw) -> None:
        frame = self._playback.frame
        other = self._sight.observation(3 - self._player, frame).observation.raw_data
        stored_options.lift_fog(seen, other, raw.ObservationRaw.FromString(frame.neutrals), self._structures)

    def _draw(self, layers: Layers, response: api.ResponseObservation) -> None:
        seen = response.observation.raw_data
        pathing = self._sight.game_info(self._player, self._playback.frame).start_raw.pathing_grid
        vision, creep, pathable = map(read_grid, (seen.map_state.visibility, seen.map_state.creep, pathing))
        layers.draw(response.observation, seen, vision, creep != 0, pathable != 0)
        response.observation.ui_data.SetInParent()
        add_clicks(response, seen, layers, self._on_minimap)
