"""Runs a network over a split and says how it did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit

from learning.evaluation.measures import Measure, build_measures, calibration_error, win_measures
from learning.network import Network
from learning.training.sequences import Sequences, predict


@dataclass(frozen=True)
class Answers:
    """What a network said at each row, beside the truth."""

    logits: NDArray[np.float32]
    truth: NDArray[Any]
    """Results or labels."""
    games: NDArray[np.str_]
    progress: NDArray[np.float64]
    """The share of its sequence that came before the row."""

    @classmethod
    def of(cls, network: Network, sequences: Sequences, device: torch.device, *, fast: bool = False) -> "Answers":
        return cls.from_logits(predict(network.to(device), sequences.to(device), fast=fast).cpu().numpy(), sequences)

    @classmethod
    def from_logits(cls, logits: NDArray[np.float32], sequences: Sequences) -> "Answers":
        is_win, lengths = "won" in sequences.targets, sequences.lengths
        return cls(
            logits[:, 0] if is_win else logits,
            sequences.targets["won" if is_win else "label"].numpy(),
            np.repeat(sequences.games, lengths),
            np.concatenate([np.arange(length) / length for length in lengths]),
        )

    @property
    def is_win(self) -> bool:
        return self.logits.ndim == 1

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return (win_measures if self.is_win else build_measures)(self.logits, self.truth, self.games)

    def accuracy_by_part(self, parts: int) -> list[float | None]:
        right, part = self.measures["accuracy"].values, (self.progress * parts).astype(int)
        return [float(right[part == each].mean()) if (part == each).any() else None for each in range(parts)]

    def summary(self) -> dict[str, Any]:
        summary = _summary(self.measures)
        if self.is_win:
            summary |= {"ece": calibration_error(expit(self.logits), self.truth), "quarters": self.accuracy_by_part(4)}
        return summary


def pooled_summary(answers: Sequence[Answers]) -> dict[str, Any]:
    """Over the rows of several networks for one task."""
    games = np.concatenate([each.games for each in answers])
    values = {name: np.concatenate([each.measures[name].values for each in answers]) for name in answers[0].measures}
    return _summary({name: Measure(values[name], games) for name in values})


def _summary(measures: Mapping[str, Measure]) -> dict[str, Any]:
    games = measures["log_loss"].games
    return {
        **{name: measure.mean for name, measure in measures.items()},
        "intervals": {name: measure.interval() for name, measure in measures.items()},
        "games": len(np.unique(games)),
        "rows": len(games),
    }
