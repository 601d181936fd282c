"""Whatever denies a base is cleared, spare add-ons are used, and a hidden enemy is finished."""

import pytest
from sc2.data import Race

from carl_sc2 import Agent, Parts, Strategy
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.gamedata.units import UNITS
from carl_sc2.layers.goals import Stance, Want
from carl_sc2.layers.reactive.layout import ADDON_OFFSET
from carl_sc2.simulator.engine import debug
from tests.bot.staging import MAP


class Idle(Agent):
    step_loops = 10_000

    def step(self, observation):
        return []


class Buying(Strategy):
    """Stays at home, and buys only what the test lists."""

    listed = ()

    def plan(self, view, situation):
        self._is_opening = False
        return super().plan(view, situation)

    def stance(self, view, situation):
        return Stance.GROW

    def army_mix(self, view, situation):
        return {"Marine": 1, "SiegeTank": 1} if view.race.worker == "SCV" else {}

    def wants(self, view, situation, rally):
        return list(self.listed)


class Played:
    def __init__(self, race, *wants, game_map=MAP, strategy=Buying):
        self.strategy = strategy = type("Listed", (strategy,), {"listed": wants})
        self.agent = Agent(Parts(strategy=strategy, scenario="test"))
        self.agent.game_step = 8
        self.game = LocalGame(game_map, AgentPlayer(race, self.agent), AgentPlayer(Race.Zerg, Idle()), seed=1)
        self.world, self.terrain = self.game.simulation.game, self.agent.view.terrain
        self.home, self.natural = (base.pos for base in self.terrain.bases[:2])
        debug.cheat(self.world, 1, debug.Cheat.ALL_RESOURCES)

    def add(self, name, at, count=1, owner=1):
        return debug.create_unit(self.world, UNITS[name].id, owner, (at.real, at.imag), count)[0]

    def comes_true(self, condition, seconds):
        self.game.play(lambda game: game.seconds > seconds or condition(self.agent.view))
        assert self.agent.report.errors == 0
        return bool(condition(self.agent.view))


@pytest.mark.parametrize(
    ("race", "ours", "blocker", "aside"),
    [
        (Race.Zerg, {"Roach": 5}, "EngineeringBay", 0),
        (Race.Protoss, {"Stalker": 4, "Observer": 1}, "ZerglingBurrowed", 0),
        (Race.Terran, {"Marine": 8, "OrbitalCommand": 1}, "ZerglingBurrowed", 0),
        (Race.Protoss, {"Stalker": 4, "Observer": 1}, "CreepTumorBurrowed", 7),
    ],
)
def test_whatever_denies_the_natural_is_cleared(race, ours, blocker, aside):
    townhall = {Race.Zerg: "Hatchery", Race.Protoss: "Nexus", Race.Terran: "CommandCenter"}[race]
    played = Played(race, Want(townhall, 2 + ("OrbitalCommand" in ours)))
    for name, count in ours.items():
        played.add(name, played.terrain.to_home.ahead(played.terrain.ramp_top, 8), count)
    enemy = played.add(
        blocker, played.agent.view.to_enemy.ahead(played.natural, aside) if aside else played.natural, owner=2
    )
    assert played.comes_true(lambda view: not enemy.alive, 120)


def test_rocks_on_the_next_base_are_broken_and_it_is_taken(shared):
    played = Played(Race.Zerg, game_map=shared / "maps" / "HonorgroundsLE.xz")
    covered = played.terrain.bases[5]
    for base in played.terrain.bases[1:5]:
        played.add("Hatchery", base.pos)
    played.add("Hydralisk", played.natural + 5, 12)
    assert played.comes_true(lambda view: covered.pos in view.memory.opened_sites, 120)
    played.strategy.listed = (Want("Hatchery", 8),)
    assert played.comes_true(lambda view: covered in view.bases, 200)


def test_flyers_finish_a_base_that_rocks_and_minerals_seal_off(shared):
    played = Played(Race.Terran, game_map=shared / "maps" / "TorchesAIE.xz", strategy=Strategy)
    gold = min(played.terrain.bases, key=lambda base: abs(base.pos - (124 + 132j)))
    assert gold not in played.terrain.reachable_bases
    others = list(played.world.players[2].units)
    last = played.add("Hatchery", gold.pos, owner=2)
    for tag in others:
        debug.kill_unit(played.world, tag)
    played.add("Marauder", 110 + 142j, 30)
    played.add("VikingFighter", 116 + 138j, 6)
    assert played.comes_true(lambda view: not last.alive, 200)


@pytest.mark.parametrize("has_host", [False, True])
def test_a_factory_flies_to_a_tech_lab_that_is_of_no_other_use(has_host):
    played = Played(Race.Terran, Want("FactoryTechLab"))
    site = played.terrain.to_home.ahead(played.terrain.ramp_top, 8)
    barracks = played.add("Barracks", site)
    played.game.play(lambda game: game.seconds > 0)
    played.world.dispatch.order(barracks, "BUILD_TECHLAB_BARRACKS")
    assert played.comes_true(lambda view: "BarracksTechLab" in view.tech, 30)
    place = complex(*barracks.position)
    if not has_host:
        debug.kill_unit(played.world, barracks.tag)
    played.add("Factory", place - 6)
    assert played.comes_true(lambda view: view.named("FactoryTechLab") and not view.named("BarracksFlying"), 60)
    view = played.agent.view
    assert view.named("FactoryTechLab")[0].pos == place + ADDON_OFFSET
    assert len(view.named("Barracks")) == has_host
