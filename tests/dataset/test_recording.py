import io
import random
import struct
from pathlib import Path

import numpy as np
import pytest
from s2clientprotocol import sc2api_pb2 as api

from benchmarks.live_against_replay import ladder_game, messages
from carl_sc2.dataset.build import ParseRoute, Settings, build, parse_batch
from carl_sc2.dataset.reader import Dataset
from carl_sc2.dataset.recorded import parse_recording
from carl_sc2.dataset.recording import MAGIC, EntryKind, Recording, RecordingWriter, zstd
from carl_sc2.dataset.skips import Reason, UnusableError
from carl_sc2.dataset.sources import Source

RELEASED = Path(__file__).parents[1] / "released/recording/game.carlrec"


@pytest.fixture(scope="module")
def game():
    """The info and the observations of a short game, spread out to pass the filter's length."""
    recording = Recording(io.BytesIO(RELEASED.read_bytes()))
    observations = [frame.observation for frame in recording.frames()][:100:2]
    for number, each in enumerate(observations):
        each.observation.game_loop = 240 * number
    return recording.game_info, observations


@pytest.fixture
def real_recorded(shared, tmp_path):
    folder = shared / "observations/ladder-game"
    info = api.ResponseGameInfo.FromString(next(messages(folder / "game_info.pb.gz")))
    observations = [api.ResponseObservation.FromString(data) for data in messages(folder / "observations.pb.gz")]
    return record(info, observations, tmp_path / "recordings")


def response(observation):
    return api.Response(observation=observation).SerializeToString()


@pytest.fixture(scope="module")
def recorded(game, tmp_path_factory):
    return record(*game, tmp_path_factory.mktemp("recordings"))


def record(info, observations, folder):
    path = folder / "new folder" / "game.bin"
    with RecordingWriter(path, {"engine": "sc2", "base_build": 75689}, info) as writer:
        for observation in observations:
            writer.write(EntryKind.OBSERVATION, response(observation))
            writer.write(EntryKind.OPPONENT_OBSERVATION, response({"observation": {"game_loop": 7}}))
            writer.write(EntryKind.GOAL, {"stance": "grow"})
            writer.write(EntryKind.DECISION, {"tactic": "Attack"})
        writer.write(EntryKind.RESULT, {"result": "defeat"})
    return path


def reason(data):
    with pytest.raises(UnusableError) as refusal:
        parse_recording(data, "name")
    return refusal.value.reason


def test_a_recording_reads_back(recorded, game):
    recording = Recording(io.BytesIO(recorded.read_bytes()))
    frames = list(recording.frames())
    assert [frame.observation for frame in frames] == game[1]
    assert all((frame.goals, frame.decisions) == ([{"stance": "grow"}], [{"tactic": "Attack"}]) for frame in frames)
    assert (recording.about["engine"], recording.game_info) == ("sc2", game[0])
    assert recording.outcome == {"result": "defeat"}


def test_the_opponents_sight_is_read_only_when_it_is_asked_for(recorded):
    for asked, loops in {False: [], True: [7]}.items():
        frame = next(Recording(io.BytesIO(recorded.read_bytes()), with_opponent=asked).frames())
        assert [seen.observation.game_loop for seen in frame.opponent] == loops


def test_all_that_was_written_can_be_read_while_the_file_is_still_open(game, tmp_path):
    with RecordingWriter(tmp_path / "game.carlrec", {"engine": "sim"}, game[0]) as writer:
        for observation in game[1][:7]:
            writer.write(EntryKind.OBSERVATION, response(observation))
        recording = Recording(io.BytesIO((tmp_path / "game.carlrec").read_bytes()))
    assert (len(list(recording.frames())), recording.outcome) == (7, None)


