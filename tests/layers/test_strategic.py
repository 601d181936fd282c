from dataclasses import dataclass, field

import pytest
from s2clientprotocol import raw_pb2, sc2api_pb2

from carl_sc2.common.errors import InputError
from carl_sc2.gamedata.units import Race
from carl_sc2.layers.faults import Faults
from carl_sc2.layers.goals import ARMY, Stance, Want
from carl_sc2.layers.kinds import KINDS
from carl_sc2.layers.steps import Step
from carl_sc2.layers.strategic.controller import Situation, StrategicController
from carl_sc2.layers.strategic.enemy import EnemyEstimate
from carl_sc2.layers.strategic.learner import choose_opening
from carl_sc2.layers.strategic.openings import ENEMY_RACES, read_opening, shipped_openings
from carl_sc2.layers.strategic.planner import Strategy
from carl_sc2.layers.strategic.threats import threats
from carl_sc2.learning.cases.store import PastGame
from tests.bot.staging import Stage

TERRAN_OPENINGS = [opening for opening in shipped_openings() if opening.race == Race.TERRAN]


@dataclass
class FixedAdvice:
    win_probability: float = 0.5
    builds: dict = field(default_factory=dict)

    def next_builds(self):
        return list(self.builds.items())


def goal(stage, advice=None):
    stage.step()
    view = stage.bot.view
    return Strategy(choose_opening(TERRAN_OPENINGS, [])).plan(view, StrategicController(advice, Faults()).assess(view))


@pytest.fixture
def midgame():
    stage = Stage()
    stage.wait(330)
    stage.common.food_workers = 30
    return stage


@pytest.mark.parametrize("race", [Race.TERRAN, Race.PROTOSS, Race.ZERG])
def test_each_race_has_several_openings_and_one_default_against_each_race(race):
    openings = [opening for opening in shipped_openings() if opening.race == race]
    assert len(openings) >= 4
    named = [enemy for opening in openings for enemy in opening.default_against]
    assert len(named) == len(set(named)) and set(ENEMY_RACES) <= set(named)


def test_an_opening_is_kept_while_it_wins_and_changed_when_it_loses():
    first = choose_opening(TERRAN_OPENINGS, [])
    assert "random" in first.default_against
    assert choose_opening(TERRAN_OPENINGS, [PastGame(first.name, "victory"), PastGame(first.name, None)]) is first
    second = choose_opening(TERRAN_OPENINGS, [PastGame(first.name, "defeat")])
    assert second is not first
    assert choose_opening(TERRAN_OPENINGS, [PastGame(first.name, "defeat"), PastGame(second.name, "victory")]) is second


