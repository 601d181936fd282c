"""Which units make up the army, and the technology that they need."""

from collections import defaultdict
from collections.abc import Mapping

from ..steps import Step
from ..view import View

AIR_ROLES = ("light_air", "heavy_air")


def army_mix(view: View, own: Mapping[str, float], enemy_roles: Mapping[str, float]) -> dict[str, float]:
    """Each unit's share, from the race's counters to the enemy's army. An opening's `own` mix yields only to air."""
    race, enemy, settings = view.race, view.memory.enemy_race, view.settings.strategic
    usual = own or race.counters.get(enemy.name.lower() if enemy else "", race.army)
    parts = [(usual, settings.unseen_mix_value + settings.usual_mix_weight * sum(enemy_roles.values()))]
    for role, worth in enemy_roles.items():
        if role in AIR_ROLES:
            parts.append((race.counters[role], settings.air_mix_weight * worth))
        else:
            parts.append((own or race.counters[role], worth))
    total = sum(worth for _, worth in parts)
    mix: dict[str, float] = defaultdict(float)
    for weights, worth in parts:
        whole = sum(weights.values())
        for name, weight in weights.items():
            mix[name] += worth / total * weight / whole
    return {name: share for name, share in mix.items() if share > 0.01}


def tech_steps(view: View, mix: Mapping[str, float]) -> list[Step]:
    """What the mix's units need."""
    least = view.settings.strategic.worth_its_tech_share * sum(mix.values())
    return [step for name, weight in mix.items() if weight >= least for step in view.race.unlocks.get(name, ())]