def test_a_cut_recording_gives_its_first_frames_but_no_game(recorded):
    data = recorded.read_bytes()
    assert 10 < len(list(Recording(io.BytesIO(data[: len(data) // 2])).frames())) < 40
    assert {reason(data[:end]) for end in (5, len(MAGIC) + 1, 30, len(data) // 2)} == {Reason.CUT_OFF}


def test_newer_foreign_oversized_and_damaged_recordings_are_named(recorded):
    data, dice = recorded.read_bytes(), random.Random(1)
    assert reason(data.replace(MAGIC + b"1", MAGIC + b"2", 1)) is Reason.NEWER_FORMAT
    assert reason(b"GIF89a\n") is Reason.FOREIGN
    assert reason(MAGIC + b"1\n" + zstd.compress(struct.pack("<BI", 1, 2**31))) is Reason.TOO_LARGE
    for at in dice.sample(range(40, len(data) - 40), 12):
        assert reason(data[:at] + dice.randbytes(9) + data[at + 9 :]) in (Reason.DAMAGED, Reason.TOO_LARGE)


def test_damage_that_looks_like_a_cut_is_not_taken_for_one():
    data = RELEASED.read_bytes()
    whole = Recording(io.BytesIO(data), with_opponent=True)
    frames = list(whole.frames())
    assert (len(frames), sum(len(frame.opponent) for frame in frames), whole.outcome["result"]) == (114, 57, "tie")
    for at in range(len(data) - 3000, len(data) - 20, 40):
        with pytest.raises(UnusableError) as refusal:
            list(Recording(io.BytesIO(data[:at] + data[at + 9 :])).frames())
        assert refusal.value.reason in (Reason.DAMAGED, Reason.TOO_LARGE)


@pytest.mark.parametrize("end", [b"\2\0", struct.pack("<BI", EntryKind.OBSERVATION, 9)])
def test_a_whole_stream_that_ends_inside_an_entry_is_damaged(end):
    line, _, stream = RELEASED.read_bytes().partition(b"\n")
    with pytest.raises(UnusableError, match="damaged"):
        list(Recording(io.BytesIO(line + b"\n" + zstd.compress(zstd.decompress(stream) + end))).frames())


def test_a_recording_of_any_name_in_a_folder_goes_into_a_dataset(recorded, tmp_path):
    assert build([recorded.parents[1]], tmp_path / "out", Settings(), workers=1).kept == 1
    (game,) = Dataset(tmp_path / "out").games()
    assert (game.source, game.engine, [view.won for view in game.views]) == ("game.bin", "sc2", [False])


def test_a_real_games_recording_gives_the_record_that_its_bot_had(real_recorded, tmp_path, shared):
    assert build([real_recorded.parents[1]], tmp_path / "out", Settings(), workers=1).kept == 1
    (game,) = Dataset(tmp_path / "out").games()
    (view,) = game.views
    assert (game.engine, game.matchup, game.base_build, view.player, view.won) == ("sc2", "TvT", 75689, 2, False)
    assert np.array_equal(view.record.events, ladder_game(shared / "observations/ladder-game")[0].events)


@pytest.mark.parametrize("step", [1, -1])
def test_a_real_games_recording_and_its_replay_count_once(real_recorded, shared, folder, tmp_path, step):
    first, second = [real_recorded, shared / "observations/ladder-game/game.SC2Replay"][::step]
    for out, builds in {"together": [[first, folder, second]], "apart": [[first], [folder], [second]]}.items():
        for paths in builds:
            report = build(paths, tmp_path / out, Settings(), workers=1)
        assert (report.games, report.skipped) == (5, {"duplicate": 1})
        assert Dataset(tmp_path / out).index()[0]["source"] == first.name
        assert build([first, second], tmp_path / out, Settings(), workers=1).new_files == 0


def test_the_game_route_takes_no_recording_whose_planes_would_mean_other_things(recorded):
    table, (entry,) = parse_batch(Settings(ParseRoute.GAME), [(Source.of(recorded), recorded.read_bytes())])
    assert (len(table), entry["reason"]) == (0, Reason.NO_LAYERS)
