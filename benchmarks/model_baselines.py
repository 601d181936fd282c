"""Our networks against trees and MLPs trained on the same rows: python benchmarks/model_baselines.py DATASET

It needs scikit-learn. Each baseline is stopped on the validation split, and paired with ours on the test split.
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from sklearn.ensemble import HistGradientBoostingClassifier
from torch import Tensor, nn

from carl_sc2.dataset.catalog import RACES
from carl_sc2.dataset.columns import PAPER_BUILD, Columns
from carl_sc2.dataset.game import ParsedGame
from carl_sc2.dataset.reader import Dataset
from carl_sc2.dataset.split import SPLITS
from carl_sc2.learning.evaluation.measures import Measure
from carl_sc2.learning.evaluation.ours import build_answers, win_answers
from carl_sc2.learning.evaluation.scores import Answers, figure_text, paired, summary
from carl_sc2.learning.network import PiecewiseLinear, SequenceNetwork
from carl_sc2.learning.training.loop import Hyperparameters, TrainingJob, TrainingSetup, fit, log_loss
from carl_sc2.learning.training.rows import build_sequences, win_sequences
from carl_sc2.learning.training.sequences import Sequences
from carl_sc2.learning.weights import BOTH, WIN, build_name, load_model

CPU = torch.device("cpu")
MLP_WIDTH = 256
MLP_SETTINGS = Hyperparameters(epochs=8, batch_size=1024, steps=1, learning_rate=0.003, weight_decay=0.3)
"""Our optimiser, schedule and batch size, with rows drawn singly."""


class Mlp(SequenceNetwork):
    """Two hidden layers, on inputs that are standardised as ours are."""

    state_size = 0

    def __init__(self, rows: Tensor, outputs: int) -> None:
        super().__init__()
        standardise = PiecewiseLinear.for_rows(rows)
        hidden = [nn.Linear(len(standardise.sources), MLP_WIDTH), nn.ReLU(), nn.Linear(MLP_WIDTH, MLP_WIDTH), nn.ReLU()]
        self.layers = nn.Sequential(standardise, *hidden, nn.Linear(MLP_WIDTH, outputs))

    def forward(self, rows: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        return self.layers(rows), state


def trees(training: Sequences, validation: Sequences, test: Sequences) -> Answers:
    (rows, won), (checks, checks_won), (tests, _) = (
        (each.features.float().numpy(), each.targets["won"].numpy()) for each in (training, validation, test)
    )
    model = HistGradientBoostingClassifier(
        max_iter=500, max_leaf_nodes=15, min_samples_leaf=1000, max_features=0.3, early_stopping=True, random_state=0
    )
    model.fit(rows, won, X_val=checks, y_val=checks_won)
    return Answers.from_logits(model.decision_function(tests)[:, None], test)


def mlp(splits: list[Sequences], places: list[int], outputs: int) -> Answers:
    training, validation, test = (
        replace(each, features=torch.from_numpy(each.features.numpy().take(places, axis=1))) for each in splits
    )
    singly = replace(training, offsets=np.arange(len(training.features) + 1))
    network = partial(Mlp, training.features, outputs)
    return Answers.of(
        fit(TrainingJob("mlp", network, MLP_SETTINGS, singly, validation, log_loss), TrainingSetup())[0], test, CPU
    )


def compare_win(splits: list[list[ParsedGame]], folder: Path | None) -> None:
    for name in (WIN, BOTH):
        model = load_model(name, folder)
        ours = win_answers(model, splits[-1], CPU, both=name == BOTH)
        theirs = trees(*(win_sequences(games, model.columns, both=name == BOTH) for games in splits))
        for title, answers in ((name, ours), ("  trees", theirs)):
            scores = summary(answers)
            print(f"{title}: " + ", ".join(f"{key} {scores[key]:.4f}" for key in ("accuracy", "log_loss", "ece")))
        lead = paired([ours], [theirs])
        print(f"  lead {figure_text(lead, 'accuracy', '+.1%')}, {figure_text(lead, 'log_loss', '+.3f')}", flush=True)


def compare_builds(splits: list[list[ParsedGame]], folder: Path | None) -> None:
    for race in RACES:
        model = load_model(build_name(race), folder)
        ours = build_answers(model, splits[-1], race, CPU)
        print(f"{race.name.title()}: top-1 {ours.measures['top1'].mean:.1%}, top-3 {ours.measures['top3'].mean:.1%}")
        sequences = [build_sequences(games, race, model.columns) for games in splits]
        for title, places in (("plain", plain(model.columns)), ("our", list(range(len(model.columns))))):
            theirs = mlp(sequences, places, len(model.actions))
            print(f"  MLP on {title} inputs: {'; '.join(fewer_errors(ours, theirs, top) for top in ('top1', 'top3'))}")


def plain(columns: Columns) -> list[int]:
    """The paper's vector, what is in production, the last thing started and the time since."""
    history = ("queue_", "last_", "loops_since_start", "against_")
    return [at for at, name in enumerate(columns.names) if name in PAPER_BUILD.names or name.startswith(history)]


def fewer_errors(ours: Answers, theirs: Answers, top: str) -> str:
    right = theirs.measures[top]
    saved, errors = ours.measures[top] - right, Measure(1 - right.values, right.games)
    low, high = saved.interval_over(errors)
    return f"{top} {right.mean:.1%}, we make {saved.mean / errors.mean:.1%} ({low:.1%} to {high:.1%}) fewer errors"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--models", type=Path, help="a folder that carl train wrote; default: the shipped networks")
    parser.add_argument("--task", choices=["win", "build"], help="default: both")
    options = parser.parse_args()
    splits = [list(Dataset(options.dataset).games(split)) for split in SPLITS]
    for task, compare in (("win", compare_win), ("build", compare_builds)):
        if options.task in (None, task):
            compare(splits, options.models)


if __name__ == "__main__":
    main()
