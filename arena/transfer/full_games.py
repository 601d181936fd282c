"""A full game against the computer, as a trial with the paper's score."""

from sc2.data import Result

from ...bot.agent import Agent
from ...layers.parts import Parts
from ...layers.unit import value
from ...learning.advice import Advisor
from ...learning.cases.store import CaseStore
from ..errors import EngineError
from .trial import Trial

STEP_LOOPS = 8
LIMIT_SECONDS = 1200


def full_game_agent(parts: Parts, cases: CaseStore, seed: int) -> Agent:
    # With no library name, a curve's cases go from batch to batch, wherever each worker has CARL installed.
    agent = Agent(parts, cases=cases, advisor=Advisor.load(), seed=seed, library_name="")
    agent.game_step = STEP_LOOPS
    return agent


def as_trial(agent: Agent, result: Result | None) -> Trial:
    """Troops count by value. The winner has killed all and holds all, and the loser keeps nothing."""
    if (view := agent.view) is None:
        raise EngineError("the game ended before the bot's first step")
    memory, army, has_won = view.memory, view.army, result == Result.Victory
    enemy_left = value(memory.enemy_units.values()) + value(view.enemy_structures)
    kept = {
        "health": _share(sum(unit.life_share for unit in army), sum(1 - unit.life_share for unit in army)),
        "troops": _share(value(view.own.values()), memory.lost_value),
        "own_territories": 1.0 if has_won else _share(len(view.bases), len(view.enemy_bases)),
    }
    measures = dict.fromkeys(kept, 0.0) if result == Result.Defeat else kept
    killed = 1.0 if has_won else _share(memory.killed_value, enemy_left)
    return Trial.of(measures | {"killed": killed}, view.seconds, agent.report.tactics.elements())


def _share(part: float, rest: float) -> float:
    return part / (part + rest) if part else 0.0
