"""How the bot acts on the win network's estimate of the enemy, on the fight model and on the proposed army."""

from dataclasses import dataclass, field, replace

import pytest

from carl_sc2 import Advisor, CarlBot, Parts
from carl_sc2.common.errors import InputError
from carl_sc2.gamedata.units import Race
from carl_sc2.layers.faults import Faults
from carl_sc2.layers.races import race_data, read_race
from carl_sc2.layers.strategic.army_choice import ArmyChoice
from carl_sc2.layers.strategic.controller import Situation, StrategicController
from carl_sc2.layers.strategic.expected import ExpectedEnemy
from carl_sc2.layers.strategic.stance import confidence
from carl_sc2.layers.toml_files import DATA
from carl_sc2.learning.enemy import EnemyForecast
from tests.bot.staging import Stage
from tests.layers.test_late_game import seen
from tests.layers.test_strategic import FixedAdvice


@dataclass
class FixedForecast(FixedAdvice):
    roaches: float | None = 10
    fights: None = None
    preferences: dict = field(default_factory=dict)

    def enemy(self):
        return EnemyForecast(
            {"Roach": self.roaches + 0, "Drone": 30, "GlialReconstitution": 0.9}, {"Roach": 2}, {"Roach": 9}
        )


@pytest.fixture
def stage():
    stage = Stage(bot=CarlBot(advisor=Advisor.load()))
    stage.wait(330)
    return stage


def test_the_forecast_replaces_the_usual_player_and_counts_nothing_twice(stage):
    controller, roach = StrategicController(FixedForecast(), Faults()), 75 + 1.25 * 25
    situation = controller.assess(view := seen(stage))
    assert (situation.enemy_army_value, situation.enemy_fielded_value) == (12 * roach, 10 * roach)
    assert controller.belief(view)["workers"] == 30 and view.memory.enemy_research == {"GlialReconstitution": 0.9}
    stage.add("Roach", stage.ahead(30), 4, enemy=True)
    stage.wait(1)
    situation = controller.assess(seen(stage))
    assert situation.enemy_fielded_value == 10 * roach and situation.expected_enemy == {"Roach": pytest.approx(15)}


def test_when_the_advisor_fails_the_hand_coded_estimate_stands_in(stage):
    advice, faults = FixedForecast(), Faults()
    controller, plain = StrategicController(advice, faults), StrategicController(None, Faults())
    assert controller.assess(view := seen(stage)).enemy_army_value != plain.assess(view).enemy_army_value
    advice.roaches = None
    stage.wait(8)
    assert controller.assess(view := seen(stage)).enemy_army_value == plain.assess(view).enemy_army_value
    assert faults.total == 1


def test_confidence_knows_what_the_hidden_army_is_made_of(stage):
    stage.add("SiegeTank", stage.ahead(10), 12)
    view = seen(stage)
    against = {name: confidence(view, Situation(hidden_enemy={name: 12})) for name in ("Roach", "Mutalisk")}
    assert against["Mutalisk"] < 0.3 < 0.6 < against["Roach"]


def test_a_greedy_enemy_is_taken_to_have_less_than_the_network_expects(stage):
    stage.add("Roach", stage.ahead(10), 20)
    view, usual = seen(stage), Situation(hidden_enemy={"Marine": 35})
    assert confidence(view, usual) < 0.55 and confidence(view, replace(usual, threats=frozenset(["greed"]))) > 0.65


def test_the_fight_model_reads_modes_bunkers_wounds_and_cloak(stage):
    stage.add("Marine", stage.ahead(10), 20)
    stage.add("SiegeTankSieged", stage.ahead(8))
    stage.add("Bunker", stage.ahead(6))
    lurker = stage.add("LurkerMPBurrowed", stage.ahead(18), enemy=True)
    stage.add("Roach", stage.ahead(20), 10, enemy=True)

    def odds(*names):
        stage.wait(1)
        view = seen(stage)
        return view.fights.odds(view, view.named(*names), view.enemy_army)

    assert odds("Marine") < odds("Marine", "SiegeTankSieged") < odds("Marine", "SiegeTankSieged", "Bunker")
    assert odds("SiegeTankSieged", "SCV") is not None and odds("SCV") is None
    whole = odds("Marine")
    lurker.cloak = 1
    assert (hidden := odds("Marine")) < whole
    for marine in stage.own("Marine"):
        marine.health = 10
    assert odds("Marine") < hidden - 0.1


def test_a_users_own_fight_estimate_decides_though_the_models_are_on():
    class Own(CarlBot):
        parts = Parts(fight_estimate=lambda ours, theirs: 0.3)

    assert seen(Stage(bot=Own(advisor=Advisor.load()))).fights is None and seen(Stage()).fights is None


def chosen(stage, usual, **situation):
    return ArmyChoice().mix(seen(stage), replace(Situation(expected_enemy={"Roach": 30}), **situation), usual)


USUAL = {"Marine": 0.4, "Marauder": 0.2, "SiegeTank": 0.3, "Medivac": 0.1}


def test_the_army_answers_the_enemy_that_is_expected(stage):
    against_air = chosen(stage, USUAL, expected_enemy={"Mutalisk": 20})
    assert against_air["SiegeTank"] < chosen(stage, USUAL)["SiegeTank"] - 0.05
    assert against_air["Medivac"] == 0.1 and sum(against_air.values()) == pytest.approx(1)
    assert chosen(stage, USUAL, expected_enemy={}) == USUAL


def test_a_unit_outside_the_mix_comes_only_if_it_is_proposed_and_good(stage):
    proposed = {"Banshee": 0.4, "VikingFighter": 0.4}
    assert "Banshee" not in chosen(stage, USUAL)
    assert "Banshee" in chosen(stage, USUAL, proposed_army=proposed)
    assert "Banshee" not in chosen(stage, USUAL, proposed_army=proposed, expected_enemy={"Mutalisk": 20})


def test_preferences_move_the_mix_within_the_races_limits(stage):
    shares = [chosen(stage, USUAL, preferences={"Marauder": liked}).get("Marauder", 0) for liked in (-1, 0, 9)]
    assert shares[0] < shares[1] < shares[2] <= race_data(Race.TERRAN).choosable["Marauder"] + 1e-6


def test_the_build_network_proposes_a_unit_through_its_technology(stage):
    stage.add("Starport", stage.ahead(8))
    stage.add("StarportTechLab", stage.ahead(11))
    advice = FixedForecast(builds={"FusionCore": 0.2, "Marine": 0.8})
    proposed = StrategicController(advice, Faults()).assess(seen(stage)).proposed_army
    assert proposed["Battlecruiser"] == pytest.approx(2 * proposed["Marine"]) and proposed["Thor"] == 0


def test_a_choosable_unit_must_be_one_that_the_fight_model_knows(tmp_path):
    text = (DATA / "races" / "zerg.toml").read_text().replace("[choosable]", "[choosable]\nSwarmHostMP = 0.2")
    (tmp_path / "zerg.toml").write_text(text)
    with pytest.raises(InputError, match="does not know SwarmHostMP"):
        read_race(tmp_path / "zerg.toml", "zerg")


def test_the_enemys_workers_are_those_that_the_network_remembers_and_those_that_it_expects(stage):
    stage.add("RoachBurrowed", stage.ahead(30), 2, enemy=True)
    forecast = EnemyForecast({"Roach": 1, "Drone": 10}, {"Roach": 0}, {"Roach": 0}, {"Roach": 5, "Drone": 20})
    expected = ExpectedEnemy(view := seen(stage), forecast)
    assert (expected.hidden(view), expected.workers) == ({"Roach": 1}, 30)
