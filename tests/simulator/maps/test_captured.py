import lzma
import pickle

import numpy as np
import pytest
from s2clientprotocol import raw_pb2, sc2api_pb2
from scipy import ndimage

from benchmarks.live_against_replay import messages
from carl_sc2.common.errors import InputError
from carl_sc2.formats.capture import read_capture
from carl_sc2.gamedata.units import UNITS_BY_ID
from carl_sc2.simulator.maps.captured import load_capture, map_from_api
from carl_sc2.simulator.maps.expansions import find_expansions
from carl_sc2.simulator.maps.walking import open_ground


def test_every_real_map_has_joined_starts_with_equal_resources(shared):
    paths = sorted((shared / "maps").glob("*.xz"))
    assert len(paths) == 98
    for path in paths:
        game_map = load_capture(path)
        regions, _ = ndimage.label(open_ground(game_map))
        assert len({regions[int(y), int(x)] for x, y in game_map.starts} - {0}) == 1, path.name
        bases = find_expansions(game_map)
        homes = {sum(each.contents for each in base.resources) for base in bases[: len(game_map.starts)]}
        assert len(homes) == 1, path.name
        assert homes.pop() >= 14_100, path.name
        assert len(bases) >= 10, path.name


def test_rocks_on_a_ramp_block_it_only_while_they_stand(shared):
    game_map = load_capture(shared / "maps" / "PylonAIE.xz")
    rocks = next(each for each in game_map.neutrals if "Destructible" in UNITS_BY_ID[each.type_id].name and each.blocks)
    around = np.s_[int(rocks.y) - 6 : int(rocks.y) + 6, int(rocks.x) - 6 : int(rocks.x) + 6]
    assert not open_ground(game_map)[int(rocks.y), int(rocks.x)]
    assert game_map.walkable[int(rocks.y), int(rocks.x)]
    assert game_map.walkable[around].sum() - open_ground(game_map)[around].sum() >= 24


def test_the_ground_under_the_town_hall_is_walkable(shared):
    game_map = load_capture(shared / "maps" / "PylonAIE.xz")
    assert game_map.starts == ((72.5, 171.5), (175.5, 76.5))
    assert game_map.walkable[169:174, 70:75].all()


def test_a_game_without_a_town_hall_is_refused(capture_file):
    capture = read_capture(capture_file)
    with pytest.raises(InputError, match="no town hall"):
        map_from_api(capture.game_info, sc2api_pb2.ResponseObservation())


def test_a_grid_that_is_cut_short_is_refused(capture_file):
    capture = read_capture(capture_file)
    capture.game_info.start_raw.pathing_grid.data = b"\0" * 10
    with pytest.raises(InputError, match="cannot be played"):
        map_from_api(capture.game_info, capture.observation)


def test_a_capture_cannot_run_code(tmp_path):
    marker = tmp_path / "made"

    class MakesAFile:
        def __reduce__(self):
            return open, (str(marker), "w")

    path = tmp_path / "map.xz"
    path.write_bytes(lzma.compress(pickle.dumps([MakesAFile()] * 3)))
    with pytest.raises(InputError, match="not a protocol message"):
        load_capture(path)
    assert not marker.exists()


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "damaged"),
        (b"plain text", "not an xz file"),
        (lzma.compress(pickle.dumps(list(range(100))))[:-20], "damaged"),
        (lzma.compress(b"plain text"), "not a capture"),
        (lzma.compress(pickle.dumps([1, 2, 3])), "does not hold"),
        (lzma.compress(b"]r\xff\xff\xff\x7f."), "more than three messages"),
        (lzma.compress(bytes(17 * 2**20), preset=0), "more than 16 MB"),
    ],
    ids=["empty", "text", "cut", "packed text", "other pickle", "huge memo", "huge"],
)
def test_an_unreadable_capture_names_the_cause(tmp_path, contents, cause):
    path = tmp_path / "map.xz"
    path.write_bytes(contents)
    with pytest.raises(InputError, match=cause):
        load_capture(path)


def test_a_real_games_map_keeps_every_neutral_unit(shared):
    folder = shared / "observations/ladder-game"
    info = sc2api_pb2.ResponseGameInfo.FromString(next(messages(folder / "game_info.pb.gz")))
    first = sc2api_pb2.ResponseObservation.FromString(next(messages(folder / "observations.pb.gz")))
    shown = [unit.unit_type for unit in first.observation.raw_data.units if unit.alliance == raw_pb2.Neutral]
    assert sorted(each.type_id for each in map_from_api(info, first).neutrals) == sorted(shown)