def test_an_opening_reads_the_same_however_it_was_typed_and_saved(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes(b'\xef\xbb\xbfRace = "Terran"\r\nsteps = ["14  supply depot ", "20 bunker 2 AT Front"]\r\n')
    assert read_opening(path).steps == (Step(14, "SupplyDepot"), Step(20, "Bunker", 2, "front"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('race = "terran"\nsteps = ["14 Baracks"]', "the nearest are: Barracks"),
        ('race = "zerg"\nsteps = ["14 Barracks"]', "unknown Zerg unit"),
        ('race = "terran"\nsteps = ["Barracks"]', "write it like"),
        ('race = "terran"\nsteps = []', "a list of `steps`"),
        ('race = "terran"\nstep = ["14 Barracks"]', "unknown key 'step'"),
        ('race = "terran"\nsteps = ["14 Barracks"]\narmy.Stimpack = 1', "cannot have Stimpack"),
        ('race = "zerg"\nsteps = ["14 CreepTumor"]', "unknown Zerg unit"),
        ('race = "zerg"\nsteps = ["14 Drone"]\npush = 40', "cannot read `push`"),
        ("race = terran", "cannot read"),
    ],
)
def test_a_bad_opening_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_opening(tmp_path / "bad.toml")


@pytest.mark.parametrize(
    ("seconds", "name", "count", "cells", "fields", "expected"),
    [
        (60, "SpawningPool", 1, 150, {"build_progress": 0.9}, {"rush"}),
        (90, "SpawningPool", 1, 150, {"build_progress": 0.4}, set()),
        (90, "Barracks", 1, 150, {}, set()),
        (90, "Barracks", 1, 40, {}, {"rush"}),
        (80, "Gateway", 2, 150, {}, {"rush"}),
        (150, "Gateway", 2, 150, {}, set()),
        (150, "Gateway", 4, 150, {}, {"all_in"}),
        (40, "Probe", 12, 6, {}, {"rush"}),
        (120, "Zergling", 6, 70, {}, {"rush", "zerglings"}),
        (330, "Zergling", 6, 70, {}, set()),
        (100, "Assimilator", 1, 150, {}, set()),
        (200, "Oracle", 2, 50, {}, {"air", "air_raid"}),
        (100, "PhotonCannon", 1, 20, {"build_progress": 0.2}, {"towers", "greed"}),
        (100, "Assimilator", 1, 8, {}, set()),
        (200, "Marine", 8, 150, {}, set()),
        (200, "Marine", 8, 50, {}, {"rush"}),
        (330, "Hellion", 3, -5, {}, {"raids"}),
        (330, "Stargate", 1, 150, {}, {"air"}),
        (330, "DarkShrine", 1, 150, {}, {"cloak"}),
        (330, "WidowMineBurrowed", 1, 60, {"display_type": raw_pb2.Hidden}, {"cloak"}),
    ],
)
def test_threats_are_read_from_what_is_seen(seconds, name, count, cells, fields, expected):
    stage = Stage()
    stage.wait(seconds)
    stage.add(name, stage.ahead(cells), count, enemy=True, **fields)
    stage.step()
    assert threats(stage.bot.view) == expected


def test_air_is_answered_with_turrets_and_vikings(midgame):
    midgame.add("Mutalisk", midgame.ahead(80), 8, enemy=True)
    answer = goal(midgame)
    assert "MissileTurret" in [want.name for want in answer.wants]
    assert answer.army_mix["VikingFighter"] > answer.army_mix["SiegeTank"]


def test_the_win_probability_tips_the_stance(midgame):
    midgame.add("Marine", midgame.ahead(8), 36)
    midgame.step()
    midgame.bot.view.memory.lost_value = 3000
    stances = [goal(midgame, FixedAdvice(chance)).stance for chance in (0.2, 0.8, 0.98)]
    assert stances == [Stance.GROW, Stance.GROW, Stance.PRESS]


@pytest.mark.parametrize(
    ("win_probability", "advised", "name", "comes_first"),
    [
        (None, (), "Armory", True),
        (0.5, (), "Armory", False),
        (0.5, (Want("Armory"),), "Armory", True),
        (0.5, (), "Stimpack", True),
        (0.5, (Want("TerranVehicleWeaponsLevel1"),), "TerranVehicleWeaponsLevel1", False),
        (0.8, (Want("TerranVehicleWeaponsLevel1"),), "TerranVehicleWeaponsLevel1", True),
    ],
)
def test_the_models_time_the_late_investments(midgame, win_probability, advised, name, comes_first):
    midgame.common.food_workers = 55
    midgame.step()
    situation = Situation(win_probability=win_probability, advised=advised, has_build_advice=bool(win_probability))
    wants = Strategy(choose_opening(TERRAN_OPENINGS, [])).plan(midgame.bot.view, situation).wants
    assert (wants.index(Want(name)) < wants.index(Want(ARMY, 200))) == comes_first


def test_an_army_far_short_of_the_enemys_comes_before_the_next_base(midgame):
    midgame.common.food_workers, midgame.townhall.ideal_harvesters = 46, 16
    midgame.add("CommandCenter", midgame.ahead(30), build_progress=0.5)
    midgame.add("Marine", midgame.ahead(8), 34)
    midgame.step()

    def first_of_army_and_base(enemy_army_value):
        strategy, situation = Strategy(TERRAN_OPENINGS[0]), Situation(enemy_army_value=enemy_army_value)
        strategy._is_opening = False
        wants = strategy.plan(midgame.bot.view, situation).wants
        return next(want.name for want in wants if want.name == ARMY or want == Want("CommandCenter", 3))

    assert (first_of_army_and_base(1700), first_of_army_and_base(4000)) == ("CommandCenter", ARMY)


@pytest.mark.parametrize(("progress", "stance"), [(None, Stance.PRESS), (0.5, Stance.GROW)])
def test_with_no_income_the_army_attacks_unless_a_townhall_is_on_its_way(midgame, progress, stance):
    midgame.add("Marine", midgame.ahead(8), 6)
    if progress:
        midgame.townhall.build_progress = progress
    else:
        midgame.remove(midgame.townhall)
    assert goal(midgame).stance == stance


def test_build_advice_adds_up_over_our_own_starts_and_is_taken_within_limits(midgame):
    advice = FixedAdvice(builds={"SCV": 0.6, "EngineeringBay": 0.1, "TerranInfantryWeaponsLevel3": 0.1, "Ghost": 0.1})
    controller, advised = StrategicController(advice, Faults()), []
    for marines in (1, 3, 3):
        midgame.add("Marine", midgame.ahead(8), marines)
        midgame.wait(4)
        midgame.step()
        advised.append(controller.assess(midgame.bot.view).advised)
    assert advised == [(), (), (Want("EngineeringBay"),)]


def test_a_push_leaves_at_its_size_whatever_the_enemy_is_thought_to_have(midgame):
    (opening,) = [opening for opening in TERRAN_OPENINGS if opening.name == "terran-bio-push"]
    strategy, stances = Strategy(opening), []
    for marines in (opening.push.army - 1, 1):
        midgame.add("Marine", midgame.ahead(8), marines)
        midgame.step()
        planned = strategy.plan(midgame.bot.view, Situation(enemy_army_value=5000))
        stances.append(planned.stance)
    assert stances == [Stance.GROW, Stance.PRESS]


def test_an_openings_own_army_gets_the_tech_that_the_plan_lacks(midgame, tmp_path):
    (tmp_path / "air.toml").write_text('race = "terran"\nsteps = ["14 SupplyDepot"]\narmy.Battlecruiser = 1')
    midgame.step()
    planned = Strategy(read_opening(tmp_path / "air.toml")).plan(midgame.bot.view, Situation())
    assert Want("Battlecruiser") in planned.wants and set(planned.army_mix) == {"Battlecruiser"}


def test_a_capital_ships_structure_turns_the_mix_before_a_ship_is_seen(midgame):
    assert "VikingFighter" not in goal(midgame).army_mix
    midgame.add("FleetBeacon", midgame.ahead(150), enemy=True)
    answer = goal(midgame)
    assert max(answer.army_mix, key=answer.army_mix.get) in ("VikingFighter", "Marine")
    assert answer.army_mix["VikingFighter"] > 0.3 and Want("Starport") in answer.wants


def test_the_unseen_army_grows_with_time_and_shrinks_by_what_we_kill(midgame):
    estimate = EnemyEstimate()

    def update():
        midgame.step()
        estimate.update(midgame.bot.view)
        return estimate.army_value

    stalker = midgame.add("Stalker", midgame.ahead(80), enemy=True)
    before = update()
    midgame.observation.raw_data.event.dead_units.append(stalker.tag)
    midgame.remove(stalker)
    assert 1500 < before < 2500 and update() == before - KINDS["Stalker"].value
    midgame.observation.raw_data.ClearField("event")
    midgame.wait(60)
    assert update() > before + 500


@pytest.mark.parametrize(("level", "opening"), [("VeryHard", "protoss-expand"), ("CheatInsane", "protoss-four-gates")])
def test_a_computer_with_extra_income_is_attacked_early(level, opening):
    stage = Stage(Race.PROTOSS)
    stage.bot.game_info._proto.player_info[1].difficulty = sc2api_pb2.Difficulty.Value(level)
    stage.step()
    assert stage.bot.report.opening == opening
