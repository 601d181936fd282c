"""What the learner sees of a campaign, and what it is rewarded for. Every feature is in [0, 1] on any map."""

from collections.abc import Callable

from ....layers.fight import odds
from ....layers.geometry import clusters, distances, near_any
from ....layers.tactical.squads import CONTACT_RADIUS
from .campaign import Campaign

Feature = Callable[[Campaign], float]

BATTALION_GAP = 14
FAR = 60
"""In cells: about a quarter of a minute's march."""


def _health(campaign: Campaign) -> float:
    army = campaign.view.army
    return sum(unit.life_share for unit in army) / len(army) if army else 0.0


def _local_odds(campaign: Campaign) -> float:
    """In the fight that the field army is in, or 1."""
    foes = near_any(list(campaign.sightings.values()), campaign.field_army, CONTACT_RADIUS)
    return odds(near_any(campaign.view.army, foes, CONTACT_RADIUS), foes)


def _enemy_distance(campaign: Campaign) -> float:
    gaps = distances(campaign.field_army, campaign.sightings.values())
    return 0.7 * min(1, gaps.min() / FAR) if gaps.size else 1.0


def _unity(campaign: Campaign) -> float:
    return max(map(len, clusters(campaign.field_army, BATTALION_GAP))) / len(campaign.field_army)


PAPER_FEATURES: dict[str, Feature] = {
    "health": _health,
    "troops": lambda campaign: len(campaign.view.army) / campaign.troops,
    "killed": lambda campaign: campaign.killed / campaign.enemy_troops,
    "own_territories": lambda campaign: len(campaign.garrisons) / len(campaign.territories),
    "enemy_territories": lambda campaign: min(1, len(campaign.enemy_territories) / campaign.territories_each),
}

FEATURES: dict[str, Feature] = PAPER_FEATURES | {
    "local_odds": _local_odds,
    "enemy_distance": _enemy_distance,
    "unity": _unity,
    "time": lambda campaign: campaign.time_spent,
}

REWARD_WEIGHTS = {"health": 1, "troops": 3, "killed": 4, "own_territories": 1, "enemy_territories": 0.3}
"""With the weights of P, a learner shuns fights and spends its troops on garrisons too soon. Finding the enemy pays."""


def worth(campaign: Campaign) -> float:
    """A decision's reward is how far this rose until the next decision."""
    return sum(weight * PAPER_FEATURES[name](campaign) for name, weight in REWARD_WEIGHTS.items())
