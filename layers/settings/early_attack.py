"""The tuned numbers by which the cases may send the army out early."""

from dataclasses import dataclass

from .checked import CheckedSettings


@dataclass(frozen=True, kw_only=True)
class EarlyAttackSettings(CheckedSettings):
    """When the option `early attack` is offered, and for how long it holds."""

    DIVISORS = ("least_army_supply",)

    decision_seconds: float = 10
    commitment_seconds: float = 55
    least_army_supply: float = 14
    least_confidence: float = 0.3
    """It begins only above this, and is called off at it."""
    most_advance: float = 0.6
    """Farther across the map, none begins: the squad's own tactics decide."""
