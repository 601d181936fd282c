"""Means over rows, with intervals that count whole games, since the rows of one game are far from independent."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

DRAWS = 2000
TAILS = (0.025, 0.975)
BAD_WIN_LOSS = 3.0
"""The log loss of being 95% sure and wrong for a whole game."""
UNSEEN_GAP = 0.25
"""Two networks that agree on a few games may differ on the next. One game that is this far off is always counted in."""
CALIBRATION_BINS = 10
LEAST_PROBABILITY = 1e-15
"""What the truth is taken to have got if it got less, so that a log loss is finite."""

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Measure:
    """A value for each row, and the game of each row."""

    values: Floats
    games: NDArray[np.str_]
    limits: tuple[float, float] | None = None
    """The least and the most that a game may score. A difference has none."""

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    def interval(self) -> tuple[float, float]:
        """The 95% interval of the mean, for any number of games.

        Resampling alone never leaves the range of the games seen, which for a few is far too narrow. This is Gaffke's
        bound: the games get random weights, and so does one more game at either limit. For games that score 0 or 1 it
        is the Clopper-Pearson interval, and for many games it meets the bootstrap's.
        """
        if self.limits is None:
            return self.interval_over(Measure(np.ones(len(self.values)), self.games))
        _, game = np.unique(self.games, return_inverse=True)
        sums, rows = np.bincount(game, self.values), np.bincount(game).astype(float)
        limits = np.array([self.limits[0], max(self.limits[1], (sums / rows).max())])
        random, means = np.random.default_rng(0), np.empty((DRAWS, 2))
        for draw in range(DRAWS):
            weights, unseen = random.standard_exponential(len(sums)), random.standard_exponential() * rows.mean()
            means[draw] = (weights @ sums + unseen * limits) / (weights @ rows + unseen)
        return float(np.quantile(means[:, 0], TAILS[0])), float(np.quantile(means[:, 1], TAILS[1]))

    def interval_over(self, divisor: "Measure") -> tuple[float, float]:
        """The 95% interval of this mean divided by another on the same rows: Student's t over the games."""
        _, game = np.unique(self.games, return_inverse=True)
        above, below = np.bincount(game, self.values), np.bincount(game, divisor.values)
        ratio, freedom = above.sum() / below.sum(), max(len(above) - 1, 1)
        squares = np.square((above - ratio * below) / below.mean()).sum() + UNSEEN_GAP**2
        reach = stdtrit(freedom, TAILS[1]) * np.sqrt(squares / freedom / len(above))
        return float(ratio - reach), float(ratio + reach)

    def __sub__(self, other: "Measure") -> "Measure":
        """The paired difference."""
        if not np.array_equal(self.games, other.games):
            raise ValueError("only measures of the same rows can be paired")
        return Measure(self.values - other.values, self.games)


def win_measures(chances: ArrayLike, won: ArrayLike, games: NDArray[np.str_]) -> dict[str, Measure]:
    """An even call counts as half right."""
    chances, won = np.asarray(chances, float), np.asarray(won, bool)
    return {
        "accuracy": Measure((np.sign(chances - 0.5) * (2 * won - 1) + 1) / 2, games, (0, 1)),
        "log_loss": Measure(log_losses(np.where(won, chances, 1 - chances)), games, (0, BAD_WIN_LOSS)),
    }


def build_measures(
    probabilities: NDArray[np.float32], labels: NDArray[np.int64], games: NDArray[np.str_]
) -> dict[str, Measure]:
    """A tie counts against the model. A bad game's log loss is that of giving every action the same chance."""
    true = np.take_along_axis(probabilities, labels[:, None], 1)
    rank = (~(probabilities < true)).sum(axis=1)
    return {
        "top1": Measure((rank <= 1).astype(float), games, (0, 1)),
        "top3": Measure((rank <= 3).astype(float), games, (0, 1)),
        "log_loss": Measure(log_losses(true[:, 0]), games, (0, np.log(probabilities.shape[1]))),
    }


def log_losses(chances_of_truth: ArrayLike) -> Floats:
    return -np.log(np.maximum(np.asarray(chances_of_truth, float), LEAST_PROBABILITY))


def calibration_bins(chances: Floats) -> NDArray[np.int64]:
    return np.minimum((chances * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)


def calibration_error(chances: ArrayLike, won: ArrayLike) -> float:
    """The mean gap between the chance given and the share that won, in bins of equal width."""
    chances = np.asarray(chances, float)
    return float(np.abs(np.bincount(calibration_bins(chances), chances - np.asarray(won, float))).sum() / len(chances))
