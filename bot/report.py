"""What the bot tells of a game while it plays."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Report:
    """How the game is going. It is up to date after every step."""

    errors: int = 0
    """Exceptions survived."""
    tactics: Counter[str] = field(default_factory=Counter)
    model_queries: int = 0
    win_probability: list[tuple[int, float]] = field(default_factory=list)
    """By loop."""
    opening: str = ""
    strategy: str = ""
    tactic: str = ""
    """The main squad's."""
    operations: list[dict[str, Any]] = field(default_factory=list)
    """Each that has begun, as `on_decision` last told of it."""
    refusals: Counter[str] = field(default_factory=Counter)
    """Commands that the game refused, by ability and cause."""
