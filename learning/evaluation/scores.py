"""Runs a network over a split and says how it did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit, softmax

from ..network import SequenceNetwork
from ..training.sequences import Sequences, predict
from .measures import Measure, build_measures, calibration_error, log_losses, win_measures


@dataclass(frozen=True)
class Answers:
    """What a model said at each row, beside the truth."""

    probabilities: NDArray[Any]
    """Of winning, or in single precision of each action. A network is scored from these just as a file is."""
    truth: NDArray[Any]
    """Results or labels."""
    games: NDArray[np.str_]
    progress: NDArray[np.float64]
    """The share of its sequence that came before the row."""

    @classmethod
    def of(
        cls, network: SequenceNetwork, sequences: Sequences, device: torch.device, *, fast: bool = False
    ) -> "Answers":
        return cls.from_logits(predict(network.to(device), sequences.to(device), fast=fast).cpu().numpy(), sequences)

    @classmethod
    def from_logits(cls, logits: NDArray[np.float32], sequences: Sequences) -> "Answers":
        is_win, lengths = "won" in sequences.targets, sequences.lengths
        return cls(
            expit(logits[:, 0].astype(float)) if is_win else softmax(logits, axis=1),
            sequences.targets["won" if is_win else "label"].numpy(),
            np.repeat(sequences.games, lengths),
            np.concatenate([np.arange(length) / length for length in lengths]),
        )

    @property
    def is_win(self) -> bool:
        return self.probabilities.ndim == 1

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return (win_measures if self.is_win else build_measures)(self.probabilities, self.truth, self.games)


def accuracy_by_part(answers: Sequence[Answers], parts: int) -> list[float | None]:
    """Of win networks, in equal parts of each game."""
    right = np.concatenate([each.measures["accuracy"].values for each in answers])
    part = (np.concatenate([each.progress for each in answers]) * parts).astype(int)
    return [float(right[part == each].mean()) if (part == each).any() else None for each in range(parts)]


def joined_measures(answers: Sequence[Answers]) -> dict[str, Measure]:
    """Over all the rows of these models, which have one task."""
    games = np.concatenate([each.games for each in answers])
    return {
        name: Measure(np.concatenate([each.measures[name].values for each in answers]), games, first.limits)
        for name, first in answers[0].measures.items()
    }


def summary(*answers: Answers) -> dict[str, Any]:
    """The scores over all the rows of these models, which have one task."""
    measures = joined_measures(answers)
    scores: dict[str, Any] = {name: measure.mean for name, measure in measures.items()}
    if answers[0].is_win:
        chances = np.concatenate([each.probabilities for each in answers])
        won = np.concatenate([each.truth for each in answers])
        scores |= {"ece": calibration_error(chances, won), "quarters": accuracy_by_part(answers, 4)}
    losses = measures["log_loss"]
    return {
        **scores,
        "intervals": {name: measure.interval() for name, measure in measures.items()},
        "games": len(np.unique(losses.games)),
        "rows": len(losses.games),
        "clipped_rows": int((losses.values >= log_losses([0])).sum()),
    }


def paired(answers: Sequence[Answers], baseline: Sequence[Answers]) -> dict[str, Any]:
    """By how much each score is above the baseline's on the same rows."""
    theirs = joined_measures(baseline)
    gaps = {name: measure - theirs[name] for name, measure in joined_measures(answers).items()}
    intervals = {name: gap.interval() for name, gap in gaps.items()}
    for name in intervals.keys() - {"log_loss"}:
        intervals[name] = max(intervals[name][0], -1.0), min(intervals[name][1], 1.0)
    return {**{name: gap.mean for name, gap in gaps.items()}, "intervals": intervals}


def figure_text(scores: Mapping[str, Any], name: str, form: str) -> str:
    """Such as `63.1% (61.0% to 65.2%)`."""
    low, high = scores["intervals"][name]
    return f"{scores[name]:{form}} ({low:{form}} to {high:{form}})"
