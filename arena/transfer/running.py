"""Plays curves in parallel, batch by batch. A game that fails or hangs is played again, and a killed run resumes."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from contextlib import suppress

from ...common.errors import InputError
from ...common.executor import PATIENCE_SECONDS, Pool, check_workers, open_pool
from ..engines.choice import workers_for
from ..errors import EngineError
from .batch import Batch, inherited, play_batch, timeout_seconds
from .curve import LEVELS, Curve, CurveProgress
from .journal import CurveJournal
from .learner_file import CustomLearner

log = logging.getLogger(__name__)

TRIES_A_SEED = 2
MOST_TRIES = 4
POOL_FAULTS = (BrokenExecutor, CancelledError)
"""A local worker died, or Dask lost its scheduler."""


class _WorkersLostError(Exception):
    """Leaving a pool by an error ends its workers."""


class Runner:
    def __init__(
        self,
        curves: Iterable[Curve],
        journal: CurveJournal | None = None,
        play: Callable[[Batch], CurveProgress] = play_batch,
        timeout: Callable[[Batch], float] = timeout_seconds,
    ) -> None:
        """The curves come after their sources."""
        self.progress = {curve: journal.read(curve) if journal else CurveProgress() for curve in curves}
        self._forget_what_cannot_go_on()
        self.failures: Counter[tuple[Curve, int]] = Counter()
        """By a curve and its first trial that was still to play."""
        self.trials_played = 0
        self._journal, self._play, self._timeout = journal, play, timeout
        self._suspects: set[Curve] = set()
        """Those that were playing when a worker died. Each plays its next batch alone, to find the one at fault."""

    @property
    def trials_left(self) -> int:
        return sum(curve.trials - len(progress.trials) for curve, progress in self.progress.items())

    def run(
        self, workers: int | None, scheduler: str | None = None, on_trials: Callable[[int], None] = lambda count: None
    ) -> None:
        """`on_trials` is told after each game how many have been played."""
        check_workers(workers)
        self._on_trials = on_trials
        workers = workers_for((curve.task.engine_choice for curve in self.progress), workers)
        while waiting := self._waiting():
            with suppress(_WorkersLostError), open_pool(workers, scheduler, tasks=len(waiting), apart=True) as pool:
                self._work(pool)

    def _forget_what_cannot_go_on(self) -> None:
        """The journal withholds a learner that it did not store itself. Its curve is played again if it is needed."""
        lost = {
            curve
            for curve, progress in self.progress.items()
            if isinstance(curve.learner, CustomLearner) and progress.trials and progress.learner_state is None
        }
        again = lost.intersection(self._waiting())
        again |= lost & {curve.source for curve in self.progress if curve in again or not self.progress[curve].trials}
        if again:
            log.warning("%d curves are played again, since their learners were not stored by this CARL.", len(again))
        self.progress |= dict.fromkeys(again, CurveProgress())

    def _is_done(self, curve: Curve) -> bool:
        return len(self.progress[curve].trials) >= curve.trials

    def _waiting(self) -> list[Curve]:
        return [curve for curve in self.progress if not self._is_done(curve)]

    def _ready(self) -> list[Curve]:
        """Tasks that have had no game come first, the largest before all, so that an unfit map is refused early."""
        ready = [curve for curve in self._waiting() if curve.source is None or self._is_done(curve.source)]
        tried = {curve.task for curve, progress in self.progress.items() if progress.trials}
        return sorted(ready, key=lambda curve: 2 if curve.task in tried else curve.task.game != LEVELS[4])

    def _next_batch(self, curve: Curve) -> Batch:
        before = self.progress[curve]
        if curve.source and not before.trials and (libraries := self.progress[curve.source].libraries):
            state = self.progress[curve.source].learner_state
            before = CurveProgress(libraries=tuple(inherited(each, curve) for each in libraries), learner_state=state)
        return Batch(curve, before, self.failures[curve, len(before.trials)] // TRIES_A_SEED)

    def _work(self, pool: Pool) -> None:
        running: dict[Future[CurveProgress], tuple[Curve, float]] = {}
        while ready := self._ready():
            busy = {curve for curve, _ in running.values()}
            free = [curve for curve in ready if curve not in busy and (curve in self._suspects or not self._suspects)]
            try:
                for curve in free[: (1 if self._suspects else pool.size) - len(running)]:
                    batch = self._next_batch(curve)
                    running[pool.executor.submit(self._play, batch)] = curve, time.monotonic() + self._timeout(batch)
                for future in self._finished(running):
                    self._collect(running[future][0], future)
                    del running[future]
            except POOL_FAULTS:
                if len(running) == 1:
                    self._note_failure(next(iter(running.values()))[0], "its worker died")
                self._suspects.update(curve for curve, _ in running.values())
                raise _WorkersLostError from None

    def _finished(self, running: dict[Future[CurveProgress], tuple[Curve, float]]) -> set[Future[CurveProgress]]:
        while not (done := wait(running, PATIENCE_SECONDS, FIRST_COMPLETED).done):
            for curve, deadline in running.values():
                if time.monotonic() > deadline:
                    self._note_failure(curve, "it hung")
                    raise _WorkersLostError
        return done

    def _collect(self, curve: Curve, future: Future[CurveProgress]) -> None:
        try:
            progress = future.result()
        except (InputError, *POOL_FAULTS):
            raise
        except Exception as error:
            self._note_failure(curve, f"{type(error).__name__}: {error}")
            return
        if self._journal:
            self._journal.write(curve, progress)
        played = len(progress.trials) - len(self.progress[curve].trials)
        self.progress[curve], self.trials_played = progress, self.trials_played + played
        self._suspects.discard(curve)
        self._on_trials(self.trials_played)

    def _note_failure(self, curve: Curve, cause: str) -> None:
        place = curve, len(self.progress[curve].trials)
        self.failures[place] += 1
        game = f"run {curve.run + 1} on {curve.task.name}, from trial {place[1] + 1}"
        if self.failures[place] >= MOST_TRIES:
            raise EngineError(f"{game}, failed {MOST_TRIES} times: {cause}")
        log.warning("A game failed, and is played again: %s: %s", game, cause)
