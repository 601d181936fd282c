"""How well the computer plays at each of the API's difficulties."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ...common.csv_tables import read_table
from ...common.immutable import Immutable
from ...gamedata.clock import LOOPS_PER_NORMAL_SECOND

TABLES = Path(__file__).with_name("tables")

PACE_SECONDS = (0, 120, 240, 360, 480, 600, 840, 1200)
"""When a level's `workers` and `army` hold. Between them they grow evenly."""
INCOME_LOOPS = (120 * LOOPS_PER_NORMAL_SECOND, 1200 * LOOPS_PER_NORMAL_SECOND)
"""When a cheating level's two `income` factors hold."""


class Skill(StrEnum):
    FLEES = "flees"
    """Workers run from an army."""
    RETREATS = "retreats"
    """Waves keep together, and leave fights that they would lose."""
    CASTS = "casts"
    PATROLS = "patrols"
    """Scouts for expansions, and reinforces its waves."""
    KITES = "kites"
    FOCUSES = "focuses"
    SEES_ALL = "sees_all"


@dataclass(frozen=True)
class Level(Immutable):
    """A row of levels.csv. Like the game's own AI, the lower levels hold themselves to a pace and bank the rest."""

    name: str
    id: int
    reaction_loops: int
    workers: tuple[int, ...]
    army: tuple[int, ...]
    """Minerals plus gas, with what is in production."""
    expansion_seconds: tuple[int, ...]
    tech_lag: float
    """Stretches the times of the build's steps."""
    first_wave_seconds: int
    first_wave_value: int
    unbounded_seconds: float = float("inf")
    """From when the army may outgrow its pace."""
    income: tuple[float, ...] = ()
    skills: frozenset[Skill] = frozenset()

    def workers_at(self, seconds: float) -> int:
        return math.ceil(_interpolate(seconds, PACE_SECONDS, self.workers))

    def army_at(self, seconds: float) -> float:
        return _interpolate(seconds, PACE_SECONDS, self.army)

    def is_bounded(self, seconds: float) -> bool:
        return seconds < self.unbounded_seconds

    def income_at(self, loop: int) -> float:
        return _interpolate(loop, INCOME_LOOPS, self.income)


def _interpolate(time: float, times: Sequence[float], values: Sequence[float]) -> float:
    """As `numpy.interp`, which takes ten times as long over one number."""
    after = bisect.bisect_right(times, time)
    if after in (0, len(times)):
        return float(values[max(after - 1, 0)])
    slope = (values[after] - values[after - 1]) / (times[after] - times[after - 1])
    return slope * (time - times[after - 1]) + values[after - 1]


LEVELS = {level.id: level for level in read_table(TABLES / "levels.csv", Level)}
"""By the API's Difficulty."""
