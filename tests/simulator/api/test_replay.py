import asyncio
import dataclasses
import struct
from pathlib import Path

import pytest
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.formats.replay.file import MARK, VERSION, read_file
from carl_sc2.formats.replay.sight import StoredSight
from carl_sc2.simulator.api import identity, match, saving, session
from carl_sc2.simulator.api.replay import shareable
from carl_sc2.simulator.maps.builtin import empty_128
from carl_sc2.simulator.maps.mapfile import write_map
from tests.simulator.api.client import MAP, OPTIONS, command, of_type, send

RELEASED = Path(__file__).parents[2] / "released/replay/game.SC2Replay"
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
    assert len(data) < 400_000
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
    assert client.observe().observation.game_loop == 37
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


def newer(data):
    return data.replace(MARK + struct.pack("<I", VERSION), MARK + struct.pack("<I", VERSION + 1))


def test_what_is_no_whole_replay_is_refused_with_the_cause(client, played):
    data = played[1]
    for bad, words in (
        (data[:-20], "damaged"),
        (data[:2000], "damaged"),
        (data[:-9000] + bytes(20) + data[-8980:], "damaged"),
        (newer(data), "upgrade CARL"),
        (b"MPQ\x1b\0\2\0\0\0\4\0\0StarCraft II replay", "needs the game itself"),
    ):
        refusal = watch(client, bad).start_replay
        assert refusal.error == api.ResponseStartReplay.InvalidReplayData
        assert words in refusal.error_details


def test_a_replay_of_version_1_keeps_its_info_and_names_what_plays_it(client):
    info = client.ask(replay_info={"replay_path": str(RELEASED)})
    assert (info.map_name, info.game_duration_loops, info.base_build) == ("AmberRidge", 448, 93272)
    players = [(each.player_info.player_name, each.player_info.race_actual) for each in info.player_info]
    assert players == [("CARL", common.Terran), ("", common.Zerg)]
    refusal = watch(client, RELEASED.read_bytes())
    assert (refusal.status, refusal.start_replay.error) == (api.launched, api.ResponseStartReplay.InvalidReplayData)
    assert "49847a7" in refusal.start_replay.error_details


def test_commands_that_make_another_game_give_way_to_what_was_seen(client, played):
    seen, data = played
    watch(client, dataclasses.replace(read_file(data), commands=b"").to_bytes())
    assert client.step(STEP_LOOPS).observation.score == seen[1].observation.score
    assert client.send(query={}).error


def test_a_game_that_its_commands_do_not_make_again_is_not_saved_as_another(client):
    client.start()
    client.step(4)
    next(iter(client.socket.server.match.simulation.game.players[1].units.values())).health = 7
    assert "another way" in client.send(save_replay={}).error[0]


def test_a_game_that_a_debug_command_ends_has_that_end_in_its_replay(client):
    base = of_type(client.start(), "CommandCenter")[0]
    client.step(20)
    client.debug(kill_unit={"tag": [base.tag]})
    last = client.step()
    assert (last.observation.game_loop, len(last.player_result)) == (20, 2)
    watch(client, client.ask(save_replay={}).data)
    again = client.step(20)
    assert (again.observation.raw_data, again.player_result) == (last.observation.raw_data, last.player_result)


def test_saving_leaves_the_game_as_it_was(client):
    def play(saves):
        client.act(command("COMMANDCENTERTRAIN_SCV", of_type(client.start(), "CommandCenter")))
        client.ask(step={"count": 300})
        if saves:
            assert client.ask(save_replay={}).data
        return client.observe(), client.step(300)

    assert play(saves=True) == play(saves=False)


def test_a_replay_too_large_for_python_sc2_is_thinned_and_loses_no_news(client, monkeypatch):
    client.start()
    for _ in range(200):
        client.act(api.Action(action_chat={"message": "hi"}))
        client.step(5)
    full = client.send(map_command={"trigger_cmd": identity.FULL_REPLAY}).save_replay.data
    monkeypatch.setattr(session, "CLIENT_BYTES", len(full) * 3 // 4)
    thin = client.ask(save_replay={}).data
    assert len(thin) <= session.CLIENT_BYTES
    loops = []
    for data in (full, thin):
        sight = StoredSight(read_file(data))
        seen = [sight.observation(2, frame) for frame in sight.frames()]
        assert sum(len(each.chat) for each in seen) == 200
        loops.append([each.observation.game_loop for each in seen])
    assert loops[0] == sorted({*range(0, 1001, 5), *range(0, 1001, 8)})
    assert loops[1] == [*range(0, 1000, loops[1][1]), 1000]


def test_a_client_that_leaves_waits_until_the_other_has_its_replay(pair, monkeypatch):
    """python-sc2 kills both processes once the first is done."""
    pair.start(MAP)
    pair.step(400)
    pair.first.socket.server.match.has_relayed_client = True
    monkeypatch.setattr(match, "LINGER_SECONDS", 0.001)

    async def end():
        saved = asyncio.create_task(send(pair.second.socket, save_replay={}))
        await asyncio.sleep(0)
        await send(pair.first.socket, leave_game={})
        return saved.done()

    assert pair.first.run(end())


def test_asking_twice_saves_once(client, monkeypatch):
    client.start()
    first = client.ask(save_replay={}).data
    monkeypatch.setattr(saving, "save", lambda *_: b"again")
    assert client.ask(save_replay={}).data == first
    client.step()
    assert client.ask(save_replay={}).data == b"again"


def test_a_replay_does_not_give_away_the_folder_of_its_map(client, tmp_path):
    write_map(empty_128(), path := tmp_path / "private" / "Flat.carlmap")
    client.start(path)
    file = read_file(client.ask(save_replay={}).data)
    assert file.info().local_map_path == "Flat.carlmap"
    assert b"private" not in b"".join((file.front, str(file.header).encode(), *StoredSight(file).static_data))


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("Melee/Simple64.SC2Map", "Melee/Simple64.SC2Map"),
        ("C:\\Users\\ann\\Simple64.SC2Map", "Simple64.SC2Map"),
        ("/home/ann/Simple64.SC2Map", "Simple64.SC2Map"),
        ("../ann/Simple64.SC2Map", "Simple64.SC2Map"),
        ("ann/AcropolisLE.xz", "AcropolisLE.xz"),
    ],
)
def test_of_a_maps_path_only_what_a_client_looks_up_is_kept(path, kept):
    assert shareable(path) == kept
