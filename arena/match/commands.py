"""What became of a player's commands: which the game refused, and whether the player has frozen."""

from collections import Counter
from collections.abc import Iterable, Sequence

from s2clientprotocol import error_pb2
from s2clientprotocol import sc2api_pb2 as api

from ...gamedata.clock import LOOPS_PER_SECOND, clock

SILENT_LOOPS = 120 * LOOPS_PER_SECOND
"""Longer than anything takes to build, so a bot that only waits for something does not reach it."""
UNSPENT_MINERALS = 500
FULL_SUPPLY = 190
THROWING_LOOPS = 30 * LOOPS_PER_SECOND
THROWING_GAP_LOOPS = 5 * LOOPS_PER_SECOND
THROWING_SHARE = 0.8
"""Of the observations. It is under 1 since a bot may observe more than once in a step."""


class CommandMonitor:
    """Is shown one player's observations, its actions with their results, and the exceptions that it prints."""

    def __init__(self, start_loop: int = 0) -> None:
        """`start_loop` is a saved position's. The jump to it is no pause of the player's."""
        self._start_loop = start_loop
        self.refused: Counter[str] = Counter()
        """By the API's name for the cause."""
        self.last_error_loop: int | None = None
        self.steps = 0
        """Observations of a later loop than the one before."""
        self._loop = self._minerals = 0
        self._silent_since: int | None = None
        self._minerals_before = self._unspent = self._longest_pause = 0
        self._throwing_since = self._steps_before = self._errors = 0

    def note_observation(self, seen: api.ResponseObservation) -> None:
        self._count(error.result for error in seen.action_errors)
        observation = seen.observation
        if observation.game_loop < self._loop or not observation.HasField("player_common"):
            return  # The last one may be a stub.
        self.steps += self._silent_since is not None and observation.game_loop > self._loop
        is_starting = self._silent_since is None or self._loop < self._start_loop
        self._loop, self._minerals = observation.game_loop, observation.player_common.minerals
        if is_starting or observation.player_common.food_used >= FULL_SUPPLY:
            self._end_silence()
        self._unspent = max(self._unspent, self._minerals - self._minerals_before)

    def note_actions(self, actions: Sequence[api.Action], results: Sequence[int]) -> None:
        self._count(results)
        outcomes = zip(actions, results, strict=False)
        if any(result == error_pb2.Success and _commands_units(action) for action, result in outcomes):
            self._longest_pause = max(self._longest_pause, self._loop - (self._silent_since or 0))
            self._end_silence()

    def note_error(self) -> None:
        if not self._has_just_thrown():
            self._throwing_since, self._steps_before, self._errors = self._loop, self.steps, 0
        self._errors += self.last_error_loop != self._loop  # One exception may print several tracebacks.
        self.last_error_loop = self._loop

    @property
    def freeze(self) -> str | None:
        """Why the player counts as frozen now, if it does."""
        in_every_step = self._errors >= THROWING_SHARE * (self.steps - self._steps_before)
        if self._has_just_thrown() and in_every_step and self._loop - self._throwing_since >= THROWING_LOOPS:
            return f"it printed an exception in every step from {clock(self._throwing_since)} on"
        since = self._silent_since or 0
        if self._loop - since >= max(SILENT_LOOPS, 2 * self._longest_pause) and self._unspent >= UNSPENT_MINERALS:
            return f"the game took no command from it after {clock(since)}, while it mined {self._unspent:,} minerals"
        return None

    def _has_just_thrown(self) -> bool:
        return self.last_error_loop is not None and self._loop - self.last_error_loop <= THROWING_GAP_LOOPS

    def _end_silence(self) -> None:
        self._silent_since, self._minerals_before, self._unspent = self._loop, self._minerals, 0

    def _count(self, results: Iterable[int]) -> None:
        for result in results:
            if result != error_pb2.Success:
                self.refused[error_pb2.ActionResult.Name(error_pb2.ActionResult.ValueType(result))] += 1


def _commands_units(action: api.Action) -> bool:
    """Unlike chat or a move of the camera."""
    kinds = (action.action_raw, action.action_feature_layer, action.action_render)
    return any(kind.HasField("unit_command") for kind in kinds)
