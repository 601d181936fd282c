"""What the learner sees of a squad, and what it is rewarded for. Every feature is in [0, 1] on any map."""

from collections.abc import Callable

from ..unit import supply, value
from ..view import View
from .squads import Squad

Feature = Callable[[Squad], float]
Score = Callable[[View], float]
"""A decision's reward is how far the score rose until the next decision."""

VALUE_PER_POINT = 1000
POINTS_PER_TERRITORY = 0.2


def _advance(squad: Squad) -> float:
    view = squad.view
    from_home, to_enemy = abs(squad.pos - view.terrain.home.pos), abs(squad.pos - view.memory.enemy_start.pos)
    return from_home / max(1, from_home + to_enemy)


FEATURES: dict[str, Feature] = {
    # The paper's five.
    "health": lambda squad: sum(unit.life_share for unit in squad.units) / len(squad.units),
    "troops": lambda squad: min(1, supply(squad.units) / 130),
    "killed": lambda squad: min(1, squad.view.memory.killed_value / 20_000),
    "own_territories": lambda squad: min(1, len(squad.view.bases) / 8),
    "enemy_territories": lambda squad: min(1, len(squad.view.enemy_bases) / 8),
    # Ours.
    "local_odds": lambda squad: squad.local_odds,
    "overall_odds": lambda squad: squad.overall_odds,
    "win_probability": lambda squad: squad.goal.win_probability,
    "advance": _advance,
    "home_threat": lambda squad: value(squad.intruders) / (value(squad.intruders) + squad.value),
}


def score(view: View) -> float:
    """Value destroyed less value lost, and the territories that we hold."""
    traded = view.memory.killed_value - view.memory.lost_value
    return traded / VALUE_PER_POINT + POINTS_PER_TERRITORY * len(view.bases)
