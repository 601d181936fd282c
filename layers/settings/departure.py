"""The tuned numbers by which the cases may change when the army leaves."""

from dataclasses import dataclass

from .checked import CheckedSettings


@dataclass(frozen=True, kw_only=True)
class DepartureSettings(CheckedSettings):
    """When the options `early attack` and `late attack` are offered, and for how long they hold."""

    decision_seconds: float = 10
    commitment_seconds: float = 55
    reluctance: float = 0.1
    """In points: what the cases must expect to gain before they overrule the stance."""
    least_army_supply: float = 14
    least_confidence: float = 0.3
    """An early attack begins only above this, and is called off at it."""
    hold_every_seconds: float = 240
    """The army is held back at most once in this time."""
    most_advance: float = 0.6
    """Farther across the map, the squad's own tactics decide."""
