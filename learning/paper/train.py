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
from ..training.knots import win_knots
from ..training.loop import Job, Regimen, log_loss
from ..training.rows import totals
from ..training.run import Part, Run
from ..training.sequences import Sequences
from ..training.teacher import Teacher, lesson_loss
from .networks import Ends, Global, Spatial
from .protocol import SIDES, Cell

PAPER_REGIMEN = Regimen(epochs=10, lanes=256, steps=20, learning_rate=0.001, halving=True)
"""Section 4.4. The number of epochs is that of its published code."""

COMPACT_SHAPES = {
    "win": partial(Shape, width=32, memory=16, blocks=1, dropout=0.1),
    "build": partial(Shape, width=128, memory=64, blocks=1, dropout=0.05),
}
COMPACT_REGIMENS = {
    "win": Regimen(epochs=8, lanes=64, steps=32, learning_rate=0.003, weight_decay=0.1, slack=0.01),
    "build": Regimen(epochs=6, lanes=128, steps=8, learning_rate=0.005, weight_decay=0.1),
}


def cell_parts(cells: Sequence[Cell]) -> list[Part]:
    return [Part((cell.name,), partial(_train_cell, cell), is_large=cell.model != "compact") for cell in cells]


def _train_cell(cell: Cell, run: Run) -> None:
    training, validation = (cell.sequences(run.dataset, split) for split in ("train", "validation"))
    ends = Ends(training.features.shape[1], cell.outputs(run.dataset) if training else 0)
    if cell.model == "compact":
        run.train(_compact_job(cell, run.dataset, ends, training, validation))
    else:
        network = partial(Global if cell.model == "global" else Spatial, ends)
        run.train(Job(cell.name, network, PAPER_REGIMEN, training, validation, log_loss))


def _compact_job(cell: Cell, dataset: Dataset, ends: Ends, training: Sequences, validation: Sequences) -> Job:
    """For wins, it heeds only the vector's totals and learns from a teacher. MSC's own files allow neither."""
    network = partial(Compact.for_rows, COMPACT_SHAPES[cell.task](ends.inputs, ends.outputs), training.features)
    job = Job(cell.name, network, COMPACT_REGIMENS[cell.task], training, validation, log_loss)
    if cell.task == "build" or dataset.is_imported or not training:
        return job
    columns = paper_columns("win", *SIDES[cell.side])
    heeded = totals(columns).names
    knots = [
        cuts if name in heeded else () for name, cuts in zip(columns.names, win_knots(training.features), strict=True)
    ]
    taught = replace(training, targets={"lesson": _lessons(cell, dataset)})
    return replace(job, make_network=partial(network, knots), training=taught, loss=lesson_loss)


def _lessons(cell: Cell, dataset: Dataset) -> torch.Tensor:
    """At the cell's training rows, from a teacher that has seen only the cell's training games."""
    games = list(dataset.games("train", matchup(*SIDES[cell.side])))
    teacher = Teacher(games)
    lessons = [
        np.interp(task_rows(game, view, "win")[0], win_loops(view.record), teacher.lesson(game, view))
        for game in games
        for view in game.views
        if (view.record.race, view.record.enemy_race) == SIDES[cell.side]
    ]
    return torch.from_numpy(np.concatenate(lessons)).float()
