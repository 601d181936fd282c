"""The hand-coded rules for which operation to start. Each is the margin by which its hardest condition is met."""

from collections.abc import Mapping

LEAST_TARGET_ODDS = 0.6
SURE_TARGET_ODDS = 0.8
"""Passengers come out one at a time, and walkers arrive long after the guards were counted."""

MOST_ENEMY_AIR = 0.12
"""Two vikings or mutalisks run down a transport or a lone raider."""

LEAST_HOME_ODDS = 0.4
LARGEST_SHARE = 0.5
LARGEST_SPARED = 0.12
"""A party of up to this `size` is not missed at home."""

LONGEST_TRIP = 0.65
LONGEST_WALK = 0.4
"""The way round the enemy is much longer than the straight one, and its army does not stay away for long."""

LEAST_ENEMY_DISTANCE = 0.25
"""Walkers cannot get away over a cliff, so the enemy's army must be this far from their target."""

PER_ENEMY_DISTANCE = 0.2
"""Of two that meet the conditions, the one farther from the enemy's army is better."""


def raid(features: Mapping[str, float]) -> float:
    """It can beat the guards that we know of, and home can do without it."""
    at_home = min(features["home_odds"] - LEAST_HOME_ODDS, LARGEST_SHARE - features["army_share"])
    spared = max(at_home, LARGEST_SPARED - features["size"])
    return _margin(features, features["target_odds"] - LEAST_TARGET_ODDS, LONGEST_TRIP - features["trip"], spared)


def drop(features: Mapping[str, float]) -> float:
    return min(raid_by_air(features), features["target_odds"] - SURE_TARGET_ODDS)


def raid_by_air(features: Mapping[str, float]) -> float:
    return min(raid(features), MOST_ENEMY_AIR - features["enemy_air"] if features["enemy_air"] else 1)


def raid_on_foot(features: Mapping[str, float]) -> float:
    return _on_foot(features, min(raid(features), features["enemy_distance"] - LEAST_ENEMY_DISTANCE))


def counter_attack(features: Mapping[str, float]) -> float:
    return _on_foot(features, features["home_odds"] - LEAST_HOME_ODDS)


def hold(features: Mapping[str, float]) -> float:
    return 0.1


def left_to_cases(features: Mapping[str, float]) -> float:
    """For an operation that no rule has been found to make pay."""
    return -0.1


def _on_foot(features: Mapping[str, float], margin: float) -> float:
    """Walkers go for an outlying base. At an inner one they meet the enemy's new units."""
    least = min(margin, features["target_odds"] - SURE_TARGET_ODDS, LONGEST_WALK - features["trip"])
    return least if least <= 0 else min(least, 0.05) + PER_ENEMY_DISTANCE * (1 - features["target_advance"])


def _margin(features: Mapping[str, float], *margins: float) -> float:
    least = min(margins)
    return least if least <= 0 else min(least, 0.05) + PER_ENEMY_DISTANCE * features["enemy_distance"]
