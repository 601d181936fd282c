"""Measures a game from one player's observations, so for any bot and on either engine."""

from dataclasses import dataclass

from s2clientprotocol import sc2api_pb2 as api
from s2clientprotocol import score_pb2

from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.supply import is_supply_blocked

EARLY_LOOPS = round(8 * 60 * LOOPS_PER_SECOND)


@dataclass(frozen=True)
class GameStatistics:
    """Values are minerals plus gas, of units and structures, as the game's own score counts them."""

    value_killed: int = 0
    value_lost: int = 0
    income_per_minute: float = 0.0
    """The mean over the game."""
    supply_blocked_seconds: float = 0.0
    """With no supply free, and a cap that could be raised."""
    early_supply_blocked_seconds: float = 0.0
    """Of those, in the game's first eight minutes."""


class StatisticsMeter:
    """Give `observe` each observation of one player. The score is cumulative, so only the last one is read."""

    def __init__(self, start_loop: int = 0) -> None:
        """What happened before `start_loop` does not count."""
        self._start_loop = start_loop
        self._first: api.Observation | None = None
        self._last = api.Observation()
        self._blocked_since: int | None = None
        self._blocked_loops = self._early_blocked_loops = 0

    def observe(self, observation: api.Observation) -> None:
        loop, common = observation.game_loop, observation.player_common
        if loop < self._start_loop or not common.player_id:  # The real game's last observation may be a stub.
            return
        if self._first is None:
            self._first = observation if self._start_loop else api.Observation()
        if self._blocked_since is not None:
            self._blocked_loops += loop - self._blocked_since
            self._early_blocked_loops += max(0, min(loop, EARLY_LOOPS) - self._blocked_since)
        self._blocked_since = loop if is_supply_blocked(common.food_used, common.food_cap) else None
        self._last = observation

    def statistics(self) -> GameStatistics:
        if self._first is None:
            return GameStatistics()
        totals = zip(score_totals(self._first), score_totals(self._last), strict=True)
        killed, lost, collected = (last - first for first, last in totals)
        minutes = (self._last.game_loop - self._first.game_loop) / LOOPS_PER_SECOND / 60
        return GameStatistics(
            value_killed=round(killed),
            value_lost=round(lost),
            income_per_minute=round(collected / minutes, 1) if minutes else 0.0,
            supply_blocked_seconds=round(self._blocked_loops / LOOPS_PER_SECOND, 1),
            early_supply_blocked_seconds=round(self._early_blocked_loops / LOOPS_PER_SECOND, 1),
        )


def score_totals(observation: api.Observation) -> tuple[float, float, float]:
    """The value killed, lost and collected so far."""
    score = observation.score.score_details
    killed = _sum(score.killed_minerals) + _sum(score.killed_vespene)
    lost = _sum(score.lost_minerals) + _sum(score.lost_vespene)
    return killed, lost, score.collected_minerals + score.collected_vespene


def _sum(values: score_pb2.CategoryScoreDetails) -> float:
    return values.none + values.army + values.economy + values.technology + values.upgrade
