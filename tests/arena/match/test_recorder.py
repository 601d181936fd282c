import pytest
from s2clientprotocol import raw_pb2 as raw

from carl_sc2.dataset.recording import Recording
from carl_sc2.gamedata.units import Race
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
from carl_sc2.simulator.maps.catalog import find_map, save_map

BUILT_ON_CARL = "from carl_sc2.bot.carl_bot import CarlBot\nclass Mine(CarlBot):\n    pass\n"


def read(path):
    with path.open("rb") as stream:
        recording = Recording(stream, with_opponent=True)
        return recording, list(recording.frames())


def owners(seen):
    return {unit.owner for unit in seen.observation.raw_data.units if unit.alliance != raw.Neutral}


def test_the_simulators_computer_is_recorded_without_the_bot_seeing_it_or_the_game_changing(run_carl, tmp_path):
    game = ("play", "--engine", "sim", "--seed", 3, "--time-limit", 20, "--opponent", "zerg", "--json")
    run_carl(*game, "--save-replay", tmp_path / "recorded", "--record", tmp_path / "game.carlrec")
    run_carl(*game, "--save-replay", tmp_path / "unrecorded", "--cases", tmp_path / "other.db")
    assert (tmp_path / "recorded").read_bytes() == (tmp_path / "unrecorded").read_bytes()
    recording, frames = read(tmp_path / "game.carlrec")
    assert "Marine" in {unit.name for unit in recording.unit_types.units}
    sights = [seen for frame in frames for seen in frame.opponent]
    assert [seen.observation.game_loop for seen in sights] == list(range(0, 449, 8))
    assert all(owners(frame.observation) == {1} for frame in frames)
    assert all(owners(seen) == {2} for seen in sights)
    goals = [goal for frame in frames for goal in frame.goals]
    assert [goal["loop"] for goal in goals] == list(range(0, 448, 24))
    assert all(0 < goal["win_probability"] < 1 and goal["stance"] == "grow" for goal in goals)


def test_two_hosted_bots_are_both_recorded_with_the_goals_of_the_first(run_carl, tmp_path):
    (tmp_path / "mine.py").write_text(BUILT_ON_CARL)
    (tmp_path / "idle.py").write_text(
        "from sc2.bot_ai import BotAI\nclass Idle(BotAI):\n    async def on_step(self, iteration):\n        pass\n"
    )
    bots = ("--bot", f"{tmp_path / 'mine.py'}:Mine:terran", "--opponent", f"{tmp_path / 'idle.py'}:Idle:protoss")
    assert run_carl("play", "--engine", "sim", "--time-limit", 4, *bots, "--record", tmp_path / "game").status == 0
    recording, frames = read(tmp_path / "game")
    sights = [seen for frame in frames for seen in frame.opponent]
    assert len(sights) >= 11
    (ours,) = owners(frames[0].observation)
    assert all(owners(seen) == {3 - ours} for seen in sights)
    assert recording.opponent_info.player_info[2 - ours].race_actual == Race.PROTOSS
    assert [goal["loop"] for frame in frames for goal in frame.goals] == [0, 24, 48, 72]
    explained = [told for frame in frames for told in frame.explanations]
    assert ("minerals", "", "Mining") in {tuple(unit[1:4]) for told in explained for unit in told["units"]}


def test_a_recording_does_not_tell_where_the_map_lay(run_carl, bots_file, tmp_path):
    file = save_map(find_map(DEFAULT_MAP), "Mine", tmp_path / "private")
    options = ("--map", file, "--time-limit", 1, "--opponent", f"{bots_file}:Idle:zerg", "--record", tmp_path / "game")
    assert run_carl("play", *options).status == 0
    recording, _ = read(tmp_path / "game")
    assert recording.opponent_info is not recording.game_info
    assert recording.game_info.local_map_path == recording.opponent_info.local_map_path == "Mine.carlmap"


@pytest.mark.parametrize(("bot", "opponent", "result"), [("Resigns", "Idle", "defeat"), ("Idle", "Raises", "victory")])
def test_the_replay_of_a_game_that_a_bot_leaves_has_its_result(run_carl, bots_file, tmp_path, bot, opponent, result):
    sides = ("--bot", f"{bots_file}:{bot}:zerg", "--opponent", f"{bots_file}:{opponent}:zerg")
    played = run_carl("play", *sides, "--save-replay", replay := tmp_path / "game.SC2Replay", "--json").json
    watched = run_carl("watch", replay, "--out", tmp_path / "game.html", "--json").json
    assert played["result"] == watched["result"] == result
