"""Trains networks under the paper's protocol."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from ...dataset.catalog import matchup
from ...dataset.examples import paper_columns, task_rows
from ...dataset.reader import Dataset
from ...dataset.sample import win_loops
from ..network import Compact, Shape
from ..training.bin_edges import win_bin_edges
from ..training.loop import Hyperparameters, TrainingJob, log_loss
from ..training.rows import totals
from ..training.run import JobGroup, Run
from ..training.sequences import Sequences
from ..training.teacher import Teacher, distillation_loss
from .networks import Global, Sizes, Spatial
from .protocol import SIDES, TableCell

PAPER_SETTINGS = Hyperparameters(epochs=10, batch_size=256, steps=20, learning_rate=0.001, halving=True)
"""Section 4.4. The number of epochs is that of its published code."""

COMPACT_SHAPES = {
    "win": partial(Shape, width=32, memory=16, blocks=1, dropout=0.1),
    "build": partial(Shape, width=128, memory=64, blocks=1, dropout=0.05),
}
COMPACT_SETTINGS = {
    "win": Hyperparameters(epochs=8, batch_size=64, steps=32, learning_rate=0.003, weight_decay=0.1, slack=0.01),
    "build": Hyperparameters(epochs=6, batch_size=128, steps=8, learning_rate=0.005, weight_decay=0.1),
}


def cell_parts(cells: Sequence[TableCell]) -> list[JobGroup]:
    return [JobGroup((cell.name,), partial(_train_cell, cell), is_large=cell.model != "compact") for cell in cells]


def _train_cell(cell: TableCell, run: Run) -> None:
    training, validation = (cell.sequences(run.dataset, split) for split in ("train", "validation"))
    ends = Sizes(training.features.shape[1], cell.outputs(run.dataset) if training else 0)
    if cell.model == "compact":
        run.train(_compact_job(cell, run.dataset, ends, training, validation))
    else:
        network = partial(Global if cell.model == "global" else Spatial, ends)
        run.train(TrainingJob(cell.name, network, PAPER_SETTINGS, training, validation, log_loss))


def _compact_job(
    cell: TableCell, dataset: Dataset, ends: Sizes, training: Sequences, validation: Sequences
) -> TrainingJob:
    """For wins, it uses only the vector's totals and learns from a teacher. MSC's own files allow neither."""
    network = partial(Compact.for_rows, COMPACT_SHAPES[cell.task](ends.inputs, ends.outputs), training.features)
    job = TrainingJob(cell.name, network, COMPACT_SETTINGS[cell.task], training, validation, log_loss)
    if cell.task == "build" or dataset.is_imported or not training:
        return job
    columns = paper_columns("win", *SIDES[cell.side])
    used = totals(columns).names
    bin_edges = [
        cuts if name in used else () for name, cuts in zip(columns.names, win_bin_edges(training.features), strict=True)
    ]
    taught = replace(training, targets={"soft_target": _soft_targets(cell, dataset)})
    return replace(job, make_network=partial(network, bin_edges), training=taught, loss=distillation_loss)


def _soft_targets(cell: TableCell, dataset: Dataset) -> torch.Tensor:
    """At the cell's training rows, from a teacher that has seen only the cell's training games."""
    games = list(dataset.games("train", matchup(*SIDES[cell.side])))
    teacher = Teacher(games)
    targets = [
        np.interp(task_rows(game, view, "win")[0], win_loops(view.record), teacher.soft_targets(game, view))
        for game in games
        for view in game.views
        if (view.record.race, view.record.enemy_race) == SIDES[cell.side]
    ]
    return torch.from_numpy(np.concatenate(targets)).float()
