import random

import numpy as np
import pytest
from s2clientprotocol import sc2api_pb2

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.production import RECIPES_BY_PRODUCT
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.gamedata.upgrades import UPGRADES
from carl_sc2.simulator.computer.builds import STYLES, choose_build
from carl_sc2.simulator.computer.levels import LEVELS, PACE_SECONDS
from carl_sc2.simulator.computer.tactics import CASTS


def test_the_levels_and_styles_are_those_of_the_api():
    assert {level.name: level.id for level in LEVELS.values()} == dict(sc2api_pb2.Difficulty.items())
    assert {"RandomBuild": 1} | {each.name: each.id for each in STYLES.values()} == dict(sc2api_pb2.AIBuild.items())
    assert all(len(level.workers) == len(level.army) == len(PACE_SECONDS) for level in LEVELS.values())


@pytest.mark.parametrize("race", [Race.TERRAN, Race.PROTOSS, Race.ZERG])
@pytest.mark.parametrize("style", STYLES)
def test_a_build_has_what_its_steps_and_its_army_require(race, style):
    build = choose_build(race, style, random.Random(0))
    race_units = build.race_units
    wanted = [step.item for step in build.steps] + [row.unit for row, share in build.shares.items() if share]
    had = {race_units.worker, race_units.townhall, race_units.supply, "Larva", *wanted}
    for item in wanted:
        if item in UPGRADES:
            makers, requires = UPGRADES[item].researched_at, UPGRADES[item].requires
        else:
            makers, requires = RECIPES_BY_PRODUCT[item][0].makers, RECIPES_BY_PRODUCT[item][0].requires
        assert had & set(makers), item
        assert had >= set(requires), item


@pytest.mark.parametrize("seconds", [0, 61.5, 120, 599.9, 1200, 5000])
def test_the_pace_grows_evenly_between_its_times_and_then_stays(seconds):
    for level in LEVELS.values():
        assert level.army_at(seconds) == pytest.approx(np.interp(seconds, PACE_SECONDS, level.army))


def test_each_cast_is_an_ability_of_its_unit():
    assert all(cast.unit in UNITS and cast.unit in ABILITIES[cast.ability].units for cast in CASTS.values())
