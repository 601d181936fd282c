"""How many trials CARL's learner takes to reach the final score of the paper's, on the same tasks.

python -m benchmarks.transfer_learners PAPER/trials.csv CARL/trials.csv
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from carl_sc2.arena.transfer.experiment import END_TRIALS, TARGET, TRANSFER
from carl_sc2.arena.transfer.gains import Scores


def read_curves(path: Path) -> dict[tuple[str, str], Scores]:
    """By pair and curve. Under `all pairs`, each run is the mean of them all."""
    runs: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in csv.DictReader(path.read_text("utf-8-sig").splitlines()):
        if row["curve"] in (TARGET, TRANSFER):
            runs[f"{row['source']} to {row['target']}", row["curve"]][row["run"]].append(float(row["P"]))
    curves = {key: np.array(list(trials.values())) for key, trials in runs.items()}
    if not curves or any(scores.shape[1] < END_TRIALS for scores in curves.values()):
        sys.exit(f"{path} has curves of under {END_TRIALS} trials; raise --trials")
    for name in (TARGET, TRANSFER):
        curves["all pairs", name] = np.mean([scores for key, scores in curves.items() if key[1] == name], axis=0)
    return curves


def trials_to_reach(scores: Scores, goal: float) -> int | None:
    """The first trial at which the mean of the last ten, over all runs, is at the goal."""
    (reached,) = np.nonzero(sliding_window_view(scores.mean(axis=0), END_TRIALS).mean(axis=1) >= goal)
    return int(reached[0]) + END_TRIALS if len(reached) else None


def main(paper_trials: Path, our_trials: Path) -> None:
    ours = read_curves(our_trials)
    print(f"{'':62}paper's final  ours at half  our final  trials to reach")
    for (pair, name), paper in read_curves(paper_trials).items():
        goal, half, scores = paper[:, -END_TRIALS:].mean(), paper.shape[1] // 2, ours[pair, name]
        at_half, final = scores[:, :half][:, -END_TRIALS:].mean(), scores[:, -END_TRIALS:].mean()
        reached = f"{trials_to_reach(scores, goal) or 'never'} of {paper.shape[1]}"
        print(f"{pair:56}{name:6}{goal:13.2f}{at_half:14.2f}{final:11.2f}{reached:>17}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
