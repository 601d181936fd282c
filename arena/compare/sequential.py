"""A test and an interval for the mean of paired differences, which hold however often they are looked at.

It is the method of Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting". A gambler stakes
a fixed share of their wealth on each difference lying above a supposed mean. If that is the true mean the game is fair,
and by Ville's inequality the wealth ever grows 40-fold with a chance of at most 1 in 40. A second gambler bets on the
other side, which makes 5%. The wealth is an e-value, and the means that neither has refuted are a confidence sequence.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

ALPHA = 0.05
REFUTED = float(np.log(2 / ALPHA))
"""The log wealth at which one of the two gamblers has refuted a mean."""
STAKES = (np.arange(20) + 0.5) / 20
"""The best share to stake depends on the unknown difference, so the wealth is split evenly between these."""
BISECTIONS = 40
FARTHEST = 2
"""Under eight pairs refute no mean. With no known bound, the interval then ends at so many times the spread."""


class SequentialTest:
    """The stakes are fixed in advance, so it also holds over maps or opponents that differ, after each whole round."""

    def __init__(self, differences: Sequence[float] | Floats, bound: float = 0.0, spread: float = 0.0) -> None:
        """`bound` is the most that a difference can be, either way. If it is 0, the largest so far stands in for it.

        The p value of equal bots is exact even then, since each of their differences may as well have either sign.
        To call a difference small takes more care, as a rare large one may be yet to come. So that allows for
        differences as large as `spread`, the range of the figures that were subtracted.
        """
        self.differences = np.asarray(differences, dtype=float)
        largest = np.maximum.accumulate(np.maximum(np.abs(self.differences), bound))
        self._widest = max(float(largest.max(initial=0)), spread) or 1.0
        self._bounds = np.where(largest > 0, largest, self._widest)
        self._bound = bound

    def log_wealth(self, mean: float, side: int) -> Floats:
        """After each pair, of the bet that the true mean is above (`side` 1) or below (-1) this one."""
        gains = side * (self.differences - mean) / self._worst_loss(mean, side)
        by_stake = np.log1p(gains[:, None] * STAKES).cumsum(axis=0)
        best = by_stake.max(axis=1)
        return np.asarray(best + np.log(np.exp(by_stake - best[:, None]).mean(axis=1)))

    def p_values(self) -> Floats:
        """After each pair, for no difference."""
        wealth = np.where(self.differences.cumsum() > 0, self.log_wealth(0, 1), self.log_wealth(0, -1))
        return np.exp(np.minimum(0, np.log(2) - wealth))

    def is_within(self, margin: float) -> NDArray[np.bool_]:
        """After each pair, whether the interval lies between -margin and margin."""
        return np.minimum(self.log_wealth(-margin, 1), self.log_wealth(margin, -1)) >= REFUTED

    def interval(self) -> tuple[float, float]:
        """After the last pair. It leaves out 0 when the p value is at most ALPHA."""
        return self._end(1), self._end(-1)

    def _worst_loss(self, mean: float, side: int) -> Floats | float:
        """Stakes are shares of what would be lost at this, so that no wealth falls below 0."""
        if self._bound:
            return max(self._bound + side * mean, 1e-9)
        return (self._bounds if side * mean >= 0 else self._widest) + abs(mean)

    def _end(self, side: int) -> float:
        inside = float(self.differences.mean())
        excludes_zero = side * inside > 0 and self.p_values()[-1] <= ALPHA
        outside = 0.0 if excludes_zero else -side * (self._bound or FARTHEST * self._widest)
        for _ in range(BISECTIONS):
            middle = (inside + outside) / 2
            if self.log_wealth(middle, side)[-1] >= REFUTED:
                outside = middle
            else:
                inside = middle
        return outside
