from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.simulator.api.setup import Setup
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.api.view import ApiView
from tests.simulator.api.client import OPTIONS
from tests.simulator.engine.stage import Stage


class Watched(Stage):
    """A staged game, and what the API shows player 1 of it."""

    def __init__(self, game_map=None, patch=None):
        super().__init__(game_map, patch=patch)
        players = tuple(api.PlayerInfo(player_id=n, type=api.Participant, race_requested=n) for n in (1, 2))
        simulation = Simulation(Setup(self.map, "", players, 0, patch=self.patch))
        simulation.game = self
        self.view = ApiView(simulation, 1, api.InterfaceOptions(**OPTIONS))

    def shown(self):
        return api.ResponseObservation.FromString(b"".join(self.view.observe())).observation.raw_data

    def listed(self, unit):
        return next(one for one in self.shown().units if one.tag == unit.tag)

    def start_raw(self):
        return api.ResponseGameInfo.FromString(b"".join(self.view.game_info())).start_raw
