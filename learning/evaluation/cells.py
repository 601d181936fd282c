"""Scores the networks that were trained under the paper's protocol."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from ...common.errors import InputError
from ...dataset.reader import Dataset
from ..paper.protocol import MODELS, SIDES, TASKS, TableCell
from ..weights import load_model
from .scores import Answers, paired, summary


@dataclass(frozen=True)
class CellScores:
    cell: TableCell
    answers: Answers
    scores: dict[str, Any]


def cells_in(folder: Path) -> list[TableCell]:
    cells = (TableCell(model, task, side) for task in TASKS for side in SIDES for model in MODELS)
    return [cell for cell in cells if os.path.lexists(folder / f"{cell.name}.pt")]


def evaluate_cells(dataset: Dataset, folder: Path, split: str | None, device: torch.device) -> list[CellScores]:
    """Ours is paired with each of the paper's networks that has the same task and matchup."""
    results: list[CellScores] = []
    for cell in cells_in(folder):
        model, sequences = load_model(cell.name, folder), cell.sequences(dataset, split)
        if not sequences:
            continue
        shape = model.network.shape
        if (shape.inputs, shape.outputs) != (sequences.features.shape[1], cell.outputs(dataset)):
            raise InputError(
                f"{folder / cell.name}.pt was trained on another matchup, or on other features than {dataset.folder} "
                "has; train it there"
            )
        answers = Answers.of(model.network, sequences, device, fast=True)
        scores = {**summary(answers), "epochs": len(model.about["curve"])}
        if cell.task == "build":
            scores["do_nothing"] = float((answers.truth == 0).mean())
        if cell.model == "compact":
            rivals = [each for each in results if (each.cell.task, each.cell.side) == (cell.task, cell.side)]
            scores["lead_over"] = {rival.cell.model: paired([answers], [rival.answers]) for rival in rivals}
        results.append(CellScores(cell, answers, scores))
    return results


def headline(results: Sequence[CellScores]) -> dict[str, Any]:
    """For each task, the scores of the first kind of network that has any, over all its matchups."""
    scores: dict[str, Any] = {}
    for task in TASKS:
        for model in MODELS:
            answers = [each.answers for each in results if (each.cell.task, each.cell.model) == (task, model)]
            if answers and task not in scores:
                scores[task] = {**summary(*answers), "model": model}
    return scores
