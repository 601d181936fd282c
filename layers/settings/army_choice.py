"""The tuned numbers by which the models choose the army."""

from dataclasses import dataclass

from ..curves import Curve
from .checked import CheckedSettings


@dataclass(frozen=True, kw_only=True)
class ArmyChoiceSettings(CheckedSettings):
    """How the build network and the fight model change the race's mix."""

    DIVISORS = ("memory_seconds", "proposal_seconds", "least_value")

    proposal_weight: float = 0.4
    """Of the army that the build network proposes, where the race's mix has 1."""
    proposal_seconds: float = 90
    """Its proposals fade in about this time."""
    supply_per_technology: float = 8
    """A structure that it proposes counts as this much of the units that it unlocks."""
    new_technology_factor: float = 0.5
    """For a unit outside the race's mix whose technology we have not begun."""
    merit_weight: float = 3.5
    """A unit's share goes with this power of the strength that it adds for its price."""
    least_share: float = 0.05
    review_seconds: float = 7
    memory_seconds: float = 30
    most_vespene_share: float = 0.36
    """Of the army's price. Bases give little more once workers and supply are paid for."""
    supply_price: Curve = ((140, 12), (195, 80))
    """In minerals, by the supply in use."""
    least_value: float = 2000
    least_growth: float = 1.5
    """The fight that is judged has at least that value a side, and this many times our army's."""
    coming_research: float = 0.7
    """The probability that we will have a unit's research by then."""
