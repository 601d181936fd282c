"""A game is a value: its copy plays on alike, and neither touches the other."""

import copy
import gc
import io
import multiprocessing
import pickle
import zlib
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.api.setup import Setup
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.api.view import ApiView
from carl_sc2.simulator.engine import debug, orders
from carl_sc2.simulator.maps.catalog import find_map
from carl_sc2.simulator.state.codes import OrderTask
from carl_sc2.simulator.state.record import MemoryRecord
from tests.simulator.api.client import LAYERS, MAP, OPTIONS
from tests.simulator.engine.chaos import Chaos
from tests.simulator.engine.stage import Stage, plateau

RACES = common.Terran, common.Zerg, common.Protoss


def against_computer(race, other, seed=1):
    players = (
        api.PlayerInfo(player_id=1, type=api.Participant, race_requested=race),
        api.PlayerInfo(player_id=2, type=api.Computer, race_requested=other, difficulty=api.VeryHard),
    )
    return Simulation(Setup(find_map(MAP), MAP, players, seed))


class Brawl:
    """A client that gives random commands to units of all races, beside the computer's own play."""

    def __init__(self, race, other, **options):
        self.simulation = against_computer(race, other)
        self.view = ApiView(self.simulation, 1, api.InterfaceOptions(**OPTIONS, **options))
        game = self.simulation.game
        x, y = game.players[2].start
        self.chaos = Chaos(game, race, (x - 15, y - 15, x + 15, y + 15))
        for player in game.players:
            for cheat in (debug.Cheat.UPGRADE, debug.Cheat.ALL_RESOURCES):
                debug.cheat(game, player, cheat)
        debug.cheat(game, 1, debug.Cheat.FOOD)
        self.chaos.reinforce(50)

    def play(self, steps):
        """A checksum of all that the client is told in each step. Its last commands are left pending."""
        told = []
        for _ in range(steps):
            self.simulation.step(6)
            x, y = self.chaos.point()
            path = {"start_pos": {"x": x, "y": y}, "end_pos": {"x": 70, "y": 70}}
            answer = self.view.query(api.Request(query={"pathing": [path]}).query).SerializeToString()
            told.append(zlib.crc32(b"".join([*self.view.observe(), *self.view.game_info(), answer])))
            self.chaos.reinforce(1)
            for _ in range(6):
                self.chaos.command()
        return told


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("race", range(3))
def test_copies_taken_in_a_fight_are_told_the_same_bytes_as_the_original(race):
    brawl = Brawl(RACES[race], RACES[race - 1], **({} if race else {"feature_layer": LAYERS}))
    brawl.play(20)
    for duplicate in (copy.deepcopy, through_pickle) * 2:
        twin = duplicate(brawl)
        assert twin.play(30) == brawl.play(30)
    assert brawl.simulation.loop == 140 * 6


def test_a_pickled_game_plays_on_alike_in_a_new_process():
    brawl = Brawl(common.Protoss, common.Zerg)
    brawl.play(40)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(Brawl.play, brawl, 40).result() == brawl.play(40)


def test_no_view_of_the_world_is_copied_as_an_array_of_its_own():
    brawl = Brawl(common.Zerg, common.Terran)
    brawl.play(60)
    world = np.frombuffer(brawl.simulation.game.world, np.uint8)

    class Checking(pickle.Pickler):
        def reducer_override(self, value):
            assert not (isinstance(value, np.ndarray | np.void) and np.may_share_memory(value, world))
            return NotImplemented

    Checking(io.BytesIO()).dump(brawl)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle])
def test_what_is_under_way_finishes_in_the_copy_and_not_in_the_original(duplicate):
    game = Stage(plateau())
    game.me.ignores_tech = True
    scv, roach, templar = game.put("SCV", 5, 50), game.put("Roach", 15, 50), game.put("HighTemplar", 15, 30)
    medivac, queen, hatchery = game.put("Medivac", 5, 5), game.put("Queen", 45, 45), game.put("Hatchery", 50, 45)
    victim = game.put("Ultralisk", 22, 30, owner=2)
    game.do(victim, "HOLDPOSITION")
    templar.energy = queen.energy = 100
    game.me.upgrades["PsiStormTech"] = 52
    for marine in game.put("Marine", 5, 5, count=4):
        game.cargo.load(medivac, marine)
    game.do(scv, "TERRANBUILD_SUPPLYDEPOT", (6, 52))
    game.do(roach, "MORPHTORAVAGER_RAVAGER")
    game.do(queen, "EFFECT_INJECTLARVA", hatchery, loops=30)
    game.do(medivac, "UNLOADALLAT_MEDIVAC", medivac)
    game.do(templar, "PSISTORM_PSISTORM", (22, 30), loops=10)
    assert orders.listed(scv)[0].task == OrderTask.CONSTRUCT and medivac.passenger_count == 3
    assert list(game.spells.effects(1))
    before = bytes(game.world)

    twin = duplicate(game)
    twin.step(700)
    assert bytes(game.world) == before
    assert twin.all("SupplyDepot")[0].is_ready and twin.all("Ravager") and len(twin.all("Larva")) > 3
    assert twin.find(medivac.tag).passenger_count == 0 and twin.find(victim.tag).hurt_loop > game.loop
    game.step(700)
    assert list(map(bytes, twin.roster.slots)) == list(map(bytes, game.roster.slots))


def test_a_copy_shares_the_map_and_the_tables_and_nothing_that_changes():
    simulation = against_computer(common.Terran, common.Zerg)
    simulation.step(2000)
    twin = simulation.copy()
    assert twin.game.map is simulation.game.map
    assert through_pickle(UNITS["Marine"]) is copy.deepcopy(UNITS["Marine"]) is UNITS["Marine"]

    def records(root):
        found, waiting = {}, [root]
        while waiting:
            value = waiting.pop()
            plain = isinstance(value, dict | list | tuple) or type(value).__module__.startswith("carl_sc2")
            if plain and id(value) not in found:
                found[id(value)] = value
                waiting += gc.get_referents(value)
        return {key for key, value in found.items() if isinstance(value, MemoryRecord)}

    assert len(records(twin)) > 100 and not records(twin) & records(simulation)


def test_a_copy_with_a_seed_goes_its_own_way_and_its_replay_follows():
    simulation = against_computer(common.Terran, common.Protoss)
    simulation.step(500)
    twins = [simulation.copy(seed) for seed in (None, 7, 7, 8)]
    for each in (simulation, *twins):
        each.step(3000)
    original, alike, first, again, other = (each.recorded().checksums for each in (simulation, *twins))
    assert original == alike and first == again and len({original, first, other}) == 3

    replay = twins[1].recorded()
    played_back = Simulation(replay.setup, replay)
    played_back.step(replay.loops)
    assert played_back.recorded().checksums == first
