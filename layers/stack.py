"""The three layers, one above the other. Goals go down, and only outcomes come up."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from ..gamedata.units import Race
from ..learning.cases.library import CaseLibrary
from ..learning.cases.store import CaseStore
from ..learning.cases.task import Task
from .commands import Commands
from .decision_points import Intervention
from .faults import Faults, name_of
from .goals import Goal, Mission, Stance
from .options import ACTIONS, Options
from .parts import Parts
from .reactive.controller import ReactiveController
from .shipped import starting_library
from .strategic.controller import Advice, StrategicController
from .strategic.learner import choose_opening
from .strategic.openings import openings_for
from .strategic.planner import Strategy
from .tactical.controller import TacticalController
from .tactical.learner import OUR_FEATURES, OUR_TACTICS
from .tactical.parts import TacticalParts
from .view import View

SHORTEST_TIE_SECONDS = 1200
"""An earlier tie is a time limit, which says nothing of the opening."""

FINAL_REWARDS = {"victory": 2.0, "defeat": -2.0}


class Stack:
    def __init__(
        self,
        parts: Parts,
        first: View,
        enemy_race: Race | None,
        cases: CaseStore,
        advice: Advice | None,
        seed: int,
        faults: Faults,
        on_decision: Callable[[dict[str, Any]], None],
        intervene: Intervention,
        is_random: bool = False,
    ) -> None:
        """`enemy_race` is None against Random, and `is_random` says that our own race was dealt."""
        race = first.race.race
        self._cases = cases
        self._faults = faults
        self._matchup = f"{race.name[0]}v{enemy_race.name[0] if enemy_race else 'R'}"
        openings = openings_for(race, ())
        with faults.survive("openings"):
            openings = openings_for(race, parts.openings, is_random=is_random)
        self.opening = choose_opening(
            openings, cases.past_games(self._matchup), enemy_race, first.memory.enemy_cheats, first.settings.strategic
        )
        self._game = cases.note_game(self._matchup, self.opening.name)

        self._scenario = parts.scenario
        self._options = Options(self._option_library, parts.option_parameters, seed, intervene)
        self._strategic = StrategicController(advice, faults, None if parts.commander else self._options)
        self._strategy, self._stand_in = parts.strategy(self.opening), Strategy(self.opening)
        learning = parts.tactics, parts.prior, parts.features, parts.score, parts.learning_parameters()
        self._tactical = parts.commander or TacticalController(
            TacticalParts(*learning, parts.enabled_operations(), parts.choose_operation),
            self._library(task(parts, self._matchup)),
            self._options,
            seed,
            faults,
            on_decision,
            intervene,
        )
        self.operations = self._tactical.operations if isinstance(self._tactical, TacticalController) else None
        self._reactive = ReactiveController(parts.routines(first), parts.behaviours, faults)
        self.lessons = self._reactive.lessons
        self.goal = Goal(self.opening.name, Stance.GROW, (), {}, first.terrain.home.pos)
        self.missions: list[Mission] = []
        self.acted: dict[int, str] | None = None
        """Set it to have noted, by tag, the behaviour or routine that last dealt with each unit."""
        self._view = first
        self._planned_loop = self._commanded_loop = -math.inf
        self._has_squads = parts.commander is None

    def _library(self, learned: Task) -> CaseLibrary:
        return self._cases.library(learned, starting_library(learned))

    def _option_library(self, name: str, features: tuple[str, ...]) -> CaseLibrary:
        return self._library(Task(f"{self._scenario}: {name}", self._matchup, features, ACTIONS))

    def step(self, view: View) -> Commands:
        self._view = view
        strategic, tactical = view.settings.strategic, view.settings.tactical
        is_opening = self.goal.name == self.opening.name
        waited = view.loop - self._planned_loop
        if waited >= self._strategy.every_loops and (is_opening or waited >= strategic.safe_loops or view.is_attacked):
            self._planned_loop = view.loop
            with self._faults.survive("strategy"):
                self._options.review(view)
                self.goal = self._plan(view)
        if view.is_due(self._commanded_loop, tactical.every_loops, tactical.quiet_loops if self._has_squads else 0):
            self._commanded_loop = view.loop
            with self._faults.survive("tactics"):
                self.missions = self._tactical.command(view, self.goal)
        self._cases.save_if_due()
        return self._reactive.act(view, self.goal, self.missions, self.acted)

    def belief(self, view: View) -> dict[str, float]:
        return self._strategic.belief(view)

    def _plan(self, view: View) -> Goal:
        """While a user's strategy fails, CARL's own stands in, since with no goal nothing would be built."""
        situation = self._strategic.assess(view, self.operations.wants(view) if self.operations else ())
        with self._faults.survive(name_of(self._strategy)):
            return self._strategy.plan(view, situation)
        return self._stand_in.plan(view, situation)

    def reseed(self, seed: int) -> None:
        self._options.reseed(seed)
        if isinstance(self._tactical, TacticalController):
            self._tactical.reseed(seed)

    def finish(self, result: str | None) -> None:
        """Learn from the end of the game, and save. A game that was cut off has no result."""
        with self._faults.survive("tactics"):
            self._options.review(self._view, is_over=True)
            self._tactical.finish(self._view, FINAL_REWARDS.get(result or "", 0.0))
        is_cut_short = result == "tie" and self._view.seconds < SHORTEST_TIE_SECONDS
        self._cases.note_result(self._game, None if is_cut_short else result)


def task(parts: Parts, matchup: str) -> Task:
    """Utilities mean nothing under another reward, so a user's score has a library of its own."""
    scenario = parts.scenario if parts.score is Parts.score else f"{parts.scenario}, by {name_of(parts.score)}"
    features, tactics = tuple(parts.features), tuple(parts.tactics)
    meanings = _meanings(parts.features, OUR_FEATURES) + _meanings(parts.tactics, OUR_TACTICS)
    return Task(scenario, matchup, features, tactics, meanings=() if meanings == features + tactics else meanings)


def _meanings(functions: Mapping[str, object], ours: Mapping[str, object]) -> tuple[str, ...]:
    """CARL's function goes by CARL's name for it, and a user's function never does."""
    names = {id(function): name for name, function in ours.items()}
    return tuple(names.get(id(each), f"own {name}" if name in ours else name) for name, each in functions.items())
