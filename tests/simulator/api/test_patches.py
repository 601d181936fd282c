from pathlib import Path

import numpy as np
import pytest
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.common.engines import patch_name
from carl_sc2.formats.replay.file import read_file
from carl_sc2.formats.replay.ids import Renumbering
from carl_sc2.formats.replay.sight import StoredSight
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.patch_files import LADDER_PATCH, find_patch
from carl_sc2.simulator.api.position import cut_positions, position_bytes
from carl_sc2.simulator.api.replay import Replay
from carl_sc2.simulator.api.server import Server
from carl_sc2.simulator.engine.commands import Result
from tests.simulator.api.client import LAYERS, OPTIONS, Client, of_type

MADE_UP = Path(__file__).parents[3] / "examples" / "made_up_patch.toml"
ALL_TABLES = dict.fromkeys(("unit_type_id", "ability_id", "upgrade_id", "buff_id", "effect_id"), True)
TRAIN_SCV = ABILITIES["COMMANDCENTERTRAIN_SCV"]


def own(seen, type_id):
    return [unit for unit in seen.observation.raw_data.units if (unit.unit_type, unit.alliance) == (type_id, raw.Self)]


def order(ability_id, unit):
    return api.Action(action_raw={"unit_command": {"ability_id": ability_id, "unit_tags": [unit.tag]}})


@pytest.fixture
def made_up(runner):
    return Client(runner, Server(patch=MADE_UP))


def test_ping_and_data_state_the_patch(runner, client):
    retail = Client(runner, Server(patch="5.0.16"))
    assert [patch_name(each.ask(ping={}).game_version) for each in (client, retail)] == ["5.0.14", "5.0.16"]
    client.start(), retail.start()
    tables = [each.ask(data=ALL_TABLES) for each in (client, retail)]
    assert [(data.units[18].mineral_cost, data.units[18].food_provided) for data in tables] == [(400, 15), (300, 13)]
    assert [data.abilities[ABILITIES["MORPH_WARPGATE"].id].allow_autocast for data in tables] == [True, False]


def test_a_client_that_goes_by_names_and_links_can_play_a_patch_with_other_ids(made_up):
    seen = made_up.start(feature_layer=LAYERS)
    data = made_up.ask(data=ALL_TABLES)
    assert [row.unit_id for row in data.units] == list(range(len(data.units)))
    units = {row.name: row for row in data.units}
    link = TRAIN_SCV.link, TRAIN_SCV.link_index
    (train,) = (row.ability_id for row in data.abilities if (row.link_name, row.link_index) == link)
    assert (units["SCV"].unit_id, units["SCV"].ability_id, train) == (2101, 4201, 4201)
    assert (units["Marine"].unit_id, units["Marauder"].unit_id) == (51, 48)
    assert list(units["OrbitalCommand"].tech_alias) == [units["CommandCenter"].unit_id]

    (hall,) = own(seen, units["CommandCenter"].unit_id)
    assert len(own(seen, 2101)) == 10 and not of_type(seen, "SCV")
    assert 2101 in np.frombuffer(seen.observation.feature_layer_data.renders.unit_type.data, np.int32)
    offered = made_up.ask(query={"abilities": [{"unit_tag": hall.tag}]}).abilities[0]
    assert offered.unit_type_id == hall.unit_type and train in [each.ability_id for each in offered.abilities]
    assert made_up.act(order(TRAIN_SCV.id, hall), order(train, hall)) == [Result.NotSupported, Result.Success]
    made_up.debug(create_unit={"unit_type": 51, "owner": 1, "pos": {"x": hall.pos.x, "y": hall.pos.y}, "quantity": 1})
    seen = made_up.step()
    assert own(seen, hall.unit_type)[0].orders[0].ability_id == train
    assert [unit.health for unit in own(seen, 51)] == [45]
    assert len(own(made_up.step(251), 2101)) == 11


def test_a_replay_and_a_position_keep_their_patch_on_a_server_of_another(made_up, client, runner, tmp_path):
    (hall,) = own(made_up.start(), 2103)
    made_up.act(order(4201, hall))
    made_up.step(300)
    saved = made_up.ask(save_replay={}).data
    assert patch_name(client.ask(replay_info={"replay_data": saved}).game_version) == "made-up"
    client.ask(start_replay={"replay_data": saved, "observed_player_id": 1, "options": OPTIONS})
    assert len(own(client.step(280), 2101)) == 11 and patch_name(client.ask(ping={}).game_version) == "made-up"

    sight = StoredSight(file := read_file(saved))
    assert len(of_type(Renumbering(file).apply(sight.observation(1, next(sight.frames()))), "SCV")) == 10

    (cut,) = cut_positions(Replay.of(file), [280])
    (path := tmp_path / "a.carlpos").write_bytes(position_bytes(cut.position))
    (other := Client(runner)).start(path)
    assert len(own(other.step(), 2101)) == 11 and cut.position.setup.patch is find_patch(MADE_UP)
    del file.header["patch"]
    assert Replay.of(file).setup.patch is LADDER_PATCH
