"""Which patch a replay was played under, and so how long its units and research took."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...gamedata.build_times import EIGHT_WORKER_BUILD, LADDER_BUILD, changed_times, gateway_time_factor
from ...gamedata.production import RECIPES
from ..catalog import BY_UNIT_NAME, NUMBER, THINGS
from .follow import FACTS
from .summary import Summary
from .tracker import Tracker

LINUX_BUILD = 75689
"""Of 4.10, which the bots' ladder runs. Its maps, whose titles have AIE, bring a later balance with them."""
USUAL_WORKERS = 12
_FROM_GATEWAY = [
    NUMBER[recipe.product] for recipe in RECIPES if recipe.method == "train" and "Gateway" in recipe.makers
]


def balance_build(summary: Summary, tracker: Tracker) -> int:
    """The build whose balance the game had, which is not always the build that ran it."""
    if summary.base_build == LINUX_BUILD and "AIE" in summary.map_name:
        return LADDER_BUILD
    if summary.base_build >= EIGHT_WORKER_BUILD and _starting_workers(tracker) == USUAL_WORKERS:
        return EIGHT_WORKER_BUILD - 1  # 5.0.17 went back to 5.0.15, and so may a map.
    return summary.base_build


@cache
def facts_of(build: int) -> NDArray[np.void]:
    """`FACTS` with that build's times."""
    facts = FACTS.copy()
    for name, loops in changed_times(build).items():
        facts["loops"][NUMBER[name]] = loops
    facts["researched_loops"] = facts["loops"]
    facts["researched_loops"][_FROM_GATEWAY] = np.rint(facts["loops"][_FROM_GATEWAY] * gateway_time_factor(build))
    return facts


def _starting_workers(tracker: Tracker) -> int:
    born = tracker.events["born"]
    names = (tracker.names[name] for name in born["name"][(born["loop"] == 0) & (born["owner"] == 1)].tolist())
    return sum(name in BY_UNIT_NAME and THINGS[BY_UNIT_NAME[name]].is_worker for name in names)
