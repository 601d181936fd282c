import pytest

from carl_sc2.arena.fidelity import readings
from carl_sc2.arena.fidelity.readings import AREA, EXACT, FIGHT, NEVER, REACTION, Reading, quantities_of
from carl_sc2.arena.fidelity.running import patch_for
from carl_sc2.arena.fidelity.sites import ScenarioSites
from carl_sc2.arena.fidelity.tables import table_readings
from carl_sc2.formats.capture import read_capture
from carl_sc2.layers.geometry import box, cell
from carl_sc2.simulator.maps.captured import load_capture
from carl_sc2.simulator.rules.data import response_data


@pytest.mark.parametrize(
    ("game", "simulator", "tolerance", "differs"),
    [
        ([3, 3], [2, 2], REACTION, False),
        ([3, 3], [1, 1], REACTION, True),
        ([100, 101, 99], [125, 126, 124], FIGHT, True),
        ([60, 140, 100], [85, 165, 125], FIGHT, False),
        ([NEVER, NEVER], [40, 40], REACTION, True),
        ([NEVER, 40], [40, 40], REACTION, False),
        (["Marine", "SCV"], ["Marine", "Marine"], EXACT, False),
        (["SCV", "SCV"], ["Marine", "Marine"], EXACT, True),
        ([tuple(range(100))], [tuple(range(1, 101))], AREA, False),
        ([tuple(range(100))], [tuple(range(10, 110))], AREA, True),
        ([5], [], EXACT, True),
    ],
)
def test_a_gap_is_a_difference_only_beyond_the_tolerance_and_chance(game, simulator, tolerance, differs):
    assert readings.Quantity("it", game, simulator, tolerance).differs == differs


def test_repeats_are_gathered_by_name():
    (quantity,) = quantities_of([Reading("it", 1), Reading("it", 2)], [Reading("it", 3)])
    assert (quantity.game, quantity.simulator) == ([1, 2], [3])


@pytest.mark.parametrize(
    ("version", "patch"),
    [("4.10.0.75689", "5.0.14"), ("5.0.9.87702", "5.0.14"), ("5.0.16.97364", "5.0.16"), ("", "5.0.14")],
)
def test_the_patch_follows_from_the_games_version(version, patch):
    assert patch_for(version).name == patch


def test_the_real_games_tables_agree_on_a_ladder_map_and_differ_on_one_of_an_older_balance(shared):
    def differences(name):
        real = read_capture(shared / f"maps/{name}.xz").data
        quantities = quantities_of(table_readings(real), table_readings(response_data()))
        return {each.name: (each.game, each.simulator) for each in quantities if each.differs}

    assert differences("PylonAIE") == {}
    assert differences("AcropolisLE")["Stalker: build_time"] == ([672], [608])


@pytest.mark.parametrize("name", ["2000AtmospheresAIE", "BackwaterLE", "GoldenauraAIE"])
def test_real_maps_have_open_ground_and_a_cliff(shared, name):
    game_map = load_capture(shared / f"maps/{name}.xz")
    sites = ScenarioSites(game_map)
    below, above = map(cell, sites.cliff)
    assert game_map.buildable[box(sites.field, 9)].all()
    assert game_map.walkable[below] and game_map.walkable[above] and game_map.height[above] > game_map.height[below]
