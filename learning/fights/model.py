"""The fight model: Lanchester's square law, in which each unit's worth is learned for the fight that it is in.

The arithmetic is written once, for NumPy in a game and for torch in training.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from ...common.immutable import Immutable
from .examples import FightExample, Force
from .kinds import NAMES, RESEARCH

Array = Any
"""NumPy's or torch's."""

FACTS = ("attack_level", "armor_level", "energy", "is_skilled", "holds", "is_above")
USUAL_FACTS, FACT_SPREADS = (0, 0, 110, 1, 0, 0), (2, 2, 100, 1, 1, 1)
PLACES = {name: at for at, name in enumerate(NAMES)}
LEAST_STRENGTH = 0.02
"""For each unit of a side's bulk, so that two sides which cannot hit each other are even."""
_OTHER = [1, 0]


class Sides(NamedTuple):
    """Each is [..., side, column]."""

    units: Array
    """By `NAMES`, the sum over the units of the root of their share of life."""
    targets: Array
    """The same without those that are cloaked and undetected."""
    research: Array
    """By `RESEARCH`, its probability."""
    facts: Array

    @classmethod
    def of(cls, examples: Sequence[FightExample]) -> "Sides":
        rows = [
            [_columns(one.first, False, False), _columns(one.second, one.second_holds, one.second_is_above)]
            for one in examples
        ]
        units, research, facts = (np.array([[side[at] for side in row] for row in rows], np.float32) for at in range(3))
        return cls(units, units, research, facts)


class Logits(NamedTuple):
    lead: Array
    """The log of the ratio of the first side's strength to the second's. For like units, of their numbers."""
    win: Array
    left: Array


def _columns(force: Force, holds: bool, is_above: bool) -> tuple[list[float], ...]:
    facts = [force.attack_level, force.armor_level, force.energy, force.is_skilled, holds, is_above]
    units = [force.units.get(name, 0) * force.life_share**0.5 for name in NAMES]
    return units, [name in force.research for name in RESEARCH], facts


def lead_of(xp: ModuleType, weights: Mapping[str, Array], sides: Sides) -> tuple[Array, Array, Array]:
    """The lead, the log of the fight's size, and the share of each side that the other can hit."""
    bulk = sides.units * weights["bulk"]
    size = bulk.sum(-1, keepdims=True) + 1e-6
    shares, scale = bulk / size, xp.log(size).mean(-2, keepdims=True)
    aims = (sides.targets * weights["bulk"] / size)[..., _OTHER, :]
    fire, in_reach = aims @ weights["rates"], aims @ weights["can_hit"]
    own = xp.concatenate([shares, (sides.facts - weights["usual_facts"]) / weights["fact_spreads"]], axis=-1)
    context = xp.concatenate([own, own[..., _OTHER, :], scale + 0 * size], axis=-1)
    worth = context @ weights["linear"] + sides.research @ weights["research"] + weights["base"]
    worth = worth + xp.tanh(context @ weights["widen"] + weights["widen_bias"]) @ weights["narrow"]
    # A unit that can hit only part of the enemy stands idle once that part is dead.
    each = xp.exp(worth) * xp.sqrt(fire * xp.sqrt(in_reach + 1e-6) + weights["support"] + 1e-6)
    strength = xp.log((bulk * (each + LEAST_STRENGTH)).sum(-1) + 1e-6)
    return strength[..., 0] - strength[..., 1], scale[..., 0, 0], (shares * in_reach).sum(-1)[..., _OTHER]


def logits_of(xp: ModuleType, weights: Mapping[str, Array], sides: Sides) -> Logits:
    lead, scale, exposed = lead_of(xp, weights, sides)
    leads, scales = xp.stack([lead, -lead], axis=-1), xp.stack([scale, scale], axis=-1)
    inputs = xp.stack([3 * leads, scales, exposed, exposed[..., _OTHER]], axis=-1)
    left = xp.tanh(inputs @ weights["left_widen"] + weights["left_bias"]) @ weights["left_narrow"]
    return Logits(lead, lead * xp.exp(weights["sharpness"][0] + weights["sharpness"][1] * scale), left)


@dataclass(frozen=True)
class FightForecast:
    odds: float
    """The first side's share of the strength."""
    win_probability: float
    left: tuple[float, float]
    """The share of each side's value that survives a fight to the end."""


class FightModel(Immutable):
    def __init__(self, weights: Mapping[str, Array], about: Mapping[str, Any] | None = None) -> None:
        self.weights, self.about = dict(weights), dict(about or {})

    def lead(self, sides: Sides) -> Array:
        """Of one fight or of many."""
        return lead_of(np, self.weights, sides)[0]

    def logits(self, sides: Sides) -> Logits:
        return logits_of(np, self.weights, sides)

    def forecast(self, sides: Sides) -> FightForecast:
        """Of one fight."""
        lead, win, left = map(expit, self.logits(sides))
        return FightForecast(float(lead), float(win), (float(left[0]), float(left[1])))
