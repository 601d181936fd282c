"""How much of its jump start the paper's learner loses by exploring again at the start of a transfer.

python -m benchmarks.jump_start [MAP] [--runs 20]

It plays the first ten trials of T and T/S at levels 3 and 4, with ε as a new learner has it and as the source left it.
"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np

from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.arena.intervals import half_interval
from carl_sc2.arena.transfer.batch import Batch, inherited, play_batch
from carl_sc2.arena.transfer.curve import LEVELS, TERRITORY, Curve, CurveProgress, TransferTask
from carl_sc2.arena.transfer.experiment import END_TRIALS
from carl_sc2.arena.transfer.learners import PAPER
from carl_sc2.common.executor import open_pool

SOURCE_TRIALS = 100


def played(curve: Curve, progress: CurveProgress) -> CurveProgress:
    while len(progress.trials) < curve.trials:
        progress = play_batch(Batch(curve, progress))
    return progress


def first_scores(run: int, map_name: str) -> list[list[float]]:
    """For each level: T, T/S with ε reset, and T/S with ε kept."""
    choice, scores = choose_engine("sim", map_name, 0), []
    (source,) = played(Curve(TransferTask(choice, TERRITORY), PAPER, SOURCE_TRIALS, 0, run), CurveProgress()).libraries
    for level in LEVELS.values():
        curve = Curve(TransferTask(choice, level), PAPER, END_TRIALS, 0, run)
        reset = inherited(source, curve)
        starts = (), (reset,), (replace(reset, trials=source.trials, decisions=source.decisions),)
        curves = (played(curve, CurveProgress(libraries=start)) for start in starts)
        scores.append([float(np.mean([trial.performance for trial in each.trials])) for each in curves])
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("map", nargs="?", default="AmberRidge")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    with open_pool(given.workers) as pool:
        scores = np.array(list(pool.map(partial(first_scores, map_name=given.map), range(given.runs))))
    print("| Level | T | Jump start, ε reset | ε kept | The difference |\n|---|---|---|---|---|")
    for level, (alone, reset, kept) in zip(LEVELS, scores.transpose(1, 2, 0), strict=True):
        gains = (reset - alone, kept - alone, kept - reset)
        shown = (f"{gain.mean():+.2f} ± {half_interval(gain) or 0:.2f}" for gain in gains)
        print(f"| {level} | {alone.mean():.2f} | {' | '.join(shown)} |")


if __name__ == "__main__":
    main()
