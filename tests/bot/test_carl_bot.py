import asyncio
import json
import logging
from dataclasses import replace

import pytest
from s2clientprotocol import data_pb2, error_pb2, raw_pb2, sc2api_pb2
from sc2.data import Result
from sc2.game_data import UnitTypeData
from sc2.game_state import GameState
from sc2.protocol import ConnectionAlreadyClosedError

from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.bot.catalogue import Catalogue
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import UNITS_BY_ID, Race
from carl_sc2.layers.goals import Want
from carl_sc2.layers.parts import Parts
from carl_sc2.layers.reactive.planner import Routine, routines
from carl_sc2.layers.strategic.planner import Strategy
from carl_sc2.learning.cases.contents import read_contents
from carl_sc2.learning.cases.store import CaseStore, PastGame
from tests.bot.harness import Tape
from tests.bot.staging import Stage, read_once, tags


def test_a_faulty_behaviour_is_logged_once_and_counted_and_play_goes_on(caplog):
    def broken(scene):
        raise RuntimeError("on purpose")

    class Faulty(CarlBot):
        parts = Parts(routines=lambda view: [Routine(broken), *routines(view)])

    stage = Stage(bot=Faulty())
    with caplog.at_level(logging.ERROR):
        assert "COMMANDCENTERTRAIN_SCV" in stage.step(faults=1)
        stage.wait(1)
        stage.step(faults=2)
    assert [record.args for record in caplog.records] == [("broken",)]


class Failing(Strategy):
    def stance(self, view, situation):
        raise RuntimeError("on purpose")


class Misspelling(Strategy):
    def plan(self, view, situation):
        goal = super().plan(view, situation)
        return replace(goal, wants=(Want("Baracks"), *goal.wants))


@pytest.mark.parametrize("strategy", [Failing, Misspelling])
def test_a_faulty_strategy_is_counted_and_the_bot_still_builds(strategy):
    bot = CarlBot()
    bot.parts = Parts(strategy=strategy)
    assert "COMMANDCENTERTRAIN_SCV" in Stage(bot=bot).step(faults=1)


@pytest.mark.parametrize("race", [Race.TERRAN, Race.PROTOSS, Race.ZERG])
@pytest.mark.parametrize("lost", ["workers", "townhall", "all"])
def test_losing_the_workers_or_the_townhall_is_ordinary(race, lost):
    stage = Stage(race)
    stage.step()
    workers = [unit for unit in stage.own() if unit.tag != stage.townhall.tag]
    stage.remove(*{"workers": workers, "townhall": [stage.townhall], "all": stage.own()}[lost])
    stage.common.minerals, stage.common.food_workers = 1000, 12 * (lost == "townhall")
    stage.add("Zergling", stage.home, 3, enemy=True)
    for _ in range(4):
        stage.wait(100)
        commands = stage.step()
    assert lost != "all" or not commands


def test_ids_from_a_later_patch_are_ordinary():
    stage = Stage()
    stage.add("Marine", stage.ahead(6), unit_type=9001)
    stage.add("Marine", stage.ahead(9), unit_type=9002, enemy=True)
    stage.add("Marine", stage.ahead(7), orders=[{"ability_id": 9003}], buff_ids=[9004])
    stage.townhall.orders.add(ability_id=9005)
    stage.observation.raw_data.effects.add(effect_id=9006)
    assert "HARVEST_GATHER_SCV" in stage.step()


def test_an_unknown_upgrade_is_kept_from_python_sc2_but_not_from_carl(monkeypatch):
    async def execute(self, observation):
        response = sc2api_pb2.Response(observation=stage.response)
        response.observation.observation.raw_data.player.upgrade_ids.extend([15, 9001])
        return response

    monkeypatch.setattr(Tape, "_execute", execute)
    stage = Stage()
    state = GameState(asyncio.run(stage.tape._execute(observation=sc2api_pb2.RequestObservation())).observation)
    stage.bot._prepare_step(state, sc2api_pb2.Response(game_info=stage.bot.game_info._proto))
    assert [upgrade.name for upgrade in state.upgrades] == ["STIMPACK"]
    assert state.observation_raw.player.upgrade_ids == [15, 9001]


