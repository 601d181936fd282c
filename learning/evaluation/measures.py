"""Means over rows, with intervals that resample whole games, since the rows of one game are far from independent."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 2000
CALIBRATION_BINS = 10

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Measure:
    """A value for each row, and the game of each row."""

    values: Floats
    games: NDArray[np.str_]

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    def interval(self) -> tuple[float, float]:
        """The 95% interval of the mean."""
        return self.interval_over(Measure(np.ones(len(self.values)), self.games))

    def interval_over(self, divisor: "Measure") -> tuple[float, float]:
        """The 95% interval of this mean divided by another, on the same rows."""
        _, game = np.unique(self.games, return_inverse=True)
        above, below = np.bincount(game, self.values), np.bincount(game, divisor.values)
        random = np.random.default_rng(0)
        draws = (random.integers(len(above), size=len(above)) for _ in range(RESAMPLES))
        low, high = np.percentile([above[draw].sum() / below[draw].sum() for draw in draws], [2.5, 97.5])
        return float(low), float(high)

    def __sub__(self, other: "Measure") -> "Measure":
        """The paired difference."""
        if not np.array_equal(self.games, other.games):
            raise ValueError("only measures of the same rows can be paired")
        return Measure(self.values - other.values, self.games)


def win_measures(logits: ArrayLike, won: ArrayLike, games: NDArray[np.str_]) -> dict[str, Measure]:
    """An even call counts as half right."""
    for_the_truth = np.asarray(logits, float) * (2 * np.asarray(won, float) - 1)
    return {
        "accuracy": Measure((np.sign(for_the_truth) + 1) / 2, games),
        "log_loss": Measure(np.logaddexp(0, -for_the_truth), games),
    }


def build_measures(
    logits: NDArray[np.float32], labels: NDArray[np.int64], games: NDArray[np.str_]
) -> dict[str, Measure]:
    """A tie counts against the network."""
    true = np.take_along_axis(logits, labels[:, None], 1)
    rank = (~(logits < true)).sum(axis=1)
    return {
        "top1": Measure((rank <= 1).astype(float), games),
        "top3": Measure((rank <= 3).astype(float), games),
        "log_loss": Measure(np.logaddexp.reduce(logits - true, axis=1).astype(float), games),
    }


def calibration_error(chances: ArrayLike, won: ArrayLike) -> float:
    """The mean gap between the chance given and the share that won, in bins of equal width."""
    chances = np.asarray(chances, float)
    bins = np.minimum((chances * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, chances - np.asarray(won, float))).sum() / len(chances))
