"""Adds up pairs of games, and says when they answer the question."""

from collections import Counter
from enum import StrEnum
from statistics import fmean
from typing import Any

from ..series.standings import STATISTICS, Row, patch_of, tally
from .measures import Metric, why_left_out
from .sequential import ALPHA, SequentialTest

SIDES = ("a", "b")
FEWEST_PAIRS = 20
"""Before it stops for want of a difference, since one that is rare needs time to show."""
MOST_LEFT_OUT = 10
"""It gives up when so many pairs are left out, and they are the greater part."""
MARGIN_SHARE = 0.05
"""Of the mean size of the figures, for a measure with no margin of its own."""
FINGERPRINT = ("result", "game_loops", "score", *STATISTICS)


class Verdict(StrEnum):
    A_BETTER = "a_better"
    B_BETTER = "b_better"
    EQUIVALENT = "equivalent"
    IDENTICAL = "identical"
    UNDECIDED = "undecided"


class Comparison:
    """Pairs must be added in the order in which they were planned, since quick games are no fair sample."""

    def __init__(self, measure: Metric, round_pairs: int = 1, margin: float | None = None) -> None:
        """A round has a pair for each map, opponent, race or position. With a margin of 0 it never stops as futile."""
        self.measure = measure
        self.rows: list[Row] = []
        """A's and B's in turn, each with its `side` and why its pair was `left_out`."""
        self._round_pairs = round_pairs
        self._margin = measure.margin if margin is None else margin
        self._figures: list[tuple[float, float]] = []
        self.left_out: Counter[str] = Counter()
        self._identical = 0

    def add(self, a: Row, b: Row) -> None:
        cause = why_left_out(a, self.measure) or why_left_out(b, self.measure)
        self.rows += [row | {"side": side, "left_out": cause} for side, row in zip(SIDES, (a, b), strict=True)]
        if cause:
            self.left_out[cause] += 1
        else:
            self._figures.append((float(self.measure.of(a)), float(self.measure.of(b))))
            self._identical += all(a.get(key) == b.get(key) for key in FINGERPRINT)

    @property
    def margin(self) -> float:
        if self._margin is not None:
            return self._margin
        return MARGIN_SHARE * fmean([abs(figure) for pair in self._figures for figure in pair] or [0])

    @property
    def has_failed(self) -> bool:
        return self.left_out.total() >= max(MOST_LEFT_OUT, len(self._figures) + 1)

    def should_stop(self) -> bool:
        """Part of a round would weigh some maps or opponents more than others."""
        if self.has_failed:
            return True
        if len(self.rows) // 2 % self._round_pairs:
            return False
        verdict = self.verdict()
        if verdict in (Verdict.IDENTICAL, Verdict.EQUIVALENT):
            return len(self._figures) >= FEWEST_PAIRS and self._margin != 0
        return verdict is not Verdict.UNDECIDED

    def verdict(self) -> Verdict:
        if not self._figures:
            return Verdict.UNDECIDED
        if self._identical == len(self._figures):
            return Verdict.IDENTICAL
        test = self._test()
        if test.p_values()[-1] <= ALPHA:
            return Verdict.A_BETTER if test.differences.sum() > 0 else Verdict.B_BETTER
        return Verdict.EQUIVALENT if self.margin and test.is_within(self.margin)[-1] else Verdict.UNDECIDED

    def as_json(self) -> dict[str, Any]:
        test, pairs = self._test(), len(self._figures)
        return {
            "engine": next((row["engine"] for row in self.rows if row["result"]), None),
            "patch": patch_of(self.rows),
            "measure": self.measure.name,
            "verdict": self.verdict().value,
            "difference": float(test.differences.mean()) if pairs else None,
            "interval": list(test.interval()) if pairs else None,
            "p_value": float(test.p_values()[-1]) if pairs else 1.0,
            "margin": self.margin,
            "games": len(self.rows),
            "pairs": pairs,
            "identical_pairs": self._identical,
            "left_out": dict(self.left_out),
            "failures": tally(self.rows)["failures"],
            **{side: self._side(index) for index, side in enumerate(SIDES)},
        }

    def _side(self, index: int) -> dict[str, Any]:
        rows, figures = self.rows[index::2], [pair[index] for pair in self._figures]
        name = rows[0]["bot"] if rows else None
        return {"bot": name, "mean": fmean(figures) if figures else None, **tally(rows)}

    def _test(self) -> SequentialTest:
        figures = [figure for pair in self._figures for figure in pair] or [0]
        spread = max(figures) - min(figures) or abs(figures[0])
        return SequentialTest([a - b for a, b in self._figures], self.measure.bound, spread)
