import gzip

import numpy as np
from google.protobuf import text_format
from s2clientprotocol import sc2api_pb2

from carl_sc2.dataset import layers
from carl_sc2.dataset.planes import PLANES, planes, shrink_terrain
from carl_sc2.dataset.playback import pack_layers
from carl_sc2.dataset.record import Kind
from tests.dataset.test_features import record_of


def marked(drawn, name):
    """For each row, the (y, x) pixels that are not zero."""
    return [[tuple(pixel) for pixel in np.argwhere(row).tolist()] for row in drawn[:, PLANES.index(name)]]


def test_structures_stand_until_lost_and_deaths_fade():
    record = record_of(
        (10, Kind.PLACED, "Pylon", 42, 82),
        (400, Kind.UNPLACED, "Pylon", 42, 82),
        (400, Kind.APPEARED, "Pylon", 42, 82),
        (900, Kind.LOST, "Pylon", 42, 82),
    )
    drawn, pixel = planes(record, [9, 10, 400, 900, 1380]), [(20, 10)]
    assert marked(drawn, "own_structures") == marked(drawn, "own_structure_type") == [[], pixel, pixel, [], []]
    assert [len(row) for row in marked(drawn, "power")] == [0, 0, 9, 0, 0]
    assert marked(drawn, "own_deaths") == [[], [], [], pixel, []]
    assert marked(drawn, "own_deaths_ever") == [[], [], [], pixel, pixel]


def test_real_games_fill_every_plane_within_the_unit_range(real_games):
    terrain = shrink_terrain(np.full((100, 120), 255, np.uint8), np.ones((100, 120), bool))
    drawn = np.concatenate([planes(view.record, range(0, 19_000, 960), terrain) for view in real_games[1].views])
    assert drawn.shape[1:] == (13, 64, 64)
    assert 0 <= drawn.min() < drawn.max(axis=(0, 2, 3)).min() <= drawn.max() <= 1
    assert drawn[0, 0].sum() == 25 * 30


def test_a_batch_is_drawn_as_it_would_be_among_all_rows(games):
    record, loops = games[2].views[0].record, np.arange(0, 12_000, 400)
    assert np.allclose(planes(record, loops[20:25]), planes(record, loops)[20:25])


def test_the_papers_planes_come_from_a_real_observations_layers(shared):
    text = gzip.decompress((shared / "observations/feature-layers.pbtxt.gz").read_bytes()).decode()
    observation = text_format.Parse(text, sc2api_pb2.ResponseObservation()).observation
    drawn = dict(zip(layers.PLANES, layers.unpack_frames([pack_layers(observation)])[0], strict=True))
    on_screen = {unit.unit_type for unit in observation.raw_data.units if unit.is_on_screen}
    shown = set((drawn["screen_unit_type"] * layers.UNIT_TYPE_IDS).ravel().tolist()) - {0}
    assert shown and shown <= on_screen
    assert np.array_equal(drawn["screen_player_relative"] > 0, drawn["screen_unit_type"] > 0)
    assert drawn["minimap_height_map"].std() > 0.1
    assert [plane.shape for plane in drawn.values()] == [(64, 64)] * 13
