"""A `GameLink` to a simulator game in this process, with no socket or event loop. It can be copied."""

from collections.abc import Sequence

from s2clientprotocol import query_pb2
from s2clientprotocol import sc2api_pb2 as api

from ...common.engines import SIMULATOR
from ...common.home import maps_folder
from ...gamedata.patch_files import PatchLike, find_patch
from ...simulator.api import identity
from ...simulator.api.setup import Setup
from ...simulator.api.simulation import Simulation
from ...simulator.api.view import ApiView
from ...simulator.maps.catalog import find_map
from ...simulator.maps.gamemap import GameMap
from ..local_game import player_info
from ..match.interface import AGENT_DATA, AGENT_INTERFACE
from ..players import Computer, Player


class SimulatorLink:
    engine = SIMULATOR

    def __init__(
        self, played: GameMap | str, first: Player, second: Player, seed: int, patch: PatchLike = None
    ) -> None:
        game_map = played if isinstance(played, GameMap) else find_map(played, maps_folder())
        players = player_info(1, first), player_info(2, second)
        self.simulation = Simulation(Setup(game_map, game_map.name, players, seed, patch=find_patch(patch)))
        self.sides = range(1 if isinstance(second, Computer) else 2)
        self._views = [ApiView(self.simulation, side + 1, AGENT_INTERFACE) for side in self.sides]

    def ping(self) -> api.ResponsePing:
        return identity.ping(self.simulation.game.patch)

    def game_info(self, side: int) -> api.ResponseGameInfo:
        return api.ResponseGameInfo.FromString(b"".join(self._views[side].game_info()))

    def data(self, side: int) -> api.ResponseData:
        return api.ResponseData.FromString(b"".join(self._views[side].data(AGENT_DATA)))

    def observe(self, side: int, *, through_fog: bool = False) -> api.ResponseObservation:
        return api.ResponseObservation.FromString(b"".join(self._views[side].observe(through_fog=through_fog)))

    def act(self, side: int, actions: Sequence[api.Action]) -> Sequence[int]:
        return self._views[side].act(api.RequestAction(actions=actions))

    def query(self, side: int, request: query_pb2.RequestQuery) -> query_pb2.ResponseQuery:
        return self._views[side].query(request)

    def debug(self, side: int, request: api.RequestDebug) -> None:
        self.simulation.debug(side + 1, request)

    def step(self, loops: int) -> None:
        self.simulation.step(loops)
