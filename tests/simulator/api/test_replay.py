import dataclasses
import struct

import pytest
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from simulator.api import replay
from simulator.api.simulation import CHECKSUM_LOOPS
from tests.simulator.api.client import OPTIONS, command, of_type

STEPS, STEP_LOOPS = 8, 200


@pytest.fixture
def played(client):
    """A game with commands, a cheat and chat: its observations and its replay."""
    seen = [client.start(other=api.PlayerSetup(type=api.Computer, race=common.Random, difficulty=api.Hard))]
    enemy = client.ask(game_info={}).start_raw.start_locations[0]
    client.spawn("Reaper", (enemy.x, enemy.y), count=3)
    for _ in range(STEPS):
        client.act(
            command("COMMANDCENTERTRAIN_SCV", of_type(seen[-1], "CommandCenter")),
            api.Action(action_chat={"message": "gl hf"}),
        )
        seen.append(client.step(STEP_LOOPS))
    data = client.ask(save_replay={}).data
    client.ask(leave_game={})
    return seen, data


def watch(client, data, player=1, **settings):
    return client.send(start_replay={"replay_data": data, "observed_player_id": player, "options": OPTIONS, **settings})


def test_a_replay_shows_exactly_what_the_player_saw(client, played):
    seen, data = played
    assert len(data) < 20_000
    assert watch(client, data).status == api.in_replay
    again = [client.observe(), *(client.step(STEP_LOOPS) for _ in range(STEPS))]
    assert [each.result for each in again[-1].player_result] == [api.Undecided] * 2
    again[-1].ClearField("player_result")
    assert again == seen


def test_the_size_of_the_steps_does_not_change_a_replay(client, played):
    seen, data = played
    watch(client, data)
    assert client.send(action={}).error
    client.ask(step={"count": 37})
    assert client.step(10_000).observation.score == seen[-1].observation.score


def test_the_computer_can_be_observed_with_its_commands(client, played):
    watch(client, played[1], player=2)
    observation = client.step(500)
    assert observation.observation.player_common.player_id == 2
    own = {unit.owner for unit in observation.observation.raw_data.units if unit.alliance == raw.Self}
    assert own == {2}
    assert observation.actions


def test_an_observer_changes_sides_and_moves_the_camera(client, played):
    watch(client, played[1], player=2)
    moves = [{"player_perspective": {"player_id": 1}}, {"camera_move": {"world_pos": {"x": 70, "y": 60}}}]
    client.ask(obs_action={"actions": moves})
    seen = client.observe().observation
    assert (seen.player_common.player_id, seen.raw_data.player.camera.x) == (1, 70)


def test_without_fog_the_unseen_enemy_is_listed_in_full(client, played):
    watch(client, played[1], player=2, disable_fog=True)
    (base,) = of_type(client.observe(), "CommandCenter", raw.Enemy)
    assert (base.display_type, base.health) == (raw.Snapshot, 1500)
    assert {unit.display_type for unit in of_type(client.observe(), "SCV", raw.Enemy)} == {raw.Hidden}


def test_replay_info_gives_the_players_the_length_and_the_result(client, tmp_path):
    client.start(race=common.Protoss)
    client.step(50)
    client.debug(end_game={"end_result": "DeclareVictory"})
    client.step()
    (tmp_path / "game.SC2Replay").write_bytes(client.ask(save_replay={}).data)
    info = client.ask(replay_info={"replay_path": str(tmp_path / "game.SC2Replay")})
    assert info.game_duration_loops == 50
    players = [(each.player_info.race_actual, each.player_result.result) for each in info.player_info]
    assert players == [(common.Protoss, api.Victory), (common.Zerg, api.Defeat)]


def test_what_is_no_whole_replay_of_these_rules_is_refused_with_the_cause(client, played, shared):
    data = played[1]
    marked = replay.MARK + struct.pack("<I", replay.VERSION)
    for bad, words in (
        (data[:-20], "damaged"),
        (data[:-20] + bytes(20), "damaged"),
        (data.replace(marked, replay.MARK + struct.pack("<I", replay.VERSION + 1)), "upgrade CARL"),
        (dataclasses.replace(replay.read_replay(data), rules="0123").to_bytes(), "other rules"),
        ((shared / "observations/ladder-game/game.SC2Replay").read_bytes(), "needs the game itself"),
    ):
        refusal = watch(client, bad).start_replay
        assert refusal.error == api.ResponseStartReplay.InvalidReplayData
        assert words in refusal.error_details


def test_a_playback_that_goes_another_way_stops_with_an_error(client, played):
    watch(client, dataclasses.replace(replay.read_replay(played[1]), log=b"").to_bytes())
    assert "another way" in client.send(step={"count": CHECKSUM_LOOPS + 1}).error[0]
    assert client.observe().observation.game_loop == CHECKSUM_LOOPS
