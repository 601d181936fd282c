"""pysc2's environment and replay calls, through an installed folder."""

import numpy as np
import pytest
from pysc2_evolved import run_configs
from pysc2_evolved.env import sc2_env
from pysc2_evolved.lib import actions, features, units
from pysc2_evolved.lib.get_replay_version import get_replay_version
from pysc2_evolved.maps.lib import Map
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.simulator.api.answers import OFFERS
from carl_sc2.simulator.api.install import install
from carl_sc2.simulator.api.map_store import MapStore
from tests.simulator.api.client import LAYERS, MAP

PLAYERS = [sc2_env.Agent(sc2_env.Race.terran), sc2_env.Bot(sc2_env.Race.zerg, sc2_env.Difficulty.very_easy)]


class Ours(Map):
    filename = MAP
    players = 2


@pytest.fixture
def installed(tmp_path, monkeypatch):
    install(tmp_path / "game", {MAP: MapStore(None).find(MAP)})
    monkeypatch.setenv("SC2PATH", str(tmp_path / "game"))


def test_the_raw_interface_plays_and_its_replay_has_feature_layers_for_either_player(installed, tmp_path):
    interface = features.AgentInterfaceFormat(action_space=actions.ActionSpace.RAW, use_raw_units=True)
    with sc2_env.SC2Env(map_name=Ours(), players=PLAYERS, agent_interface_format=interface, step_mul=100) as env:
        (step,) = env.reset()
        base = next(unit for unit in step.observation.raw_units if unit.unit_type == units.Terran.CommandCenter)
        env.step([actions.RAW_FUNCTIONS.Train_SCV_quick("now", [base.tag])])
        (step,) = env.step([actions.RAW_FUNCTIONS.no_op()], step_mul=300)
        assert step.observation.player.food_workers == 13
        with open(env.save_replay(str(tmp_path)), "rb") as file:  # noqa: PTH123
            data = file.read()
        assert env.reset()[0].observation.game_loop == 0

    with run_configs.get(version=get_replay_version(data)).start(want_rgb=False) as controller:
        assert controller.replay_info(data).game_duration_loops == 400
        for player, townhall in ((1, units.Terran.CommandCenter), (2, units.Zerg.Hatchery)):
            options = {"raw": True, "score": True, "feature_layer": LAYERS}
            controller.start_replay(
                api.RequestStartReplay(replay_data=data, observed_player_id=player, options=options)
            )
            translate = features.features_from_game_info(controller.game_info())
            controller.step(200)
            seen = translate.transform_obs(controller.observe())
            assert seen.feature_screen.unit_type[32, 32] == townhall
            assert seen.feature_screen.creep.any() == (player == 2)
            assert set(np.array(seen.feature_minimap.visibility_map).flat) >= {0, 2}
            assert player == 2 or actions.FUNCTIONS.Train_SCV_quick.id in seen.last_actions


def test_an_agent_plays_by_clicking_on_feature_layers(installed):
    interface = features.AgentInterfaceFormat(feature_dimensions=features.Dimensions(screen=64, minimap=64))
    do = actions.FUNCTIONS
    with sc2_env.SC2Env(map_name=Ours(), players=PLAYERS, agent_interface_format=interface, step_mul=8) as env:
        env.reset()

        def after(action):
            return env.step([action])[0].observation

        seen = after(do.select_point("select", (32, 32)))
        assert seen.single_select[0].unit_type == units.Terran.CommandCenter
        assert do.Train_SCV_quick.id in seen.available_actions
        assert after(do.Train_SCV_quick("now")).build_queue[0].unit_type == units.Terran.SCV
        after(do.select_control_group("set", 3))
        seen = after(do.select_rect("select", (0, 0), (63, 63)))
        assert len(seen.multi_select) == 12
        assert seen.feature_screen.selected.any()
        assert after(do.Stop_quick("now")).player.idle_worker_count == 12
        assert after(do.select_idle_worker("select")).single_select[0].unit_type == units.Terran.SCV
        assert after(do.Move_minimap("now", (32, 32))).player.idle_worker_count == 11
        assert after(do.move_camera((32, 32))).feature_minimap.camera[32, 32]
        assert after(do.select_control_group("recall", 3)).single_select[0].unit_type == units.Terran.CommandCenter


def test_pysc2_has_a_function_for_each_ability_as_it_is_offered():
    """It raises where an offer's need of a point fits none of its functions."""
    misfits = [
        ability.name
        for ability in ABILITIES.values()
        if ability.units
        and (functions := actions.ABILITY_IDS.get(ability.id))
        and not {function.function_type for function in functions}
        & actions.POINT_REQUIRED_FUNCS[OFFERS[ability.id].requires_point]
    ]
    assert misfits == []
