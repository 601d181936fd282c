"""Runs our networks on a dataset."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import torch

from ...dataset.game import ParsedGame
from ...gamedata.units import Race
from ..training.rows import build_sequences, win_sequences
from ..training.sequences import predict
from ..weights import BOTH, WIN, Model, build_name, load_model, ours_in
from .rows import TARGETS, ModelTarget
from .scores import Answers


def targets_in(folder: Path) -> list[ModelTarget]:
    """What the folder has one of our networks for."""
    return [target for target in TARGETS if _network_name(target) in ours_in(folder)]


def network_answers(
    folder: Path, targets: Collection[ModelTarget], games: Sequence[ParsedGame], device: torch.device
) -> dict[ModelTarget, Answers]:
    """For those of the targets that have rows in these games."""
    models = {target: load_model(_network_name(target), folder) for target in TARGETS if target in targets}
    answers = {
        target: build_answers(model, games, target.race, device)
        if target.race
        else win_answers(model, games, device, both=target.needs_both)
        for target, model in models.items()
    }
    return {target: each for target, each in answers.items() if each}


def _network_name(target: ModelTarget) -> str:
    return build_name(target.race) if target.race else BOTH if target.needs_both else WIN


def win_answers(
    model: Model, games: Sequence[ParsedGame], device: torch.device, *, both: bool = False
) -> Answers | None:
    """With `both`, the network is asked from each side, and the two answers are made to add up to 1."""
    sequences = win_sequences(games, model.columns, both=both)
    if not sequences:
        return None
    logits = predict(model.network.to(device), sequences.to(device))[:, :1].cpu().numpy()
    if both:
        views = np.split(logits, sequences.offsets[1:-1])
        logits = np.concatenate([(view - views[at ^ 1]) / 2 for at, view in enumerate(views)])
    return Answers.from_logits(logits, sequences)


def build_answers(model: Model, games: Sequence[ParsedGame], race: Race, device: torch.device) -> Answers | None:
    sequences = build_sequences(games, race, model.columns)
    return Answers.of(model.network, sequences, device) if sequences else None
