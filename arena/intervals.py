"""How far the mean of some games' figures may lie from the true one."""

from collections.abc import Sized

from scipy import stats


def half_interval(samples: Sized) -> float | None:
    """Half of Student's 95% interval of their mean, or None for a single one."""
    return float(stats.t.ppf(0.975, len(samples) - 1) * stats.sem(samples)) if len(samples) > 1 else None
