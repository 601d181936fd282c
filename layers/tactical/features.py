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


def health(squad: Squad) -> float:
    return sum(unit.life_share for unit in squad.units) / len(squad.units)


def troops(squad: Squad) -> float:
    return min(1, supply(squad.units + squad.passengers) / 130)


def killed(squad: Squad) -> float:
    return min(1, squad.view.memory.killed_value / 20_000)


def own_territories(squad: Squad) -> float:
    return min(1, len(squad.view.bases) / 8)


def enemy_territories(squad: Squad) -> float:
    return min(1, len(squad.view.enemy_bases) / 8)


def local_odds(squad: Squad) -> float:
    return squad.local_odds


def overall_odds(squad: Squad) -> float:
    return squad.overall_odds


def win_probability(squad: Squad) -> float:
    return squad.goal.win_probability


def advance(squad: Squad) -> float:
    return squad.view.advance(squad.pos)


def home_threat(squad: Squad) -> float:
    return value(squad.intruders) / (value(squad.intruders) + squad.value)


PAPERS = (health, troops, killed, own_territories, enemy_territories)
OURS = (local_odds, overall_odds, win_probability, advance, home_threat)
FEATURES: dict[str, Feature] = {feature.__name__: feature for feature in (*PAPERS, *OURS)}
"""By name, the functions of a `Squad` that make up the learner's state. Each gives a number in [0, 1]."""


def score(view: View) -> float:
    """Value destroyed less value lost, and the territories that we hold."""
    return view.memory.traded_value / VALUE_PER_POINT + POINTS_PER_TERRITORY * len(view.bases)