@pytest.mark.parametrize("part", ["tactics", "prior", "features", "score"])
def test_while_a_users_tactical_part_fails_the_army_still_defends(part):
    def broken(_):
        raise ZeroDivisionError

    bot = CarlBot()
    bot.parts = Parts(**{part: {"Mine": broken} if part in ("tactics", "features") else broken})
    stage = Stage(bot=bot)
    marine = stage.add("Marine", stage.ahead(-4), 8)
    stage.add("Zealot", stage.ahead(2), 2, enemy=True)
    assert marine.tag in tags(stage.step(faults=1)["ATTACK_ATTACK"])


@pytest.mark.parametrize(("own_loops", "expected"), [(2, [2, 8, 8, 2]), (16, [16, 16, 16, 16])])
def test_steps_are_longer_only_while_nothing_needs_close_control(own_loops, expected):
    stage, steps = Stage(), []
    stage.add("Marine", stage.ahead(8))
    stage.step()
    stage.bot.client.game_step = own_loops
    for workers, enemy, cells in ((20, None, 0), (60, None, 0), (60, "PhotonCannon", 100), (60, "Zealot", 30)):
        stage.common.food_workers = workers
        if enemy:
            stage.add(enemy, stage.ahead(cells), enemy=True)
        stage.step()
        steps.append(stage.bot.client.game_step)
    assert steps == expected


def test_a_lost_connection_is_no_fault():
    async def closed(action):
        raise ConnectionAlreadyClosedError("Connection already closed.")

    stage = Stage()
    stage.step()
    stage.wait(1)
    stage.tape._execute = closed
    stage.common.minerals = 500
    assert stage.step() == {}


def test_an_order_is_not_sent_again_while_it_is_on_its_way_or_being_carried_out():
    stage = Stage()
    first = stage.step()
    stage.observation.game_loop += 4
    assert stage.step() == {}

    for command in first["HARVEST_GATHER_SCV"] + first["COMMANDCENTERTRAIN_SCV"]:
        (unit,) = [unit for unit in stage.own() if unit.tag in command.unit_tags]
        unit.orders.add(ability_id=command.ability_id, target_unit_tag=command.target_unit_tag)
    stage.wait(1)
    assert stage.step() == {}


def test_a_refused_command_is_counted_and_then_left_alone_for_longer_each_time():
    stage = Stage()
    stage.tape.result = error_pb2.NotSupported
    tried_at = []
    for _ in range(30):
        if stage.townhall.tag in tags(stage.step().get("COMMANDCENTERTRAIN_SCV", [])):
            tried_at.append(stage.observation.game_loop)
        stage.observation.game_loop += 8
    assert tried_at == [0, 16, 48, 112]
    assert stage.bot.report.refusals["COMMANDCENTERTRAIN_SCV NotSupported"] == 4


def test_placeholders_and_radar_blips_are_not_units():
    stage = Stage()
    stage.add("Barracks", stage.ahead(8), tag=0, display_type=raw_pb2.Placeholder)
    stage.add("Marine", stage.ahead(9), tag=0, is_blip=True, enemy=True)
    stage.step()
    assert (stage.bot.view.counts["Barracks"], stage.bot.view.enemies) == (0, [])


