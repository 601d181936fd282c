"""Which units make up the army."""

from collections.abc import Mapping

from layers.fight import damage_rate
from layers.kinds import KINDS
from layers.unit import Unit, value
from layers.view import View

ADVICE_PULL = 0.5
"""A unit that the build-order model prefers over all others of the mix gains this share of its weight."""

COUNTER_LIMITS = (0.6, 1.4)
"""How far the enemy's army may lower or raise a unit's weight."""


def army_mix(view: View, usual: Mapping[str, float], next_builds: Mapping[str, float]) -> dict[str, float]:
    """The usual mix, shifted toward what hurts the enemy's army and toward the model's advice."""
    enemies = [unit for unit in view.enemy_army if unit.kind.is_armed]
    # The constant stands for what we have not seen, so that one early unit does not turn the mix over.
    total = value(enemies) + 300
    air_share = value(unit for unit in enemies if unit.kind.is_flying or "tall" in unit.kind.type.traits) / total
    mix = {name: weight * (1 - air_share) * _counter(name, enemies) for name, weight in usual.items()}
    for name, weight in view.race.anti_air.items():
        if air_share:
            mix[name] = mix.get(name, 0) + weight * air_share
    advised = sum(next_builds.get(name, 0) for name in mix) or 1
    return {name: weight * (1 + ADVICE_PULL * next_builds.get(name, 0) / advised) for name, weight in mix.items()}


def _counter(name: str, enemies: list[Unit]) -> float:
    """For a unit with a bonus, its damage against these enemies over its mean against light and armoured ones."""
    kind = KINDS[name]
    ground = [unit for unit in enemies if not unit.kind.is_flying]
    if not ground or kind.ground_range < 0 or not any(weapon.bonus for weapon in kind.weapons):
        return 1.0
    actual = sum(unit.kind.value * damage_rate(kind, unit.kind) for unit in ground) / value(ground)
    typical = (damage_rate(kind, KINDS["Marine"]) + damage_rate(kind, KINDS["Stalker"])) / 2
    lowest, highest = COUNTER_LIMITS
    return min(max(actual / typical, lowest), highest)
