"""Asks the learned fight model about the units of a view."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import expit

from ..common.immutable import Immutable
from ..dataset.catalog import BY_UNIT_NAME, THINGS
from ..learning.fights.kinds import RESEARCH
from ..learning.fights.model import FACTS, PLACES, USUAL_FACTS, FightForecast, FightModel, Sides
from .kinds import KINDS, UnitKind
from .matchups import ALL_KINDS
from .unit import Unit

if TYPE_CHECKING:
    from .view import View

STAND_INS = {"Bunker": ("Marine", 6), "Mothership": ("Carrier", 1), "SwarmHostMP": ("Hydralisk", 1)}
"""For what the model was not trained on: one that it was, and how many."""
LEAST_VALUE = 300
"""Below this, the model has seen no fights, and the hand-coded estimate answers."""
USUAL_RESEARCH = 0.5
"""The probability of the enemy's, until the win network has an opinion."""
NOBODY: Mapping[str, float] = {}
_USUAL_ENERGY = USUAL_FACTS[FACTS.index("energy")]


class Ground(NamedTuple):
    """Each is a share, from 0 to 1."""

    we_hold: float = 0.0
    they_hold: float = 0.0
    """That side stands ready, and the other comes to it."""
    they_are_above: float = 0.0


OPEN = Ground()


def _place(kind: UnitKind) -> tuple[int, float] | None:
    name = THINGS[BY_UNIT_NAME[kind.name]].name if kind.name in BY_UNIT_NAME else kind.name
    name, count = STAND_INS.get(name, (name, 1))
    return (PLACES[name], count) if name in PLACES else None


_PLACES = [_place(kind) for kind in ALL_KINDS]
VALUES = np.array([KINDS[name].value for name in PLACES], np.float32)


class LearnedFights(Immutable):
    """It is `view.fights`. Workers do not count."""

    def __init__(self, model: FightModel) -> None:
        self.model = model

    def odds(
        self,
        view: "View",
        ours: Iterable[Unit],
        theirs: Iterable[Unit],
        ground: Ground = OPEN,
        unseen: Mapping[str, float] = NOBODY,
    ) -> float | None:
        """Our share of the strength, as `view.odds` gives it. None for a fight that is too small for the model."""
        sides = self.sides(view, ours, theirs, ground, unseen)
        return float(expit(self.model.lead(sides))) if sides.units.dot(VALUES).min() >= LEAST_VALUE else None

    def forecast(
        self, view: "View", ours: Iterable[Unit], theirs: Iterable[Unit], ground: Ground = OPEN
    ) -> FightForecast:
        """The odds, our chance of winning a fight to the end, and the share of each side's value that is left."""
        return self.model.forecast(self.sides(view, ours, theirs, ground))

    def sides(
        self,
        view: "View",
        ours: Iterable[Unit],
        theirs: Iterable[Unit],
        ground: Ground = OPEN,
        unseen: Mapping[str, float] = NOBODY,
    ) -> Sides:
        """The model's inputs. `unseen` counts more of the enemy's, by name."""
        (us, _, our_facts), (them, targets, their_facts) = _side(ours), _side(theirs)
        for name, count in unseen.items():
            if (place := PLACES.get(name)) is not None:
                them[place] += count
                targets[place] += count
        likely = view.memory.enemy_research
        research = [name in view.upgrades for name in RESEARCH], [likely.get(name, USUAL_RESEARCH) for name in RESEARCH]
        facts = (*our_facts, 1, ground.we_hold, 0), (*their_facts, 1, ground.they_hold, ground.they_are_above)
        return Sides(*(np.array(part, np.float32) for part in ((us, them), (us, targets), research, facts)))


def _side(units: Iterable[Unit]) -> tuple[list[float], list[float], tuple[float, float, float]]:
    """The units, those that can be targeted, and the means of the attack level, the armour level and the energy."""
    weights, targets = [0.0] * len(PLACES), [0.0] * len(PLACES)
    worth = attack = armor = energy = casters = 0.0
    for unit in units:
        if known := _PLACES[unit.kind.index]:
            proto, (place, count) = unit.proto, known
            weight = count * math.sqrt(unit.life_share)
            weights[place] += weight
            targets[place] += 0 if unit.is_hidden else weight
            if not unit.kind.is_structure:
                value = unit.kind.value
                worth += value
                attack += value * proto.attack_upgrade_level
                armor += value * proto.armor_upgrade_level
                if proto.energy_max:
                    energy, casters = energy + proto.energy, casters + 1
    return (
        weights,
        targets,
        (attack / (worth or 1), armor / (worth or 1), energy / casters if casters else _USUAL_ENERGY),
    )
