"""How many trials one learner takes to reach the final score of another, on the same tasks.

python -m benchmarks.transfer_learners PAPER/trials.csv CARL/trials.csv
python -m benchmarks.transfer_learners BOTH/trials.csv    # From --learner OURS --learner OTHER
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from carl_sc2.arena.transfer.experiment import END_TRIALS, TARGET, TRANSFER
from carl_sc2.arena.transfer.gains import Scores

Curves = dict[tuple[str, str], Scores]
"""By pair and curve. Under `all pairs`, each run is the mean of them all."""


def read_learners(path: Path) -> dict[str, Curves]:
    rows = defaultdict(list)
    for row in csv.DictReader(path.read_text("utf-8-sig").splitlines()):
        rows[row.get("learner", str(path))].append(row)
    return {name: curves_in(own, path) for name, own in rows.items()}


def curves_in(rows: list[dict[str, str]], path: Path) -> Curves:
    runs: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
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


def compare(others: Curves, ours: Curves) -> None:
    print(f"{'':62}  their final  ours at half  our final  trials to reach")
    for (pair, name), theirs in others.items():
        goal, half, scores = theirs[:, -END_TRIALS:].mean(), theirs.shape[1] // 2, ours[pair, name]
        at_half, final = scores[:, :half][:, -END_TRIALS:].mean(), scores[:, -END_TRIALS:].mean()
        reached = f"{trials_to_reach(scores, goal) or 'never'} of {theirs.shape[1]}"
        print(f"{pair:56}{name:6}{goal:13.2f}{at_half:14.2f}{final:11.2f}{reached:>17}")


def main(*tables: Path) -> None:
    learners = [learner for table in reversed(tables) for learner in read_learners(table).items()]
    if len(learners) < 2:
        sys.exit(__doc__)
    (name, ours), *others = learners
    for other, theirs in others:
        print(f"{name} against {other}")
        compare(theirs, ours)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
