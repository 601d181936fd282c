"""Which units make up the army, and the technology that they need."""

from collections import defaultdict
from collections.abc import Mapping

from ..races import RaceData
from ..steps import Step
from ..view import View

UNSEEN_VALUE = 900
"""Stands for what we have not seen, so that one early unit does not turn the mix over."""

USUAL_WEIGHT = 0.4
"""The usual mix against a race keeps this weight beside the counters, however much has been seen."""

AIR_ROLES = ("light_air", "heavy_air")
AIR_WEIGHT = 2.0
"""A flyer that nothing can hit does more harm than its price."""

WORTH_ITS_TECH = 0.05
"""A unit with a smaller share of the mix is made only if what it needs is there anyway."""


def army_mix(view: View, own: Mapping[str, float], enemy_roles: Mapping[str, float]) -> dict[str, float]:
    """Each unit's share, from the race's counters to the enemy's army. An opening's `own` mix yields only to air."""
    race, enemy = view.race, view.memory.enemy_race
    usual = own or race.counters.get(enemy.name.lower() if enemy else "", race.army)
    parts = [(usual, UNSEEN_VALUE + USUAL_WEIGHT * sum(enemy_roles.values()))]
    for role, worth in enemy_roles.items():
        if role in AIR_ROLES:
            parts.append((race.counters[role], AIR_WEIGHT * worth))
        else:
            parts.append((own or race.counters[role], worth))
    total = sum(worth for _, worth in parts)
    mix: dict[str, float] = defaultdict(float)
    for weights, worth in parts:
        for name, weight in weights.items():
            mix[name] += worth / total * weight / sum(weights.values())
    return {name: share for name, share in mix.items() if share > 0.01}


def tech_steps(race: RaceData, mix: Mapping[str, float]) -> list[Step]:
    """What the mix's units need, earliest first."""
    least = WORTH_ITS_TECH * sum(mix.values())
    steps = [step for name, weight in mix.items() if weight >= least for step in race.unlocks.get(name, ())]
    return sorted(steps, key=lambda step: step.trigger)
