"""Playback from the stored sight, against playback from the commands."""

import asyncio

import pytest
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.client import Client as PythonSc2Client
from sc2.data import Result
from sc2.main import _play_replay

from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.api import playback
from tests.simulator.api.client import LAYERS, OPTIONS, Client, command, of_type

STEPS = (3, 5, 8, 16, 104)
TABLES = {"ability_id": True, "unit_type_id": True, "upgrade_id": True, "effect_id": True}


@pytest.fixture(scope="module")
def replay():
    """A game with a blur, a blip, a placeholder, a scan, power, a snapshot as a target, a death and upgrades."""
    with asyncio.Runner() as runner:
        client = Client(runner)
        home = of_type(client.start(), "CommandCenter")[0].pos
        away = client.ask(game_info={}).start_raw.start_locations[0]
        middle = ((home.x + away.x) / 2, (home.y + away.y) / 2)
        for name, owner in {"OrbitalCommand": 1, "Pylon": 1, "SensorTower": 1, "DarkTemplar": 2, "Observer": 2}.items():
            client.spawn(name, middle, owner)
        client.spawn("Overlord", (middle[0] + 18, middle[1]), owner=2)
        client.spawn("Observer", (away.x, away.y + 9), owner=2)
        client.debug(game_state="upgrade")
        client.debug(game_state="all_resources")
        seen = client.step(STEPS[0])
        scvs, units = of_type(seen, "SCV"), seen.observation.raw_data.units
        unseen = next(unit for unit in units if unit.display_type == raw.Snapshot and unit.radius < 1.2)
        client.debug(kill_unit={"tag": [scvs[0].tag]})
        sites = [(round(home.x) + across, round(home.y) + up) for across in (-9, 9) for up in (-9, 9)]
        client.act(
            *(command("TERRANBUILD_SUPPLYDEPOT", [scv], site) for scv, site in zip(scvs[3:], sites, strict=False)),
            command("SMART", scvs[2:3], unseen),
            command("SCANNERSWEEP_SCAN", of_type(seen, "OrbitalCommand"), (away.x, away.y - 14)),
            api.Action(action_chat={"message": "gg"}),
        )
        for loops in STEPS[1:]:
            client.step(loops)
        return client.ask(save_replay={}).data


@pytest.fixture
def other_rules(monkeypatch):
    return lambda: monkeypatch.setattr(playback, "rules_digest", lambda: "other")


def start(client, replay, player=1, options=OPTIONS, **settings):
    client.ask(start_replay={"replay_data": replay, "observed_player_id": player, "options": options, **settings})


def answers(client, replay, directions=(), **settings):
    start(client, replay, **settings)
    assert bool(client.send(query={}).error) == (playback.rules_digest() == "other")
    told = [client.observe()]
    for loops in STEPS:
        client.ask(obs_action={"actions": directions})
        told += [client.step(loops), client.ask(game_info={}), client.ask(data=TABLES)]
    return told


def test_the_game_has_what_the_options_change(client, replay):
    *_, seen, _, data = answers(client, replay)[:10]
    seen = seen.observation.raw_data
    assert {unit.display_type for unit in seen.units} == {raw.Visible, raw.Snapshot, raw.Hidden, raw.Placeholder}
    assert {unit.is_blip for unit in seen.units if unit.display_type == raw.Hidden} == {True, False}
    assert seen.effects and seen.radar and seen.player.power_sources and seen.player.upgrade_ids
    assert data.units[UNITS["Marine"].id].armor > 0


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"player": 2},
        {"player": 0},
        {"player": 2, "disable_fog": True},
        {"options": {"raw": True}},
        {"options": {"score": True}},
        {"options": OPTIONS | {"feature_layer": LAYERS | {"width": 12}}},
        {"options": {"feature_layer": LAYERS}, "player": 2},
        {"directions": [{"player_perspective": {"player_id": 2}}, {"camera_move": {"world_pos": {"x": 70, "y": 60}}}]},
    ],
    ids=str,
)
def test_the_stored_sight_answers_as_the_commands_do(client, replay, other_rules, settings):
    computed = answers(client, replay, **settings)
    other_rules()
    for stored, wanted in zip(answers(client, replay, **settings), computed, strict=True):
        assert stored == wanted


def test_cropping_moves_the_same_points_and_grids(client, replay, other_rules):
    def rounded(message):
        """A float that is cropped after it was stored differs in its last bits."""
        for field, value in message.ListFields():
            for part in (value if field.is_repeated else [value]) if field.message_type else ():
                rounded(part)
        if isinstance(message, (common.Point, common.Point2D)):
            message.x, message.y = round(message.x, 1), round(message.y, 1)
        return message

    options = OPTIONS | {"raw_crop_to_playable_area": True}
    computed = [rounded(each) for each in answers(client, replay, options=options)]
    other_rules()
    assert [rounded(each) for each in answers(client, replay, options=options)] == computed


def test_under_other_rules_a_step_runs_on_to_a_stored_loop_and_says_so(client, replay, other_rules):
    other_rules()
    start(client, replay)
    assert [client.ask(step={"count": 1}).simulation_loop for _ in range(3)] == [3, 8, 16]
    seen = client.observe()
    assert (seen.observation.game_loop, len(seen.chat), len(seen.observation.raw_data.event.dead_units)) == (16, 1, 1)
    assert not client.observe().chat


def test_under_other_rules_what_needs_them_is_refused_and_playback_goes_on(client, replay, other_rules):
    other_rules()
    start(client, replay)
    for request in ({"query": {}}, {"map_command": {"trigger_cmd": "carl.unmodelled"}}):
        assert "needs the rules" in client.send(**request).error[0]
    scv = of_type(client.step(8), "SCV")[0]
    client.ask(obs_action={"actions": [{"camera_follow_units": {"unit_tags": [scv.tag]}}]})
    assert client.observe().observation.raw_data.player.camera.x == scv.pos.x
    assert client.ask(save_replay={}).data == replay
    assert client.send(step={"count": 999}).status == api.ended


def test_under_other_rules_a_replay_plays_in_real_time(client, replay, other_rules):
    other_rules()
    start(client, replay, realtime=True)
    assert client.ask(observation={"game_loop": 4}).observation.game_loop >= 8


@pytest.mark.parametrize("stored", [False, True])
def test_python_sc2_plays_a_replay_to_its_end(client, replay, other_rules, stored):
    class Watcher(BotAI):
        async def on_step(self, iteration):
            workers[self.state.game_loop] = len(self.workers)

    workers = {}
    if stored:
        other_rules()
    start(client, replay)
    assert client.run(_play_replay(PythonSc2Client(client.socket), Watcher(), player_id=1)) is Result.Undecided
    assert (workers[0], workers[128], 127 in workers) == (12, 11, not stored)
