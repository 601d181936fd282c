"""How long units and research took in other patches than the tables', for dating what a replay shows only finished."""

import sys
from dataclasses import dataclass

from ..common.csv_tables import read_table
from . import TABLES

LADDER_BUILD = 93272
"""Of 5.0.14, whose times the other tables have."""
EIGHT_WORKER_BUILD = 97364
"""The first of 5.0.16."""
GATEWAY_TIME_FACTORS = {EIGHT_WORKER_BUILD: 0.6, 97563: 0.5}
"""From each build on, the share of its time that a gateway takes once warp gate is researched."""


@dataclass(frozen=True, slots=True)
class BuildTime:
    """A row of build_times.csv. It has nothing that stands on the map while it is made: a replay shows that start."""

    names: tuple[str, ...]
    loops: int
    patches: str
    from_build: int = 0
    before_build: int = sys.maxsize


BUILD_TIMES = read_table(TABLES / "build_times.csv", BuildTime)


def changed_times(build: int) -> dict[str, int]:
    """The loops of each unit and upgrade that takes another time in this build than in the tables."""
    return {name: row.loops for row in BUILD_TIMES if row.from_build <= build < row.before_build for name in row.names}


def gateway_time_factor(build: int) -> float:
    return next((factor for first, factor in reversed(GATEWAY_TIME_FACTORS.items()) if build >= first), 1)
