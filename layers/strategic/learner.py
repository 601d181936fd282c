"""Learns which opening suits an opponent."""

from collections.abc import Sequence

from ...gamedata.units import Race
from ...learning.cases.store import PastGame
from .openings import Opening

SCORES = {"victory": 1.0, "tie": 0.3, "defeat": 0.0}

HOPE = 0.65
"""What an untried opening is expected to score. It is high, so that a loss leads to trying another."""

MEMORY = 0.9
"""Each game counts for this share of the next, because opponents change."""


def choose_opening(
    openings: Sequence[Opening], past_games: Sequence[PastGame], enemy_race: Race | None = None, cheats: bool = False
) -> Opening:
    """The opening with the best expected score. Games are oldest first, and `enemy_race` is None for Random."""
    results = [(game.opening, SCORES[game.result]) for game in reversed(past_games) if game.result in SCORES]

    def expected_score(opening: Opening) -> float:
        played = [(MEMORY**age, score) for age, (name, score) in enumerate(results) if name == opening.name]
        return (HOPE + sum(weight * score for weight, score in played)) / (1 + sum(weight for weight, _ in played))

    enemy = enemy_race.name.lower() if enemy_race else "random"
    enemies = [f"cheating {enemy}"] * cheats + [enemy]
    return max(openings, key=lambda one: (expected_score(one), [name in one.default_against for name in enemies]))
