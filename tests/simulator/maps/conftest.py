import dataclasses
import lzma
import pickle

import pytest
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.simulator.api.setup import Setup
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.api.view import ApiView
from carl_sc2.simulator.maps.builtin import BUILT_IN


@pytest.fixture(scope="session")
def capture_file(tmp_path_factory):
    """A built-in map as the API shows it at loop 0, under another name, in the form of a real game's capture."""
    game_map = dataclasses.replace(BUILT_IN["AmberRidge"](), name="Mesa AIE")
    players = tuple(api.PlayerInfo(player_id=number, race_requested="Terran") for number in (1, 2))
    view = ApiView(Simulation(Setup(game_map, "MesaAIE.SC2Map", players, seed=0)), 1, api.InterfaceOptions(raw=True))
    data = api.ResponseData.FromString(b"".join(view.data(api.RequestData(unit_type_id=True))))
    info = api.ResponseGameInfo.FromString(b"".join(view.game_info()))
    observation = api.ResponseObservation.FromString(b"".join(view.observe()))
    path = tmp_path_factory.mktemp("captures") / "MesaAIE.xz"
    path.write_bytes(lzma.compress(pickle.dumps([api.Response(data=data), api.Response(game_info=info), observation])))
    return path
