"""Scores our networks on a dataset."""

from pathlib import Path
from typing import Any

import torch

from dataset.catalog import RACES
from dataset.reader import Dataset
from learning.evaluation.scores import Answers, pooled_summary
from learning.training.rows import build_sequences, win_sequences
from learning.weights import WIN, build_name, load_model


def evaluate_ours(dataset: Dataset, folder: Path, split: str | None, device: torch.device) -> dict[str, Any]:
    """The scores of those of our networks that are in the folder and have rows in the split."""
    names = [name for name in (WIN, *map(build_name, RACES)) if (folder / f"{name}.pt").exists()]
    models = {name: load_model(name, folder) for name in names}
    games = list(dataset.games(split)) if models else []
    scores: dict[str, Any] = {}
    if (model := models.get(WIN)) and (sequences := win_sequences(games, model.columns)):
        scores["win"] = Answers.of(model.network, sequences, device).summary()
    builds = {}
    for race in RACES:
        if (model := models.get(build_name(race))) and (sequences := build_sequences(games, race, model.columns)):
            builds[race.name.lower()] = Answers.of(model.network, sequences, device)
    if builds:
        races = {race: answers.summary() for race, answers in builds.items()}
        scores["build"] = {**pooled_summary(list(builds.values())), "races": races}
    return scores
