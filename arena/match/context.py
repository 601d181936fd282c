"""What CARL, or a bot built on it, is told before a game."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MatchContext:
    """Plain values, since it may go to another process."""

    cases: str | None
    engine: str
    map_name: str
    opponent: str
    seed: int
