"""Each attack against a player that only mines, so that what arrives and when is the attack's own doing."""

import pickle
from collections import Counter

import pytest
from sc2.data import Race

from carl_sc2.arena.attacks.agent import AttackAgent
from carl_sc2.arena.attacks.names import ATTACKS
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.bot.agent import Agent
from carl_sc2.common.errors import InputError
from carl_sc2.layers.geometry import within
from carl_sc2.simulator.maps.builtin import LADDER_STYLE

ARRIVALS = {
    "worker-rush": ({"Probe": 8}, 25, 75),
    "12-pool": ({"Zergling": 4}, 100, 150),
    "12-pool-drones": ({"Zergling": 4, "Drone": 6}, 100, 150),
    "zergling-flood": ({"Zergling": 12}, 120, 210),
    "baneling-bust": ({"Baneling": 4, "Zergling": 6}, 160, 240),
    "roach-ravager": ({"Roach": 3, "Ravager": 1}, 160, 250),
    "zergling-drop": ({"Zergling": 8, "OverlordTransport": 1}, 170, 240),
    "mutalisks": ({"Mutalisk": 5}, 280, 350),
    "proxy-marines": ({"Marine": 3}, 110, 190),
    "proxy-reapers": ({"Reaper": 2}, 110, 190),
    "bunker-rush": ({"Bunker": 1, "Marine": 2}, 100, 180),
    "mass-marines": ({"Marine": 20}, 220, 400),
    "hellions": ({"Hellion": 2}, 170, 260),
    "marine-tank-push": ({"Marine": 8, "SiegeTankSieged": 1}, 250, 350),
    "marine-drop": ({"Marine": 8, "Medivac": 1, "Stimpack": 1}, 250, 320),
    "cloaked-banshees": ({"Banshee": 1, "BansheeCloak": 1}, 230, 310),
    "battlecruisers": ({"Battlecruiser": 1}, 260, 330),
    "cannon-rush": ({"PhotonCannon": 2}, 85, 150),
    "proxy-zealots": ({"Zealot": 3}, 125, 190),
    "proxy-zealots-probes": ({"Zealot": 2, "Probe": 6}, 125, 190),
    "four-gates": ({"Stalker": 5, "WarpGateResearch": 1}, 200, 290),
    "dark-templars": ({"DarkTemplar": 2}, 215, 300),
    "oracles": ({"Oracle": 1}, 175, 240),
    "void-rays": ({"VoidRay": 1}, 185, 310),
}
"""What is at the enemy's main or natural, with the research, and between which seconds of a start from 12 workers."""

MAPS = list(LADDER_STYLE)


class Miner(Agent):
    def step(self, observation, skipped=None):
        self.observe(observation)
        return []

    @property
    def step_loops(self):
        return 224


def game_of(name, seed, patch=None, seconds=600):
    attacker = AgentPlayer(ATTACKS[name], AttackAgent(name, seed), name)
    return LocalGame(MAPS[seed % len(MAPS)], attacker, AgentPlayer(Race.Terran, Miner()), seed, seconds, patch)


def arrival_seconds(game, wanted):
    bases = game.agents[2].view.terrain.bases[:2]

    def has_arrived(game):
        view = game.agents[1].view
        there = {unit for base in bases for unit in within(view.own.values(), base.pos, 25) if unit.is_ready}
        return Counter(unit.kind.name for unit in there) + Counter(view.upgrades) >= Counter(wanted)

    game.play(has_arrived)
    assert game.result is None and not game.agents[1].faults.total
    return game.agents[1].view.build_seconds


def test_every_attack_has_a_window():
    assert set(ARRIVALS) == {name for name in ATTACKS if not name.startswith("greedy")}


@pytest.mark.parametrize("name", ARRIVALS)
def test_an_attack_arrives_with_its_units_in_its_usual_window(name):
    wanted, earliest, latest = ARRIVALS[name]
    assert earliest <= arrival_seconds(game_of(name, list(ARRIVALS).index(name)), wanted) <= latest


@pytest.mark.parametrize("name", ["12-pool-drones", "proxy-marines", "cannon-rush"])
def test_from_eight_workers_it_arrives_too(name):
    wanted, _, latest = ARRIVALS[name]
    assert arrival_seconds(game_of(name, 1, "5.0.16"), wanted) <= latest + 20


def test_a_drop_carries_its_units_into_the_main_while_the_rest_stay_outside():
    game, carried = game_of("zergling-drop", 1), set()
    main = game.agents[2].view.terrain.home.pos

    def inside(game):
        view = game.agents[1].view
        carried.update(one.tag for unit in view.named("OverlordTransport") for one in unit.proto.passengers)
        return {unit.tag for unit in within(view.named("Zergling"), main, 10)}

    game.play(lambda game: len(inside(game)) >= 6)
    assert len(there := inside(game)) >= 6 and there <= carried


def test_an_attack_goes_on_to_win_and_a_pickled_game_plays_on_alike():
    game = game_of("proxy-zealots", 2)
    game.play(lambda game: game.seconds > 150)
    twin = pickle.loads(pickle.dumps(game))
    assert game.play() == twin.play() == "victory"
    assert game.sides[1].observation == twin.sides[1].observation


@pytest.mark.parametrize("name", sorted(set(ATTACKS) - set(ARRIVALS)))
def test_a_greedy_opponent_has_three_bases_and_forty_workers_by_five_minutes(name):
    game = game_of(name, 3, seconds=300)
    game.play()
    view = game.agents[1].view
    assert len(view.bases) >= 3 and view.worker_count >= 40 and not game.agents[1].faults.total


def test_the_seed_draws_the_build():
    assert AttackAgent("proxy-marines", 1).build == AttackAgent("Proxy Marines", 1).build
    drawn = [AttackAgent("proxy-marines", seed).build for seed in range(12)]
    assert all(len({getattr(build, key) for build in drawn}) > 2 for key in ("wave_supply", "proxy_cells"))


def test_another_race_is_refused():
    with pytest.raises(InputError, match="12-pool plays zerg"):
        LocalGame(MAPS[0], AgentPlayer(Race.Terran, AttackAgent("12-pool")), AgentPlayer(Race.Terran, Miner()))
