import pytest
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.arena.match.statistics import GameStatistics, StatisticsMeter

MINUTE = 1344


def seen(minutes, used=10, cap=15, killed=0, lost=0, collected=0):
    score = {
        "killed_minerals": {"army": killed, "economy": killed},
        "killed_vespene": {"technology": killed},
        "lost_minerals": {"army": lost},
        "lost_vespene": {"army": lost},
        "collected_minerals": collected,
        "collected_vespene": collected,
    }
    common = {"player_id": 1, "food_used": used, "food_cap": cap}
    return api.Observation(game_loop=minutes * MINUTE, player_common=common, score={"score_details": score})


def measured(*observations, start_minutes=0):
    meter = StatisticsMeter(start_minutes * MINUTE)
    for observation in observations:
        meter.observe(observation)
    return meter.statistics()


def test_values_add_up_minerals_and_gas_and_a_last_stub_changes_nothing():
    game = seen(0), seen(2, killed=100, lost=50, collected=500)
    assert measured(*game) == measured(*game, api.Observation(game_loop=9999)) == GameStatistics(300, 100, 500, 0)


@pytest.mark.parametrize(
    ("used", "cap", "seconds"), [(15, 15, 120), (23, 15, 120), (14, 15, 0), (200, 200, 0), (9, 0, 0)]
)
def test_a_block_lasts_until_the_next_observation_and_full_supply_is_none(used, cap, seconds):
    assert measured(seen(0), seen(1, used, cap), seen(3), seen(4)).supply_blocked_seconds == seconds


def test_what_came_before_a_position_does_not_count():
    game = seen(0, used=15), seen(5, killed=100, lost=50, collected=900), seen(6, killed=110, lost=50, collected=1000)
    assert measured(*game, start_minutes=5) == GameStatistics(30, 0, 200, 0)
    assert measured(game[0], start_minutes=5) == GameStatistics()


def test_only_the_first_eight_minutes_of_a_supply_block_are_early():
    figures = measured(seen(0), seen(7, 30, 30), seen(9, 30, 30), seen(10))
    assert (figures.supply_blocked_seconds, figures.early_supply_blocked_seconds) == (180, 60)
