"""CARL with random tactics, or without one learned part, to be played against the whole one.

carl arena --race terran --opponent benchmarks/bot_ablations.py:RandomTactics:terran --games 20
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sc2.data import Race

from carl_sc2 import Agent, CarlBot, CaseStore, Goal, Parts, Situation, Strategy, View
from carl_sc2.arena.built_in import make_agent
from carl_sc2.arena.players import NO_CASES, NO_MODELS, Carl
from carl_sc2.arena.transfer.learners import ALWAYS_RANDOM
from carl_sc2.common.engines import SIMULATOR
from carl_sc2.dataset.catalog import BY_UNIT_NAME, THINGS
from carl_sc2.learning.advice import Advisor


class RandomTactics(CarlBot):
    parts = Parts(parameters=ALWAYS_RANDOM)


class NoBuildNetwork(Advisor):
    def next_builds(self) -> list[tuple[str, float]]:
        return []


class NoWinNetwork(Advisor):
    win_probability = 0.5

    def enemy(self) -> None:
        """The hand-coded estimate stands in."""


class ExpectsMoreOfTheSame(Strategy):
    """With no win network, the fight model still judges: against the known army, grown to the estimate."""

    def plan(self, view: View, situation: Situation) -> Goal:
        growth = max(0, situation.enemy_fielded_value / max(1, view.enemy_army_value) - 1)
        known = Counter(BY_UNIT_NAME.get(unit.kind.name) for unit in view.enemy_army if unit.kind.is_army)
        expected = {THINGS[number].name: growth * count for number, count in known.items() if number is not None}
        hidden = {name: view.settings.strategic.unseen_weight * count for name, count in expected.items()}
        return super().plan(view, replace(situation, hidden_enemy=hidden, expected_enemy=expected))


def built_in(name: str, seed: int) -> Agent:
    return make_agent(Carl(Race.Random, name), seed)


def advised(advisor: type[Advisor], strategy: type[Strategy], seed: int) -> Agent:
    cases = CaseStore(engine=SIMULATOR)
    return Agent(Parts(strategy=strategy), cases=cases, advisor=advisor.load(), seed=seed, library_name="")


ABLATIONS: dict[str, Callable[[int], Agent]] = {
    "models": partial(built_in, NO_MODELS),
    "cases": partial(built_in, NO_CASES),
    "win": partial(advised, NoWinNetwork, ExpectsMoreOfTheSame),
    "build": partial(advised, NoBuildNetwork, Strategy),
}
