import copy
import itertools

import pytest
from s2clientprotocol import raw_pb2

from carl_sc2.arena.scenarios.layout import PlacedGroup, ScenarioLayout
from carl_sc2.arena.transfer.territory.commander import TerritoryCommander
from carl_sc2.arena.transfer.territory.features import FEATURES, REWARD_WEIGHTS
from carl_sc2.arena.transfer.territory.micro import control_troops
from carl_sc2.arena.transfer.territory.state import TrialState
from carl_sc2.arena.transfer.territory.tactics import TACTICS
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from carl_sc2.gamedata.units import UNITS
from carl_sc2.layers.commands import Commands
from carl_sc2.layers.goals import Mission, Mode
from carl_sc2.layers.tactical.tactics import ATTACK, CONQUER, EXPLORE, RETREAT
from carl_sc2.learning.cases.learner import CaseLearner
from carl_sc2.learning.cases.library import CaseLibrary
from carl_sc2.learning.cases.task import Task


class Board:
    """Six stalkers in our territory, a free one, and a far one that has two enemies whom we have not seen.

    The agent is shown a game's first observation, as the test has edited it.
    """

    def __init__(self, game):
        self.agent, self.response = game.agents[1], copy.deepcopy(game.sides[1].observation)
        self.raw, self._tags = self.response.observation.raw_data, itertools.count(1)
        terrain = self.agent.view.terrain
        self.ours, self.free, self.far = places = [terrain.bases[index].pos for index in (1, 3, -2)]
        self.stalkers = [self.add(self.ours + 0.8 * complex(index % 4, index // 4)) for index in range(6)]
        routes = {place: terrain.ground.routes_to(place) for place in places}
        enemies = (PlacedGroup("Stalker", 2, self.far, {}, "hold", ()),)
        layout = ScenarioLayout((), enemies, routes, (self.ours,), (self.far,), (0j, 0j), None, 0, terrain)
        self.trial = TrialState(layout, 240, self.look())

    def add(self, at, *, enemy=False, shield=UNITS["Stalker"].shields):
        kind = UNITS["Stalker"]
        side = {"alliance": raw_pb2.Enemy, "owner": 2} if enemy else {"alliance": raw_pb2.Self, "owner": 1}
        life = {"health": kind.health, "health_max": kind.health, "shield": shield, "shield_max": kind.shields}
        state = {"pos": {"x": at.real, "y": at.imag}, "display_type": raw_pb2.Visible, "build_progress": 1}
        return self.raw.units.add(tag=next(self._tags), unit_type=kind.id, **side, **life, **state)

    def remove(self, *units):
        for tag in [unit.tag for unit in units]:
            del self.raw.units[[unit.tag for unit in self.raw.units].index(tag)]

    def wait(self, seconds):
        self.response.observation.game_loop += round(seconds * LOOPS_PER_SECOND)

    def look(self):
        view = self.agent.observe(copy.deepcopy(self.response))
        self.raw.ClearField("event")
        return view

    def update(self):
        self.trial.update(self.look())
        return self.trial

    def march(self, place):
        tags = {unit.tag for unit in self.trial.field_army}
        for unit in self.raw.units:
            if unit.tag in tags:
                unit.pos.x, unit.pos.y = place.real, place.imag

    def kill(self, *units):
        self.raw.event.dead_units.extend([unit.tag for unit in units])
        self.remove(*units)

    def mission(self, tactic):
        trial = self.update()
        return TACTICS[tactic](trial, trial.field_army)


@pytest.fixture
def board(new_game):
    return Board(new_game)


def test_an_enemy_territory_is_known_only_once_seen_and_until_found_empty(board):
    assert board.update().enemy_territories == []
    assert (board.mission(ATTACK).mode, board.mission(ATTACK).target) == (Mode.HOLD, board.ours)
    enemy = board.add(board.far, enemy=True)
    board.update()
    board.remove(enemy)
    assert board.update().enemy_territories == [board.far]
    assert (board.mission(ATTACK).mode, board.mission(ATTACK).target) == (Mode.FIGHT, pytest.approx(board.far))
    board.march(board.far)
    assert (board.update().enemy_territories, board.trial.killed) == ([], 0)


def test_conquering_needs_a_clear_territory_and_leaves_the_two_weakest(board):
    assert board.mission(CONQUER).target == board.free
    board.march(board.free)
    enemy = board.add(board.free + 5, enemy=True)
    board.mission(CONQUER)
    assert list(board.trial.garrisons) == [board.ours]
    hurt = [unit for unit in board.stalkers if unit.tag not in board.trial.garrisons[board.ours]][-2:]
    for unit in hurt:
        unit.shield = 0
    board.kill(enemy)
    board.mission(CONQUER)
    assert set(board.trial.garrisons[board.free]) == {unit.tag for unit in hurt}
    assert (len(board.trial.field_army), board.trial.killed) == (2, 1)


def test_a_territory_is_ours_while_one_of_its_garrison_lives(board):
    first, second = (board.trial.view.own[tag] for tag in board.trial.garrisons[board.ours])
    board.kill(first)
    assert board.ours in board.update().garrisons
    board.kill(second)
    assert not board.update().garrisons


def test_retreat_breaks_off_and_explore_goes_where_we_have_not_looked(board):
    board.march(board.free)
    assert (board.mission(RETREAT).mode, board.mission(RETREAT).target) == (Mode.FLEE, board.ours)
    board.wait(10)
    board.trial.view.memory.seen_loops[:] = 100
    board.trial.view.memory.seen_loops[int(board.far.imag), int(board.far.real)] = 50
    assert board.mission(EXPLORE).target == board.far


def test_explore_unites_a_split_army_first_but_does_not_turn_back_for_a_straggler(board):
    def goes_back():
        board.update()
        main, rest = sorted(board.trial.squads, key=len, reverse=True)
        assert abs(TACTICS[EXPLORE](board.trial, rest).target - board.ours) < 5
        return abs(TACTICS[EXPLORE](board.trial, main).target - rest[0].pos) < 2

    board.add(board.far)
    assert not goes_back()
    board.add(board.far + 1)
    assert goes_back()


def test_the_features_tell_shields_contact_and_the_odds_of_an_attack(board):
    def features():
        board.update()
        return [FEATURES[name](board.trial) for name in ("shields", "target_odds", "contact", "cleared")]

    assert features() == [1, 1, 0, 0]
    board.add(board.ours, shield=0)
    for _ in range(8):
        board.add(board.far, enemy=True)
    assert features() == [0.8, pytest.approx(0.33, abs=0.12), 0, 0]
    board.add(board.ours + 8, enemy=True)
    _, odds, contact, _ = features()
    assert odds > 0.75 and contact == 1


def test_a_trial_ends_when_the_enemy_is_dead_and_no_more_can_be_taken(board):
    enemies = [board.add(board.far, enemy=True) for _ in range(2)]
    board.update()
    board.kill(*board.update().in_sight)
    assert board.update().killed == len(enemies) and not board.trial.is_over
    board.kill(*board.trial.field_army[1:])
    assert board.update().is_over


def test_a_trial_ends_at_its_time_limit(board):
    board.wait(239)
    assert not board.update().is_over
    board.wait(1)
    assert board.update().is_over


def test_a_tactic_lasts_until_something_comes_of_it_which_is_its_reward(board):
    library = CaseLibrary(Task("test", "PvP", tuple(FEATURES), (EXPLORE,)))
    commander = TerritoryCommander(learner := CaseLearner(library), FEATURES)
    commander.begin(board.trial)

    def decisions_after(seconds):
        board.wait(seconds)
        commander.command(board.look(), None)
        return len(commander.tactics)

    assert [decisions_after(0), decisions_after(30)] == [1, 1]
    board.add(board.far, enemy=True)
    assert decisions_after(1) == 2
    assert library.utilities[0, 0] == pytest.approx(learner.parameters.alpha * REWARD_WEIGHTS["enemy_territories"])
    assert [decisions_after(39), decisions_after(2)] == [2, 3]
    assert 0 <= library.states.min() <= library.states.max() <= 1


def test_troops_fire_at_the_weakest_in_range_unless_they_flee(board):
    sight = board.raw.map_state.visibility
    sight.data = bytes([2]) * len(sight.data)
    board.add(board.ours + 3, enemy=True)
    weakest = board.add(board.ours + 5, enemy=True, shield=1)
    trial = board.update()

    def orders(mode):
        tags = tuple(unit.tag for unit in trial.field_army)
        control_troops(trial.view, [Mission(tags, mode, board.free)], commands := Commands())
        return [(command.ability, getattr(command.target, "tag", command.target)) for command in commands]

    assert orders(Mode.HOLD) == [("ATTACK", weakest.tag)] * 4
    assert orders(Mode.FLEE) == [("MOVE", board.free)] * 4
