"""The tuned numbers by which the next bases are kept free to build on."""

from dataclasses import dataclass

from .checked import CheckedSettings


@dataclass(frozen=True, kw_only=True)
class ClearingSettings(CheckedSettings):
    """How the next bases are cleared of whatever denies them."""

    bases: int = 3
    """So many of the free bases nearest to home are kept clear."""
    own_side_share: float = 0.8
    """A base is on our side if its walk home is less than this share of its walk to the enemy."""
    check_seconds: float = 3
    least_value: float = 400
    """Units worth this much destroy an unarmed structure in about half a minute."""
    creep_seconds: float = 60
    """Creep stays about this long after its source has gone, so a place is searched no more often."""
    search_radius: float = 4
    """A detector this near has searched a place."""
    scan_radius: float = 7
    """A scan waits for a unit to be this near, since it is over in nine seconds."""
    rock_breakers: int = 12
