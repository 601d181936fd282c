"""Cases decide when the army leaves and which operation starts, and go on learning in play."""

import math
from dataclasses import replace

import pytest

from benchmarks.bot_ablations import RandomTactics
from carl_sc2 import OPERATIONS, Agent, Mode, Operation, OperationSettings, Parts, Phase, ScenarioGame, TacticalSettings
from carl_sc2.arena.built_in import NO_CASES
from carl_sc2.gamedata.units import Race
from carl_sc2.layers.goals import Stance
from carl_sc2.layers.options import ACTIONS, HORIZON_SECONDS, OPTION_PARAMETERS, PASS, TAKE, Options, trade_from
from carl_sc2.layers.shipped import shipped_cases, starting_library
from carl_sc2.layers.strategic.controller import Situation
from carl_sc2.layers.strategic.early_attack import EARLY_ATTACK
from carl_sc2.layers.strategic.stance import StanceChooser, confidence
from carl_sc2.layers.tactical.operations.choice import best_by_cases
from carl_sc2.learning.cases.library import CaseLibrary
from carl_sc2.learning.cases.task import Task
from tests.bot.staging import Stage
from tests.layers.test_late_game import seen
from tests.layers.test_operations import Waiting, scenario


@pytest.fixture
def stage():
    return Stage()


class Taught(Options):
    """For each option, `gains` gives that of taking it with every feature at 0, and with every one at 1."""

    def __init__(self, gains, evidence=1e4, **more):
        self.opened = {}

        def library(name, features):
            states = [[level] * len(features) for level in (0, 1) if name in gains]
            utilities = [[0, gain] for gain in gains.get(name, ())]
            task = Task(name, "TvT", features, ACTIONS)
            return self.opened.setdefault(name, CaseLibrary(task, states, utilities, [[evidence] * 2] * len(states)))

        super().__init__(library, replace(OPTION_PARAMETERS, epsilon=0, retrieve_radius=3), 0, **more)


def stances(options, feared, threats=(), marines=40, times=8, race=Race.ZERG, start=0):
    stage, chooser, chosen = Stage(race), StanceChooser(), [Stance.GROW]
    stage.add("Marine", stage.ahead(12), marines)
    stage.townhall.ideal_harvesters = 16
    stage.wait(start)
    for _ in range(times):
        stage.wait(10)
        situation = Situation(frozenset(threats), feared, options=options)
        chosen.append(chooser.choose(seen(stage), situation, chosen[-1]))
    return "".join(stance[0] for stance in chosen[1:])


def test_cases_send_out_an_army_that_the_rule_keeps_at_home():
    assert stances(Taught({}), 3500) == stances(Taught({EARLY_ATTACK: (-1, -1)}), 3500) == "g" * 8
    assert stances(Taught({EARLY_ATTACK: (1, 1)}), 3500) == "p" * 8


def test_terran_leaves_early_by_its_prior_unless_the_cases_know_better():
    assert stances(Taught({}), 3500, race=Race.TERRAN) == "p" * 8
    assert stances(Taught({EARLY_ATTACK: (-1, -1)}), 3500, race=Race.TERRAN) == "g" * 8


def test_an_early_attack_is_called_off_at_once_by_an_all_in_or_a_far_larger_army():
    for change in {"threats": frozenset(["all_in"])}, {"enemy_army_value": 20_000}:
        stage, chooser = Stage(), StanceChooser()
        stage.add("Marine", stage.ahead(12), 40)
        situation = Situation(enemy_army_value=3500, options=Taught({EARLY_ATTACK: (1, 1)}))
        assert chooser.choose(seen(stage), situation, Stance.GROW) == Stance.PRESS
        stage.wait(2)
        assert chooser.choose(seen(stage), replace(situation, **change), Stance.PRESS) == Stance.GROW


def test_the_margin_of_an_attack_by_rule_does_not_keep_an_early_attack_going():
    stage, chooser = Stage(), StanceChooser()
    stage.add("Marine", stage.ahead(12), 40)
    situation = Situation(enemy_army_value=2500, options=Taught({EARLY_ATTACK: (1, 1)}))
    assert 0.55 < confidence(seen(stage), situation) < 0.6
    for last, threats, stance in (Stance.GROW, (), Stance.PRESS), (Stance.PRESS, ["all_in"], Stance.GROW):
        assert chooser.choose(seen(stage), replace(situation, threats=frozenset(threats)), last) == stance
        stage.wait(10)


def test_the_army_regroups_after_a_routed_attack_before_it_leaves_early():
    stage, chooser, chosen = Stage(), StanceChooser(), [Stance.GROW]
    stage.add("Marine", stage.ahead(12), 40)
    stage.townhall.ideal_harvesters = 16
    options = Taught({EARLY_ATTACK: (1, 1)})
    for feared in 500, *[6000] * 5:
        stage.wait(10)
        chosen.append(chooser.choose(seen(stage), Situation(enemy_army_value=feared, options=options), chosen[-1]))
    assert "".join(stance[0] for stance in chosen[1:]) == "pgggpp"


def test_an_early_attack_is_renewed_beyond_the_middle_of_the_map():
    stage, chooser, chosen = Stage(), StanceChooser(), Stance.GROW
    situation = Situation(enemy_army_value=3500, options=Taught({EARLY_ATTACK: (1, 1)}))
    stage.townhall.ideal_harvesters = 16
    marines = [stage.add("Marine", stage.ahead(12)) for _ in range(40)]
    for _ in range(8):
        chosen = chooser.choose(view := seen(stage), situation, chosen)
        assert chosen == Stance.PRESS
        far = view.terrain.to_home.ahead(view.memory.enemy_start.pos, 35)
        for marine in marines:
            marine.pos.x, marine.pos.y = far.real, far.imag
        stage.wait(10)
    assert view.advance(far) > 0.6


