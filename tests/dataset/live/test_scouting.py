import numpy as np
import pytest
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Difficulty, Race

from carl_sc2 import Advisor, Agent
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.players import Computer
from carl_sc2.dataset.columns import Columns
from carl_sc2.dataset.features import figures
from carl_sc2.dataset.live.observer import Observer
from carl_sc2.dataset.live.scouting import _bases
from carl_sc2.gamedata.units import UNITS
from carl_sc2.learning.weights import WIN, load_model
from tests.bot.staging import MAP, Stage, first_frame, real_first_frame


class Watch:
    def __init__(self, info=None):
        self.stage = Stage()
        self.observer = Observer(info or first_frame(MAP)[1])

    def __call__(self, *names, after=1):
        self.stage.wait(after)
        self.observer.observe(self.stage.shown())
        record = self.observer.record()
        return figures(record, [record.loops], Columns(names))[0].tolist()


def test_enemies_that_were_seen_apart_add_up_and_stay_known_until_they_die():
    watch = Watch()
    first = watch.stage.add("Roach", watch.stage.ahead(9), enemy=True)
    assert watch("known_Roach", "sighted_army_value", "has_sight") == [1, 100, 1]
    tag = first.tag
    watch.stage.remove(first)
    second = watch.stage.add("Roach", watch.stage.ahead(9), enemy=True)
    assert watch("known_Roach", "known_army_value") == [2, 200]
    second.unit_type = UNITS["Ravager"].id
    assert watch("known_Roach", "known_Ravager") == [1, 1]
    watch.stage.remove(second)
    assert watch("known_army_value", "sighted_army_value", "loops_since_army", after=30) == [300, 0, 672]
    watch.stage.observation.raw_data.event.dead_units.append(tag)
    assert watch("known_Roach", "known_Ravager") == [0, 1]


def test_a_look_at_the_enemys_start_is_dated():
    watch = Watch()
    assert watch("loops_since_site_1") == [6720]
    hatchery = watch.stage.add("Hatchery", watch.stage.enemy_start, enemy=True)
    assert watch("loops_since_site_1", "loops_since_site_2", "known_bases") == [0, 6720, 1]
    watch.stage.remove(hatchery)
    assert watch("loops_since_site_1", "known_bases", after=10) == [224, 1]


@pytest.mark.parametrize(("level", "cheats"), [(api.VeryHard, 0), (api.CheatVision, 0), (api.CheatInsane, 1)])
def test_the_game_says_whether_the_enemy_has_extra_income(level, cheats):
    info = api.ResponseGameInfo.FromString(first_frame(MAP)[1].SerializeToString())
    info.player_info[1].difficulty = level
    assert Watch(info)("enemy_cheats") == [cheats]


@pytest.mark.parametrize("name", ["AcropolisLE", "EphemeronLE", "GoldenauraAIE"])
def test_the_sites_lie_where_townhalls_go_on_real_maps(shared, name):
    stage = Stage(frame=real_first_frame(shared, name))
    stage.step()
    bases = stage.bot.view.terrain.bases_by_walk(stage.bot.view.memory.enemy_start)[:4]
    found = np.array(_bases([field for base in stage.bot.view.terrain.bases for field in base.minerals]))
    assert max(abs(found - base.pos).min() for base in bases) < 4


def inputs_with(battlecruisers_at):
    """The win network's, some seconds after the enemy has been given six."""
    advisor = Advisor.load()
    game = LocalGame(MAP, AgentPlayer(Race.Zerg, Agent(advisor=advisor)), Computer(Race.Terran, Difficulty.VeryEasy))
    game.play(until=lambda game: game.seconds > 2)
    if battlecruisers_at:
        place, request = battlecruisers_at(game.agents[1].view), api.RequestDebug()
        created = request.debug.add().create_unit
        created.unit_type, created.owner, created.quantity = UNITS["Battlecruiser"].id, 2, 6
        created.pos.x, created.pos.y = place.real, place.imag
        game.simulation.debug(1, request)
    game.play(until=lambda game: game.seconds > 15)
    record = advisor._record()
    return figures(record, record.stat_loops, load_model(WIN).columns).tolist(), advisor.enemy()


def test_nothing_unseen_reaches_an_input():
    plain = inputs_with(None)
    assert inputs_with(lambda view: view.memory.enemy_start.pos) == plain
    inputs, forecast = inputs_with(lambda view: view.terrain.home.pos)
    assert inputs != plain[0] and forecast.known == {"Battlecruiser": 6}
