"""Feature layers, drawn from a real observation's raw data, against the layers that the game drew with it."""

import gzip

import numpy as np
import pytest
from google.protobuf import text_format
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.formats.capture import read_capture, read_grid
from carl_sc2.simulator.api.layers import Layers
from carl_sc2.simulator.maps.captured import load_capture
from carl_sc2.simulator.maps.gamemap import GameMap


def cells(image):
    if image.bits_per_pixel == 32:
        return np.frombuffer(image.data, np.int32).reshape(image.size.y, image.size.x)
    return read_grid(image)


def draw(game_map, real, setup):
    drawn, blank = api.Observation(), np.zeros_like(game_map.walkable)
    Layers(game_map, setup, (0, 0)).draw(drawn, real.raw_data, game_map.height, blank, blank)
    return drawn.feature_layer_data


@pytest.fixture(scope="module")
def both(shared):
    text = gzip.decompress((shared / "observations/feature-layers.pbtxt.gz").read_bytes())
    real = text_format.Parse(text, api.ResponseObservation()).observation
    ground = np.ones((184, 184), np.bool_)
    game_map = GameMap("Flat", np.full(ground.shape, 200, np.uint8), ground, ground, (0, 0, 184, 184), (), ())
    size = {"x": 128, "y": 128}
    setup = api.SpatialCameraSetup(width=24, resolution=size, minimap_resolution=size)
    return draw(game_map, real, setup), real.feature_layer_data


def overlap(ours, real):
    ours, real = cells(ours), cells(real)
    return ((ours == real) & (real > 0)).sum() / ((ours > 0) | (real > 0)).sum()


@pytest.mark.parametrize("name", ["unit_type", "player_id", "player_relative", "unit_density"])
def test_units_cover_the_same_pixels_of_the_screen(both, name):
    assert overlap(*(getattr(layers.renders, name) for layers in both)) > 0.95


@pytest.mark.parametrize(("name", "least"), [("camera", 0.85), ("player_relative", 0.5)])
def test_the_minimap_shows_the_camera_and_the_units_in_the_same_places(both, name, least):
    assert overlap(*(getattr(layers.minimap_renders, name) for layers in both)) > least


def test_every_layer_of_the_game_is_there_at_its_depth(shared):
    path = shared / "observations/many-units-PylonAIE_v4.xz"
    capture = read_capture(path)
    real = capture.observation.observation
    ours = draw(load_capture(shared / "maps/PylonAIE.xz"), real, capture.game_info.options.feature_layer)
    for part in ("renders", "minimap_renders"):
        depths = [
            {field.name: image.bits_per_pixel for field, image in getattr(layers, part).ListFields()}
            for layers in (ours, real.feature_layer_data)
        ]
        assert depths[0] == depths[1]
