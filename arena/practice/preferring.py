"""Improves the preferences for units from the results of games in which they were shaken."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ...dataset.game import ParsedGame, PlayerView
from ...dataset.record import STATS
from ..players import NO_MODELS, Carl
from .drawing import Learner, sides_of
from .games import seed_of

STEP = 6
"""A preference moves by this many times its effect on the outcome."""
DOUBT = 150
"""In games. With so many, half of an effect is believed."""
SHORTEST_LOOPS = 8000
"""A game that ends sooner is decided before the choice of army is."""
_KILLED, _LOST = ([name.startswith(state) for name in STATS] for state in ("killed", "lost"))


def improved(preferences: Mapping[str, float], games: Iterable[ParsedGame]) -> dict[str, float]:
    """One step of an evolution strategy: a ridge regression of the outcomes on the shakes, for each race."""
    by_race: dict[object, list[tuple[dict[str, float], object, float]]] = defaultdict(list)
    for learner, enemy_race, outcome in _trials(games):
        by_race[learner.race].append((learner.shakes, enemy_race, outcome))
    better = dict(preferences)
    for trials in by_race.values():
        names, shakes = list(trials[0][0]), np.array([list(shakes.values()) for shakes, _, _ in trials])
        enemies, outcomes = (np.array([trial[at] for trial in trials]) for at in (1, 2))
        for enemy in set(enemies):
            outcomes[enemies == enemy] -= outcomes[enemies == enemy].mean()
        effects = np.linalg.solve(shakes.T @ shakes + DOUBT * np.eye(len(names)), shakes.T @ outcomes)
        better |= {
            name: better.get(name, 0) + STEP * effect for name, effect in zip(names, effects.tolist(), strict=True)
        }
    return better


def _trials(games: Iterable[ParsedGame]) -> Iterator[tuple[Learner, str, float]]:
    """Of the games between equals. The other opponents lose nearly all theirs, which tells nothing."""
    for game in games:
        if (seed := seed_of(game)) is not None and game.views[0].record.loops >= SHORTEST_LOOPS:
            sides = sides_of(seed)
            if isinstance(sides[1], Learner) or (isinstance(sides[1], Carl) and sides[1].name == NO_MODELS):
                for side, view in zip(sides, game.views, strict=True):
                    if isinstance(side, Learner):
                        yield side, view.record.enemy_race.name, _outcome(view)


def _outcome(view: PlayerView) -> float:
    """From -1 to 1: half for the result, and half for the trades, which vary less."""
    killed, lost = (float(view.record.stats[-1, which].sum()) for which in (_KILLED, _LOST))
    return view.won - 0.5 + 0.5 * (killed - lost) / max(1, killed + lost)
