import pytest

from carl_sc2.arena.transfer.territory.campaign import Campaign
from carl_sc2.arena.transfer.territory.commander import TerritoryCommander
from carl_sc2.arena.transfer.territory.drill import drill
from carl_sc2.arena.transfer.territory.features import FEATURES, REWARD_WEIGHTS
from carl_sc2.arena.transfer.territory.tactics import TACTICS
from carl_sc2.layers.commands import Commands
from carl_sc2.layers.goals import Mission, Mode
from carl_sc2.layers.tactical.tactics import ATTACK, CONQUER, EXPLORE, RETREAT
from carl_sc2.learning.cases.learner import CaseLearner
from carl_sc2.learning.cases.library import CaseLibrary
from carl_sc2.learning.cases.task import Task
from tests.bot.staging import Stage


class Field:
    """Six stalkers in our territory, a free one, and a far one that has two enemies whom we have not seen."""

    def __init__(self, shared):
        self.stage = Stage(shared)
        terrain = self.look().terrain
        self.ours, self.free, self.far = places = [terrain.bases[index].pos for index in (1, 3, -2)]
        self.stage.add("Stalker", self.ours, 6)
        routes = {place: terrain.ground.routes_to(place) for place in places}
        self.campaign = Campaign(routes, [self.ours], 2, 240, self.look())

    def look(self):
        self.stage.step()
        self.stage.observation.raw_data.ClearField("event")
        return self.stage.bot.view

    def update(self):
        self.campaign.update(self.look())
        return self.campaign

    def march(self, place):
        tags = {unit.tag for unit in self.campaign.field_army}
        for unit in self.stage.own():
            if unit.tag in tags:
                unit.pos.x, unit.pos.y = place.real, place.imag

    def kill(self, *units):
        self.stage.observation.raw_data.event.dead_units.extend([unit.tag for unit in units])
        self.stage.remove(*units)

    def mission(self, tactic):
        campaign = self.update()
        return TACTICS[tactic](campaign, campaign.field_army)


@pytest.fixture
def field(shared):
    return Field(shared)


def test_an_enemy_territory_is_known_only_once_seen_and_until_found_empty(field):
    assert field.update().enemy_territories == []
    assert (field.mission(ATTACK).mode, field.mission(ATTACK).target) == (Mode.HOLD, field.ours)
    enemy = field.stage.add("Stalker", field.far, enemy=True)
    field.update()
    field.stage.remove(enemy)
    assert field.update().enemy_territories == [field.far]
    assert (field.mission(ATTACK).mode, field.mission(ATTACK).target) == (Mode.FIGHT, pytest.approx(field.far))
    field.march(field.far)
    assert (field.update().enemy_territories, field.campaign.killed) == ([], 0)


def test_conquering_needs_a_clear_territory_and_leaves_the_two_weakest(field):
    assert field.mission(CONQUER).target == field.free
    field.march(field.free)
    enemy = field.stage.add("Stalker", field.free + 5, enemy=True)
    field.mission(CONQUER)
    assert list(field.campaign.garrisons) == [field.ours]
    hurt = [unit for unit in field.stage.own("Stalker") if unit.tag not in field.campaign.garrisons[field.ours]][-2:]
    for unit in hurt:
        unit.shield = 0
    field.kill(enemy)
    field.mission(CONQUER)
    assert set(field.campaign.garrisons[field.free]) == {unit.tag for unit in hurt}
    assert (len(field.campaign.field_army), field.campaign.killed) == (2, 1)


def test_a_territory_is_ours_while_one_of_its_garrison_lives(field):
    first, second = (field.campaign.view.own[tag] for tag in field.campaign.garrisons[field.ours])
    field.kill(first)
    assert field.ours in field.update().garrisons
    field.kill(second)
    assert not field.update().garrisons


def test_retreat_breaks_off_and_explore_goes_where_we_have_not_looked(field):
    field.march(field.free)
    assert (field.mission(RETREAT).mode, field.mission(RETREAT).target) == (Mode.FLEE, field.ours)
    field.stage.wait(10)
    field.campaign.view.memory.seen_loops[:] = 100
    field.campaign.view.memory.seen_loops[int(field.far.imag), int(field.far.real)] = 50
    assert field.mission(EXPLORE).target == field.far


def test_a_trial_ends_when_the_enemy_is_dead_and_no_more_can_be_taken(field):
    enemies = [field.stage.add("Stalker", field.far, enemy=True) for _ in range(2)]
    field.update()
    field.kill(*field.update().in_sight)
    assert field.update().killed == len(enemies) and not field.campaign.is_over
    field.kill(*field.campaign.field_army[1:])
    assert field.update().is_over


def test_a_trial_ends_at_its_time_limit(field):
    field.stage.wait(239)
    assert not field.update().is_over
    field.stage.wait(1)
    assert field.update().is_over


def test_a_tactic_lasts_until_something_comes_of_it_which_is_its_reward(field):
    library = CaseLibrary(Task("test", "PvP", tuple(FEATURES), (EXPLORE,)))
    commander = TerritoryCommander(learner := CaseLearner(library), FEATURES)
    commander.begin(field.campaign)

    def decisions_after(seconds):
        field.stage.wait(seconds)
        commander.command(field.look(), None)
        return len(commander.tactics)

    assert [decisions_after(0), decisions_after(30)] == [1, 1]
    field.stage.add("Stalker", field.far, enemy=True)
    assert decisions_after(1) == 2
    assert library.utilities[0, 0] == pytest.approx(learner.parameters.alpha * REWARD_WEIGHTS["enemy_territories"])
    assert [decisions_after(39), decisions_after(2)] == [2, 3]
    assert 0 <= library.states.min() <= library.states.max() <= 1


def test_troops_fire_at_the_weakest_in_range_unless_they_flee(field):
    field.stage.add("Stalker", field.ours + 3, enemy=True)
    weakest = field.stage.add("Stalker", field.ours + 5, enemy=True, shield=1)
    campaign = field.update()

    def orders(mode):
        tags = tuple(unit.tag for unit in campaign.field_army)
        drill(campaign.view, [Mission(tags, mode, field.free)], commands := Commands())
        return [(command.ability, getattr(command.target, "tag", command.target)) for command in commands]

    assert orders(Mode.HOLD) == [("ATTACK", weakest.tag)] * 4
    assert orders(Mode.FLEE) == [("MOVE", field.free)] * 4
