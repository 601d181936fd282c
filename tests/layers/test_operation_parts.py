"""What operations stand on, as a user's code calls it."""

import pytest

from carl_sc2 import BEHAVIOURS, CarlBot, Parts, ThreatGrid, keep_safe, safe_path
from tests.bot.staging import FIELD, Stage, point


@pytest.fixture
def view():
    stage = Stage()
    stage.add("MissileTurret", FIELD, enemy=True)
    stage.add("Roach", FIELD + 20, 2, enemy=True)
    stage.step()
    return stage.bot.view


def test_each_grid_holds_the_fire_of_those_that_can_hit_such_a_unit(view):
    turret, roach = (view.kind(name).dps for name in ("MissileTurret", "Roach"))
    places = FIELD + 8, FIELD + 10, FIELD + 16, -500 + 900j
    assert view.air_threat.along(places).tolist() == pytest.approx([turret, 0, 0, 0])
    assert view.ground_threat.along(places).tolist() == pytest.approx([0, 0, 2 * roach, 0])
    assert ThreatGrid(view.terrain, view.enemies, flying=True, margin=4).at(FIELD + 10) == pytest.approx(turret)


def test_a_safe_spot_is_just_outside_the_fire(view):
    spot = view.air_threat.safe_spot(FIELD + 5)
    assert not view.air_threat.at(spot) and abs(spot - (FIELD + 10)) < 2


def test_a_safe_flight_bends_round_the_turret_and_ends_at_its_goal(view):
    path = safe_path(view, FIELD - 25, FIELD + 25, flying=True)
    assert path[-1] == FIELD + 25 and not view.air_threat.along(path).any()


@pytest.mark.parametrize(("gap", "leaves"), [(4, True), (11, False)])
def test_keep_safe_takes_a_unit_out_of_reach_and_leaves_one_that_is_safe(gap, leaves):
    acted = []

    def careful(fighter, scene):
        acted.append(keep_safe(fighter, scene))
        return True

    bot = CarlBot()
    bot.parts = Parts(behaviours=BEHAVIOURS | {"Marine": (careful,)}, scenario="test")
    stage = Stage(bot=bot)
    marine = stage.add("Marine", FIELD)
    stage.add("Roach", FIELD + gap, enemy=True)
    moves = [point(one) for one in stage.step().get("MOVE_MOVE", []) if marine.tag in one.unit_tags]
    assert acted == [leaves] and [bot.view.ground_threat.at(place) for place in moves] == [0] * leaves
