"""What the learner sees of a trial, and what it is rewarded for. Every feature is in [0, 1] on any map."""

from collections.abc import Callable

from ....layers.fight import odds
from ....layers.geometry import centre, distances, near_any, nearest, within
from .state import TrialState

Feature = Callable[[TrialState], float]

CONTACT_RADIUS = 14
GROUP_RADIUS = 20
FAR = 60
"""In cells: about a quarter of a minute's march."""


def _health(trial: TrialState) -> float:
    army = trial.view.army
    return sum(unit.life_share for unit in army) / len(army) if army else 0.0


def _troops(trial: TrialState) -> float:
    return min(1.0, len(trial.view.army) / max(1, trial.troops))


def _killed(trial: TrialState) -> float:
    return min(1.0, trial.killed / max(1, trial.enemy_troops))


def _own_territories(trial: TrialState) -> float:
    return len(trial.garrisons) / max(1, len(trial.territories))


def _enemy_territories(trial: TrialState) -> float:
    return min(1.0, len(trial.enemy_territories) / max(1, trial.enemy_territories_at_start))


def _local_odds(trial: TrialState) -> float:
    """In the fight that the field army is in, or 1."""
    enemies = near_any(list(trial.sightings.values()), trial.field_army, CONTACT_RADIUS)
    return odds(near_any(trial.view.army, enemies, CONTACT_RADIUS), enemies)


def _enemy_distance(trial: TrialState) -> float:
    gaps = distances(trial.field_army, trial.sightings.values())
    return 0.7 * min(1, gaps.min() / FAR) if gaps.size else 1.0


def _unity(trial: TrialState) -> float:
    army = trial.field_army
    return max(map(len, trial.squads)) / len(army) if army else 0.0


def _time(trial: TrialState) -> float:
    return trial.time_spent


def _shields(trial: TrialState) -> float:
    """The part of the field army's life that a rest brings back."""
    most = sum(unit.proto.shield_max for unit in trial.field_army)
    return sum(unit.proto.shield for unit in trial.field_army) / most if most else 1.0


def _target_odds(trial: TrialState) -> float:
    """Of the largest squad against the group that Attack would lead it to, or 1."""
    squad, enemies = max(trial.squads, key=len, default=[]), list(trial.sightings.values())
    return odds(squad, within(enemies, nearest(enemies, centre(squad)).pos, GROUP_RADIUS)) if squad and enemies else 1.0


def _contact(trial: TrialState) -> float:
    return float(bool(near_any(trial.in_sight, trial.field_army, CONTACT_RADIUS)))


def _cleared(trial: TrialState) -> float:
    return float(trial.killed >= trial.enemy_troops)


PAPER_FEATURES: dict[str, Feature] = {
    "health": _health,
    "troops": _troops,
    "killed": _killed,
    "own_territories": _own_territories,
    "enemy_territories": _enemy_territories,
}

FEATURES: dict[str, Feature] = PAPER_FEATURES | {
    "local_odds": _local_odds,
    "enemy_distance": _enemy_distance,
    "unity": _unity,
    "time": _time,
    "shields": _shields,
    "target_odds": _target_odds,
    "contact": _contact,
    "cleared": _cleared,
}

REWARD_WEIGHTS = {"health": 1, "troops": 3, "killed": 4, "own_territories": 1, "enemy_territories": 0.3}
"""With the weights of P, a learner shuns fights and spends its troops on garrisons too soon. Finding the enemy pays."""


def score(trial: TrialState) -> float:
    """A decision's reward is how far this rose until the next decision."""
    return sum(weight * PAPER_FEATURES[name](trial) for name, weight in REWARD_WEIGHTS.items())
