from itertools import pairwise

import pytest
from sc2.bot_ai import BotAI
from sc2.ids.ability_id import AbilityId
from sc2.position import Point2

from carl_sc2 import Agent, Scenario, ScenarioGame, Side, Spawn
from carl_sc2.testing import stage


class Watcher(BotAI):
    """Notes where the enemy's units are, as a share of the way from our start to theirs."""

    async def on_start(self):
        self.tracks = {}

    async def on_step(self, iteration):
        for unit in self.enemy_units:
            share = unit.distance_to(self.start_location) / self.start_location.distance_to(
                self.enemy_start_locations[0]
            )
            self.tracks.setdefault(unit.name, []).append(share)


class Marcher(BotAI):
    async def on_step(self, iteration):
        for unit in self.units.idle:
            unit.attack(self.enemy_start_locations[0])


def tracks(theirs, ours=None, **fields):
    ours = ours or Spawn("Overlord", at="our home")
    return stage(Watcher, ours=ours, theirs=theirs, fog=False, **fields).bot.tracks


def test_stand_never_moves_and_hold_fights_what_is_near():
    near = {"ours": Spawn("Overlord"), "theirs": [Spawn("Marine", 2)], "distance": 6}
    assert stage(Watcher, **near, opponent="hold").lost
    near |= {"ours": Spawn("Drone"), "theirs": [Spawn("Zealot")], "distance": 4, "seconds": 10}
    assert stage(Watcher, **near, opponent="hold").lost and not stage(Watcher, **near, opponent="stand").losses


def test_attack_finds_our_units_out_of_sight_and_then_our_home():
    fight = stage(Watcher, ours=[Spawn("SCV", at=0.4, aside=30), Spawn("SCV", at="our home")], theirs={"Zergling": 6})
    assert fight.lost


def test_a_patrol_tours_its_route_again_and_again():
    track = tracks(Spawn("Hellion", orders="patrol", route=[0.8, 0.5]), seconds=40)["Hellion"]
    crossings = sum((one > 0.65) != (other > 0.65) for one, other in pairwise(track))
    assert crossings >= 4 and 0.45 < min(track) < max(track) < 0.85


def test_a_garrison_answers_an_alarm_at_a_place_that_is_held():
    theirs = [Spawn("Roach", at=0.5, orders="hold"), Spawn("Zergling", at=0.8, orders="garrison")]
    assert min(tracks(theirs, seconds=15)["Zergling"]) > 0.75
    assert min(tracks(theirs, Spawn("Overlord", at=0.45), seconds=15)["Zergling"]) < 0.6


def test_at_its_time_the_patrol_joins_the_garrison_and_they_counter_attack():
    theirs = [Spawn("Hellion", orders="patrol", route=[0.6, 0.7]), Spawn("Reaper", at=0.9)]
    seen = tracks(theirs, opponent="garrison", counter_attack_seconds=10, seconds=45)
    assert min(seen["Reaper"][:50]) > 0.85 and max(seen["Hellion"]) > 0.74
    assert max(seen["Reaper"][-1], seen["Hellion"][-1]) < 0.2


def test_the_limit_gives_the_result_that_the_scenario_names():
    fight = stage(Watcher, ours={"Marine": 1}, seconds=2, timeout="victory", score="time")
    assert (fight.result, fight.score) == ("victory", 1) and fight.seconds == pytest.approx(2, abs=0.2)


def test_razing_the_townhall_wins_only_where_it_is_all_that_a_side_has():
    given = {"ours": Spawn("Marauder", 12, at="their home"), "seconds": 30}
    assert stage(Watcher, **given).won
    far = Spawn("Marine", at="our home", orders="stand")
    assert stage(Watcher, **given, theirs=far).result == "tie"
    assert ScenarioGame(Scenario(**given, theirs=far), Agent()).play().result == "tie"


def test_a_routed_side_has_lost():
    fight = stage(Marcher, ours={"Marine": 10}, theirs={"Drone": 10}, opponent="stand", routed_at=0.5)
    assert fight.won and 0 < fight.theirs["Drone"] <= 5
    assert fight.score == pytest.approx(fight.measures["value"] - fight.theirs.total() / 10)


def test_with_a_place_to_reach_killing_is_not_enough():
    given = {"ours": {"Marine": 4}, "theirs": {"Zergling": 1}, "reach": 0.8, "seconds": 20}
    assert (stage(Watcher, **given).result, stage(Marcher, **given).result) == ("tie", "victory")


def test_when_the_last_units_kill_each_other_it_is_a_tie():
    assert stage(Watcher, ours=Spawn("Zergling", life=1), theirs={"Baneling": 1}, distance=2).result == "tie"


def test_passengers_and_sieged_tanks_are_not_losses():
    class Loader(BotAI):
        async def on_step(self, iteration):
            for unit in self.units:
                if unit.name == "Marine":
                    unit.smart(self.units.filter(lambda each: each.is_flying).first)
                elif unit.name == "SiegeTank":
                    unit(AbilityId.SIEGEMODE_SIEGEMODE)

    army = {"Marine": 4, "Medivac": 1, "SiegeTank": 1}
    fight = stage(Loader, ours=army, theirs=army, opponent=Loader, distance=50, seconds=6)
    assert {unit.name for unit in fight.bot.units} == {"Medivac", "SiegeTankSieged"}
    assert fight.ours == fight.theirs == army and not fight.losses and not fight.kills


def test_any_bot_takes_a_territory_by_standing_in_it():
    class Settler(BotAI):
        async def on_start(self):
            for unit in self.units.take(2):
                unit.move(Point2((64, 90)))

        async def on_step(self, iteration):
            pass

    given = {"ours": Side({"Marine": 4}), "territories": {"ours": [0.45], "free": [[64, 90]], "theirs": [0.8, 0.9]}}
    assert [stage(bot, **given, score="own_territories", seconds=15).score for bot in (Watcher, Settler)] == [0.25, 0.5]
