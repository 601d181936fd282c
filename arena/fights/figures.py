"""What the game's tables say of the units that the fight model knows."""

import numpy as np

from ...layers.fight import HEALING, fire_rates
from ...layers.kinds import KINDS
from ...learning.fights.kinds import NAMES
from ...learning.fights.training import UnitFigures

FIGHTING_FORMS = {"SiegeTank": "SiegeTankSieged", "Liberator": "LiberatorAG", "VikingFighter": "VikingAssault"}
"""A unit hits what either of its forms can."""


def unit_figures() -> UnitFigures:
    kinds, (rates, splash_rates, _) = [KINDS[name] for name in NAMES], fire_rates()
    places, fire = [kind.index for kind in kinds], rates + splash_rates / 2
    other_forms = [KINDS[FIGHTING_FORMS.get(name, name)].index for name in NAMES]
    best = np.maximum(fire[places], fire[other_forms])[:, places]
    life = [kind.type.health + kind.type.shields for kind in kinds]
    return UnitFigures(np.array(life), best, np.array([HEALING.get(name, 0) for name in NAMES]))
