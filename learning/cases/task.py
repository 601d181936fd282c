"""What a library's cases are about."""

from dataclasses import dataclass

from ...common.immutable import Immutable


@dataclass(frozen=True)
class Task(Immutable):
    """Cases of one task never answer for another."""

    scenario: str
    matchup: str
    features: tuple[str, ...]
    actions: tuple[str, ...]
    feature_version: int = 1
    """Raise it when a feature keeps its name but changes its meaning."""
    bot: str = ""
    """Whose cases they are. CARL's have no name."""
    meanings: tuple[str, ...] = ()
    """What each feature and then each action really is, where a name does not say. Empty if all do."""
