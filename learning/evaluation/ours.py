"""Scores our networks on a dataset."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...dataset.catalog import RACES
from ...dataset.game import ParsedGame
from ...dataset.reader import Dataset
from ...gamedata.units import Race
from ..training.rows import build_sequences, win_sequences
from ..training.sequences import predict
from ..weights import BOTH, WIN, Model, build_name, load_model, ours_in
from .scores import Answers, summary


def evaluate_ours(dataset: Dataset, folder: Path, split: str | None, device: torch.device) -> dict[str, Any]:
    """The scores of those of our networks that are in the folder and have rows in the split."""
    models = {name: load_model(name, folder) for name in ours_in(folder)}
    games = list(dataset.games(split)) if models else []
    scores: dict[str, Any] = {}
    for key, name in (("win", WIN), ("win_both", BOTH)):
        if name in models and (answers := win_answers(models[name], games, device, both=name == BOTH)):
            scores[key] = summary(answers)
    builds = {}
    for race in RACES:
        if (model := models.get(build_name(race))) and (answers := build_answers(model, games, race, device)):
            builds[race.name.lower()] = answers
    if builds:
        scores["build"] = {**summary(*builds.values()), "races": {race: summary(builds[race]) for race in builds}}
    return scores


def win_answers(
    model: Model, games: Sequence[ParsedGame], device: torch.device, *, both: bool = False
) -> Answers | None:
    """With `both`, the network is asked from each side, and the two answers are made to add up to 1."""
    sequences = win_sequences(games, model.columns, both=both)
    if not sequences:
        return None
    logits = predict(model.network.to(device), sequences.to(device)).cpu().numpy()
    if both:
        views = np.split(logits, sequences.offsets[1:-1])
        logits = np.concatenate([(view - views[at ^ 1]) / 2 for at, view in enumerate(views)])
    return Answers.from_logits(logits, sequences)


def build_answers(model: Model, games: Sequence[ParsedGame], race: Race, device: torch.device) -> Answers | None:
    sequences = build_sequences(games, race, model.columns)
    return Answers.of(model.network, sequences, device) if sequences else None
