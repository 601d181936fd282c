"""Shares a run out among the cores. Small networks train side by side, a process each, and never wait on another."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import psutil

from ...common.executor import cores, open_pool
from .devices import threads_for
from .loop import CurvePoint
from .run import JobGroup, Run

LEAST_GAMES_APART = 500
"""With fewer, loading torch in each process takes longer than it saves."""
PROCESS_BYTES, BYTES_A_GAME = 2**29, 3 * 2**18
"""What a process may need. The largest takes 1.7 GiB for 2,573 games."""

Progress = Callable[[str, int, int], object]


def train_parts(run: Run, parts: Sequence[JobGroup], workers: int | None, progress: Progress) -> None:
    """Those with a checkpoint go first, so that a run on other games is refused before it adds any network."""
    resumed = [part for part in parts if any(run.checkpoint(name).exists() for name in part.names)]
    for group in (resumed, [part for part in parts if part not in resumed]):
        small = [part for part in group if not part.is_large and run.setup.device.type == "cpu"]
        count = min(workers or _default_workers(run), len(small))
        apart = small if count > 1 else []
        if apart:
            _train_apart(run, apart, count, progress)
        here = replace(run, setup=replace(run.setup, on_update=progress))  # It shares the run's curves.
        with threads_for():
            for part in (part for part in group if part not in apart):
                part.train(here)
    order = [name for part in parts for name in part.names]
    run.curves = {name: run.curves[name] for name in order if name in run.curves}
    run.skipped.sort(key=order.index)


def _default_workers(run: Run) -> int:
    games = run.dataset.game_count
    room = psutil.virtual_memory().available // (PROCESS_BYTES + games * BYTES_A_GAME)
    return 1 if games < LEAST_GAMES_APART else int(min(cores(), room))


def _train_apart(run: Run, parts: Sequence[JobGroup], workers: int, progress: Progress) -> None:
    blank = replace(run, curves={}, skipped=[])
    with open_pool(workers) as pool:
        progress("Training", 0, len(parts))
        for done, (curves, skipped) in enumerate(pool.map(partial(_train_part, blank), parts), 1):
            run.curves |= curves
            run.skipped += skipped
            progress("Training", done, len(parts))


def _train_part(run: Run, part: JobGroup) -> tuple[dict[str, list[CurvePoint]], list[str]]:
    with threads_for():
        part.train(run)
    return run.curves, run.skipped