def test_a_second_game_starts_from_what_the_first_learned(tmp_path):
    def play(result):
        decisions = []
        stage = Stage(bot=CarlBot(CaseStore(tmp_path / "cases.db", opponent="x"), on_decision=decisions.append))
        stage.add("Marine", stage.ahead(8), 4)
        stage.step()
        stage.bot.finish(result)
        stage.bot.finish(None)
        return stage.bot.report.opening, json.loads(json.dumps(decisions[0]))

    (first_opening, first), (second_opening, second) = play(Result.Defeat), play(Result.Victory)
    assert second["utilities"][first["tactic"]] < first["utilities"][first["tactic"]]
    nearest = first["cases"][0]
    (again,) = (case for case in second["cases"] if case["case"] == nearest["case"])
    assert again["utilities"][first["tactic"]] < nearest["utilities"][first["tactic"]]
    assert first_opening != second_opening
    games = CaseStore(tmp_path / "cases.db", opponent="x").past_games("TvZ")
    assert games == [PastGame(first_opening, "defeat"), PastGame(second_opening, "victory")]


def test_a_game_that_a_short_time_limit_ends_does_not_count_against_its_opening(tmp_path):
    stage = Stage(bot=CarlBot(CaseStore(tmp_path / "cases.db")))
    stage.step()
    stage.bot.finish(Result.Tie)
    assert [game.result for game in read_contents(stage.bot.cases.path).games] == [None]


def test_types_go_by_the_names_that_the_running_game_gives_their_ids():
    stage = Stage()
    for id_, name, is_field in ((9001, "RefineryRich", False), (9002, "MineralFieldOfTomorrow", True)):
        stated = stage.tape.tables.data.units.add(unit_id=id_, name=name, available=True, has_minerals=is_field)
        stage.bot.game_data.units[id_] = UnitTypeData(stage.bot.game_data, stated)
    for unit in stage.units:
        if "minerals" in UNITS_BY_ID[unit.unit_type].traits:
            unit.unit_type = 9002
    refinery = stage.add("RefineryRich", stage.ahead(7), unit_type=9001, vespene_contents=2000)
    targets = [command.target_unit_tag for command in stage.step()["HARVEST_GATHER_SCV"]]
    assert (len(targets), targets.count(refinery.tag)) == (12, 2)


def test_a_ghost_in_a_skin_is_a_ghost():
    skinned = data_pb2.UnitTypeData(unit_id=144, name="GhostAlternate")
    assert Catalogue([skinned]).kinds[144].name == "Ghost"


def test_an_older_map_numbers_its_upgrades_differently(shared):
    data = read_once(shared / "maps" / "GresvanAIE.xz").data
    assert (Catalogue().upgrades[304], Catalogue(data.units, data.upgrades).upgrades[304]) == (
        "SecretedCoating",
        "InterferenceMatrix",
    )


@pytest.mark.parametrize(("banelings", "supply"), [(0, 13), (1, 12)])
def test_an_odd_half_of_a_supply_is_rounded_up(banelings, supply):
    stage = Stage(Race.ZERG)
    stage.add("Zergling", stage.ahead(6), 1)
    for _ in range(banelings):
        stage.add("Baneling", stage.ahead(7))
    stage.step()
    assert stage.bot.view.supply_used == supply


def test_a_tower_that_was_seen_going_up_is_finished_in_the_fog():
    stage = Stage()
    cannon = stage.add("PhotonCannon", stage.ahead(60), enemy=True, build_progress=0.5)
    stage.step()
    cannon.display_type, known = raw_pb2.Snapshot, []
    for _ in range(2):
        stage.wait(10)
        stage.step()
        known.append(len(stage.bot.view.enemy_defences))
    assert known == [0, 1]


def test_a_sieged_tank_is_not_told_again_to_attack_its_target():
    stage = Stage()
    tank = stage.add("SiegeTankSieged", stage.ahead(8), order="SIEGEMODE_SIEGEMODE")
    roach = stage.add("Roach", stage.ahead(17), enemy=True)
    assert tank.tag in tags(stage.step()["ATTACK_ATTACK"])
    tank.orders.add(ability_id=ABILITIES["ATTACK_ATTACK"].id, target_unit_tag=roach.tag)
    stage.wait(1)
    assert "ATTACK_ATTACK" not in stage.step()
