"""Learns which opening suits an opponent."""

from collections.abc import Sequence

from ...gamedata.units import Race
from ...learning.cases.store import PastGame
from ..settings.strategic import StrategicSettings
from .openings import Opening

USUAL = StrategicSettings()
SCORES = {"victory": 1.0, "tie": 0.3, "defeat": 0.0}


def choose_opening(
    openings: Sequence[Opening],
    past_games: Sequence[PastGame],
    enemy_race: Race | None = None,
    cheats: bool = False,
    settings: StrategicSettings = USUAL,
) -> Opening:
    """The opening with the best expected score. Games are oldest first, and `enemy_race` is None for Random."""
    memory = settings.opening_memory
    results = [(game.opening, SCORES[game.result]) for game in reversed(past_games) if game.result in SCORES]

    def expected_score(opening: Opening) -> float:
        played = [(memory**age, score) for age, (name, score) in enumerate(results) if name == opening.name]
        total = settings.untried_opening_score + sum(weight * score for weight, score in played)
        return total / (1 + sum(weight for weight, _ in played))

    enemy = enemy_race.name.lower() if enemy_race else "random"
    enemies = [f"cheating {enemy}"] * cheats + [enemy]
    return max(openings, key=lambda one: (expected_score(one), [name in one.default_against for name in enemies]))
