import pytest
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.simulator.computer import ComputerPlayer, run_until
from carl_sc2.simulator.engine import debug
from carl_sc2.simulator.engine.commands import Command
from carl_sc2.simulator.engine.game import Game
from carl_sc2.simulator.engine.player import Outcome
from carl_sc2.simulator.maps.builtin import BUILT_IN, empty_128

RACES = [Race.TERRAN, Race.PROTOSS, Race.ZERG]
MINUTE = 1344
COMPUTER, OPPONENT = 1, 2


@pytest.fixture(scope="module")
def game_map():
    return BUILT_IN["GraniteGate"]()


def started(game_map, race, level=api.VeryHard, build=api.Timing, minutes=0):
    """A game of the computer against a Terran who gives no orders."""
    game = Game(game_map, [race, Race.TERRAN], seed=1)
    computer = ComputerPlayer(game, COMPUTER, level, build, seed=1)
    run_until(game, [computer], round(minutes * MINUTE))
    return game, computer


def owned(game, player, *names):
    return [unit for unit in game.players[player].units.values() if unit.type.name in names]


def spawn(game, name, player, point, count):
    debug.create_unit(game, UNITS[name].id, player, point, count)
    return tuple(unit.tag for unit in owned(game, player, name)[-count:])


def raid(game, name, count):
    """Puts enemies by the computer's town hall and has them attack."""
    x, y = game.players[COMPUTER].start
    tags = spawn(game, name, OPPONENT, (x + 1, y + 6), count)
    game.command(OPPONENT, Command(ABILITIES["ATTACK"].id, tags, (x, y)))
    return tags


def positions(game):
    return [(unit.type_id, unit.x, unit.y) for unit in game.players[COMPUTER].units.values()]


@pytest.mark.parametrize("race", RACES)
def test_it_keeps_the_real_pace_scouts_expands_and_wins(game_map, race):
    game, computer = started(game_map, race, minutes=6)
    assert 37 <= len(computer.state.own.workers) <= 48
    assert 1400 <= computer.state.own.soldiers.strength <= 2300
    assert len(computer.state.own.townhalls) >= 2
    assert computer.state.intel.structures
    run_until(game, [computer], 12 * MINUTE)
    assert game.results[COMPUTER] == Outcome.VICTORY
    assert not game.players[COMPUTER].unmodelled


def test_a_level_beats_the_one_two_below_it(game_map):
    game = Game(game_map, [Race.PROTOSS, Race.PROTOSS], seed=1)
    computers = [ComputerPlayer(game, 1, api.Hard, api.Timing), ComputerPlayer(game, 2, api.Medium, api.Timing)]
    run_until(game, computers, 25 * MINUTE)
    assert game.results[1] == Outcome.VICTORY


def test_the_air_build_flies_and_the_rush_comes_early(game_map):
    _, air = started(game_map, Race.PROTOSS, build=api.Air, minutes=6.5)
    assert air.state.own.named("VoidRay")
    assert air.state.game.players[OPPONENT].account.taken_life == 0
    rush, _ = started(game_map, Race.PROTOSS, build=api.Rush, minutes=7.5)
    assert rush.players[OPPONENT].account.taken_life > 500


def test_the_same_seed_gives_the_same_play(game_map):
    first, second = (started(game_map, Race.ZERG, build=api.RandomBuild, minutes=3)[0] for _ in range(2))
    assert positions(first) == positions(second)


@pytest.mark.parametrize(("level", "notices"), [(api.VeryHard, False), (api.CheatVision, True)])
def test_only_a_cheating_level_notices_an_air_force_in_the_fog(game_map, level, notices):
    game, computer = started(game_map, Race.ZERG, level)
    spawn(game, "Battlecruiser", OPPONENT, game.players[OPPONENT].start, 2)
    run_until(game, [computer], MINUTE // 2)
    assert (computer.state.intel.army.air > 0) == notices
    assert bool(computer.state.intel.structures) == notices


@pytest.mark.parametrize(("level", "factor"), [(api.CheatVision, 1), (api.CheatMoney, 1), (api.CheatInsane, 1.2)])
def test_the_cheating_levels_start_with_their_income(game_map, level, factor):
    game, _ = started(game_map, Race.PROTOSS, level, minutes=0.2)
    assert game.players[COMPUTER].account.income_factor == pytest.approx(factor)


@pytest.mark.parametrize("race", RACES)
def test_its_workers_beat_off_a_worker_rush_and_go_back_to_work(game_map, race):
    game, computer = started(game_map, race, minutes=0.7)
    tags = raid(game, "SCV", 8)
    run_until(game, [computer], 2 * MINUTE)
    assert not any(map(game.find, tags))
    assert not game.results
    assert game.players[COMPUTER].account.idle_worker_count <= 1


@pytest.mark.parametrize("race", RACES)
def test_it_finds_and_shoots_down_a_cloaked_flier(game_map, race):
    game, computer = started(game_map, race, minutes=5)
    game.players[OPPONENT].ignores_tech = True
    (tag,) = raid(game, "Banshee", 1)
    game.find(tag).energy = 200
    game.command(OPPONENT, Command(ABILITIES["BEHAVIOR_CLOAKON_BANSHEE"].id, (tag,)))
    run_until(game, [computer], 5 * MINUTE + 8)
    game.step(8)
    assert game.find(tag).stats.cloaked
    run_until(game, [computer], 7 * MINUTE)
    assert game.find(tag) is None


def test_it_hunts_down_a_structure_hidden_in_a_far_corner(game_map):
    game, computer = started(game_map, Race.PROTOSS, minutes=5)
    x0, _, _, y1 = game_map.playable
    spawn(game, "BarracksFlying", OPPONENT, (x0 + 2, y1 - 2), 1)
    run_until(game, [computer], 20 * MINUTE)
    assert game.results[COMPUTER] == Outcome.VICTORY


def test_it_concedes_once_it_can_never_mine_again(game_map):
    game, computer = started(game_map, Race.TERRAN, api.Easy, minutes=1)
    for unit in owned(game, COMPUTER, "SCV", "CommandCenter"):
        debug.kill_unit(game, unit.tag)
    run_until(game, [computer], 2 * MINUTE)
    assert game.results[COMPUTER] == Outcome.DEFEAT
    assert game.players[COMPUTER].structure_count > 0


def test_it_plays_on_without_workers_early_in_a_game(game_map):
    game, computer = started(game_map, Race.TERRAN, api.Easy)
    game.players[COMPUTER].account.minerals = 0
    for unit in owned(game, COMPUTER, "SCV"):
        debug.kill_unit(game, unit.tag)
    run_until(game, [computer], 4 * MINUTE)
    assert not game.results


def test_it_rebuilds_a_lost_town_hall_rather_than_concede(game_map):
    game, computer = started(game_map, Race.PROTOSS, api.Easy, minutes=4)
    debug.kill_unit(game, owned(game, COMPUTER, "Nexus")[0].tag)
    run_until(game, [computer], 5 * MINUTE)
    assert not game.results
    assert owned(game, COMPUTER, "Nexus")


def test_it_does_nothing_on_a_map_without_starts():
    game = Game(empty_128(), [Race.TERRAN, Race.ZERG], melee=False)
    run_until(game, [ComputerPlayer(game, OPPONENT, api.Hard)], 400)
    assert (game.loop, game.results) == (400, {})
