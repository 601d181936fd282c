"""The tuned numbers for enemies that cannot be targeted: those in the fog, and those that are burrowed or cloaked."""

from dataclasses import dataclass

from .checked import CheckedSettings


@dataclass(frozen=True, kw_only=True)
class SightSettings(CheckedSettings):
    """How long an enemy that cannot be seen is taken to be where it was."""

    recall_radius: float = 16
    """An enemy that the game no longer lists is among the view's enemies while a unit of ours is this near to it."""
    moving_seconds: float = 10
    dug_in_seconds: float = 30
    burrowed_seconds: float = 90
    """How long it is taken to stay where it was: one that can move as it is, a sieged one, and a burrowed one."""
    silent_lurker_seconds: float = 4
    """A lurker that leaves our units in its range alone for this long, about three attacks, has gone."""

    push_odds: float = 0.65
    """At better odds, units press up a ramp, or go to see who fires from the fog. At worse, they leave its range."""
    push_walk: float = 24
    """They go only if the walk is no longer than this. A cliff with no ramp near is left alone."""
    ignore_odds: float = 0.7
    """At better odds, counting what is hidden, an attack goes on through the range of a lurker or a mine."""
    spot_radius: float = 25
    """A flyer or a detector comes from this far to show such an enemy."""
    scan_radius: float = 10
    scan_shooters: int = 3
    """A scan needs this many units within that radius that can use it."""
    scan_value: float = 150
    """It is worth a MULE only for enemies of this value, unless they are hidden and can do harm."""
