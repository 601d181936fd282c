import pytest

from carl_sc2.common.errors import InputError
from carl_sc2.common.names import choose


@pytest.mark.parametrize("typed", ["veryhard", "Very Hard", "VERY_HARD", " very-hard "])
def test_a_name_matches_in_any_case_and_spacing(typed):
    assert choose("difficulty", typed, {"easy": 2, "veryhard": 7}) == 7


def test_a_short_list_of_choices_is_given_whole():
    with pytest.raises(InputError, match="unknown race 'elf'; choose from: terran, zerg"):
        choose("race", "elf", {"terran": 1, "zerg": 2})


def test_a_long_list_gives_the_nearest_first():
    maps = {f"Map{number}": number for number in range(20)} | {"PylonAIE": 99}
    with pytest.raises(InputError, match="nearest are: PylonAIE"):
        choose("map", "pilon", maps)
