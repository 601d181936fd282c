import pytest

from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.simulator.api.install import gather_maps, install
from carl_sc2.simulator.api.map_store import MapStore
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
from carl_sc2.simulator.maps.catalog import find_map, save_map
from carl_sc2.simulator.maps.ladder_names import matching_name


@pytest.mark.parametrize(
    ("typed", "names", "meant"),
    [
        ("PylonAIE_v4", ["PylonAIE"], "PylonAIE"),
        ("pylon aie V4", ["PylonAIE", "PylonAIE_v4"], "PylonAIE_v4"),
        ("pylonaiev4", ["PylonAIE"], "PylonAIE"),
        ("Pylon AIE", ["PylonAIE_v10", "PylonAIE_v4"], "PylonAIE_v10"),
        ("PylonAIE_v4", ["PylonAIE_v3"], None),
        ("Kiev4", ["Kie"], None),
    ],
)
def test_a_version_means_the_map_but_never_another_version(typed, names, meant):
    assert matching_name(typed, names) == meant


def test_the_ladders_name_works_in_either_engine(carl_home, tmp_path, monkeypatch):
    game_map, maps = find_map(DEFAULT_MAP), carl_home / "maps"
    for name in ("PylonAIE", "NewAIE"):
        save_map(game_map, name, maps)
    assert find_map("PylonAIE_v4.SC2Map", maps).starts == game_map.starts
    chosen = gather_maps(["NewAIE_v2"], maps)
    assert {"PylonAIE_v4", "PylonAIE", "NewAIE_v2"} <= chosen.keys()
    install(tmp_path / "game", {"PylonAIE": game_map})
    assert MapStore(tmp_path / "game" / "Maps").find("PylonAIE_v4.SC2Map").starts == game_map.starts
    monkeypatch.setenv("SC2PATH", str(tmp_path / "game"))
    assert choose_engine("sc2", "PylonAIE_v4", 0).map_name == "PylonAIE"
