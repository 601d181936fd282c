"""Plays one game, and at some of its decisions a copy for each other choice. The game itself is the chosen branch."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ...gamedata.clock import LOOPS_PER_SECOND
from ...layers.decision_points import DecisionPoint
from ...layers.unit import value
from ..local_game import LocalGame
from .moments import Moment

COPY_SECONDS = 6
"""A branch starts from the last copy, and plays alike until its decision."""
FIRST_SECONDS, LAST_SECONDS = 150, 900
APART_SECONDS = (30, 200)
"""Between two moments of one decision and player. Nearer ones would tell the same twice."""
DECIDED_FACTOR = 1.6
"""With that many times the other's value, a player wins whatever it chooses."""
CONTESTED_MARGIN = 1.0
"""An action whose prior is farther below the chosen one's is not played."""


@dataclass(frozen=True)
class _Forced:
    """Puts another action in the chosen one's place, at a decision and whenever that is repeated soon after."""

    point: DecisionPoint
    action: str

    def __call__(self, point: DecisionPoint) -> str | None:
        first = self.point
        is_soon = 0 <= point.loop - first.loop < first.horizon_seconds / 2 * LOOPS_PER_SECOND
        return self.action if is_soon and (point.name, point.chosen) == (first.name, first.chosen) else None


@dataclass(frozen=True)
class _Open:
    """A moment whose other branches have been played."""

    player: int
    point: DecisionPoint
    outcomes: dict[str, float]

    def closed(self, game: LocalGame) -> Moment:
        point = self.point
        outcomes = {point.chosen: _reward(game, self.player, point)} | self.outcomes
        decided = point.task, point.state, dict(point.prior), point.chosen
        return Moment(point.name, point.loop / LOOPS_PER_SECOND, *decided, outcomes)


def branched(game: LocalGame, players: Collection[int], decisions: Collection[str], seed: int) -> Iterator[Moment]:
    """The moments of those players' decisions of those names, until the game is decided."""
    dice, waiting, resting = random.Random(f"branches {seed}"), list[_Open](), dict[tuple[int, str], float]()
    points: dict[int, list[DecisionPoint]] = {player: [] for player in players}
    game.play(until=lambda game: game.seconds >= FIRST_SECONDS)
    for player in players:
        game.agents[player].intervention = points[player].append
    while game.result is None and (waiting or _is_contested(game)):
        start = game.copy() if _is_contested(game) else None
        stop = min([game.loop + COPY_SECONDS * LOOPS_PER_SECOND, *(_end_loop(each.point) for each in waiting)])
        game.play(until=lambda game, stop=stop: game.loop >= stop)  # type: ignore[misc]
        for player, made in points.items():
            for point in made:
                rested = resting.setdefault((player, point.name), game.seconds + dice.uniform(-1, 1) * APART_SECONDS[0])
                if start and point.name in decisions and game.seconds >= rested and (others := _others(point)):
                    resting[player, point.name] = game.seconds + dice.uniform(*APART_SECONDS)
                    outcomes = {action: _played_out(start, player, point, action) for action in others}
                    waiting.append(_Open(player, point, outcomes))
            made.clear()
        for each in [each for each in waiting if game.result or game.loop >= _end_loop(each.point)]:
            waiting.remove(each)
            yield each.closed(game)


def _is_contested(game: LocalGame) -> bool:
    less, more = sorted(value(agent.view.own.values()) if agent.view else 0 for agent in game.agents.values())
    return game.seconds < LAST_SECONDS and more < DECIDED_FACTOR * less


def _others(point: DecisionPoint) -> list[str]:
    least = point.prior.get(point.chosen, 0) - CONTESTED_MARGIN
    return [action for action in point.task.actions if action != point.chosen and point.prior.get(action, 0) >= least]


def _played_out(start: LocalGame, player: int, point: DecisionPoint, action: str) -> float:
    branch, end = start.copy(), _end_loop(point)
    branch.agents[player].intervention = _Forced(point, action)
    branch.play(until=lambda branch: branch.loop >= end)
    return _reward(branch, player, point)


def _end_loop(point: DecisionPoint) -> float:
    return point.loop + point.horizon_seconds * LOOPS_PER_SECOND


def _reward(game: LocalGame, player: int, point: DecisionPoint) -> float:
    view = game.agents[player].view
    assert view is not None
    return point.reward(view)