def test_early_technology_keeps_the_army_at_home_only_for_a_time():
    assert stances(Taught({EARLY_ATTACK: (1, 1)}), 3500, ["tech"], times=6, start=500) == "gggppp"


@pytest.mark.parametrize(
    "given", [{"threats": ["all_in"]}, {"threats": ["tech"]}, {"marines": 10, "feared": 600}, {"feared": 20_000}]
)
def test_no_early_attack_is_offered_against_an_all_in_or_with_no_chance(given):
    options = Taught({EARLY_ATTACK: (5, 5)})
    assert stances(options, **{"feared": 3500} | given) == "g" * 8 and not options.opened


def test_an_intervention_is_told_the_choice_and_replaces_it_for_the_whole_commitment():
    points = []
    options = Taught({}, intervene=lambda point: points.append(point) or (TAKE if len(points) == 1 else None))
    assert stances(options, 3500) == "p" * 6 + "gg"
    assert (points[0].name, points[0].chosen, len(points[0].state)) == (EARLY_ATTACK, PASS, 9)
    assert all(0 <= feature <= 1 for point in points for feature in point.state)


def offer(name, size, prior):
    return Operation(name, [1], 0j, [Phase(Mode.FIGHT)], features={"size": size}, prior=prior)


def test_cases_choose_among_kinds_and_sizes_and_can_overrule_the_prior(stage):
    small, large, drop = offer("raid", 0, -0.1), offer("raid", 1, -0.1), offer("drop", 0.5, 0.2)
    chosen = [
        best_by_cases(Taught(gains), seen(stage), [small, large, drop])
        for gains in ({}, {"raid": (-1, 3)}, {"raid": (3, -1)}, {"drop": (-1, -1)})
    ]
    assert list(map(id, chosen)) == list(map(id, [drop, large, small, None]))


def test_an_option_that_goes_badly_in_play_is_given_up(stage):
    options, taken = Taught({"raid": (0.5, 0.5)}, evidence=50), []
    for _ in range(60):
        view = seen(stage)
        taken.append(options.takes("raid", view, {"size": 0.5}, 0.2))
        view.memory.lost_value += 600 * taken[-1]
        stage.wait(HORIZON_SECONDS + 1)
        options.review(seen(stage))
    assert taken[0] and sum(taken[-20:]) < 5 and options.opened["raid"].trials == 60


def test_passing_again_and_again_counts_once_in_a_minute(stage):
    options = Taught({})
    for _ in range(12):
        options.takes("raid", seen(stage), {"size": 0.5}, -0.1)
        stage.wait(6)
    assert options.opened["raid"].decisions == 2


def test_a_worker_weighs_more_than_a_marine_of_its_price_and_less_in_a_larger_game(stage):
    def loss(name):
        unit = stage.add(name, stage.ahead(5))
        reward = trade_from(seen(stage))
        stage.response.observation.raw_data.event.dead_units[:] = [unit.tag]
        stage.remove(unit)
        return -reward(seen(stage))

    marine, worker = loss("Marine"), loss("SCV")
    stage.add("Battlecruiser", stage.ahead(5), 10)
    assert worker > 2 * marine > 6 * loss("Marine") > 0


def test_an_operation_that_is_left_to_the_cases_has_no_head_start_unless_it_is_enabled():
    def prior(**settings):
        parts = Parts(tactical_settings=TacticalSettings(operations=OperationSettings(**settings)))
        return parts.enabled_operations()["hold a position"].prior({})

    assert prior(left_to_cases=["Hold a position"]) < 0 < OPERATIONS["hold a position"].prior({})
    assert prior(left_to_cases=["hold a position"], enabled=["hold a position"]) > 0


def test_the_shipped_cases_fit_the_decisions_that_the_bot_makes_and_the_ablation_gets_none():
    points = []
    agent = Agent(Parts(strategy=Waiting))
    agent.intervention = points.append
    game = ScenarioGame(scenario({"Medivac": 1, "Marine": 24}), agent, seed=1)
    for _ in range(100):
        game.step()
    stances(Taught({}, intervene=points.append), 3500, times=1)
    drop = next(point.task for point in points if point.name == "medivac drop")
    assert len(starting_library(drop).cases) > 100
    assert starting_library(replace(drop, scenario=f"{NO_CASES.scenario}: medivac drop")) is None
    assert {library.task.features for library in shipped_cases()[3:]} == {drop.features, points[-1].task.features}


def test_a_bot_with_its_own_prior_or_random_tactics_explores_every_tactic():
    def tried(parts):
        parameters = replace(parts.learning_parameters(), epsilon=1e9)
        learner = parameters.learner(CaseLibrary(Task("", "TvT", ("a",), ("Good", "Poor"))))
        return {learner.decide([0], prior={"Good": head_start}).action for head_start in [3, math.inf] * 20}

    assert tried(Parts()) == {"Good"}
    assert tried(Parts(prior=lambda squad: {})) == tried(RandomTactics.parts) == {"Good", "Poor"}


def test_a_users_chooser_is_not_offered_what_is_left_to_the_cases():
    settings = TacticalSettings(operations=OperationSettings(enabled=(), left_to_cases=["raid"]))
    assert list(Parts(tactical_settings=settings).enabled_operations()) == ["raid"]
    assert not Parts(tactical_settings=settings, choose_operation=print).enabled_operations()


def test_a_copy_of_an_agent_has_no_intervention():
    agent = Agent()
    agent.intervention = print
    assert agent.copy().intervention is None
