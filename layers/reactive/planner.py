"""The script of the reactive layer: which routines run, in what order, and how often."""

from collections.abc import Callable
from dataclasses import dataclass

from ...gamedata.units import Race
from ..view import View
from . import protoss, terran, upkeep, zerg
from .addons import AddonSwaps
from .crawlers import Crawlers
from .doors import Doors
from .free_supply import free_supply
from .jams import Jams
from .layout import Layout
from .lifting import Lifting
from .mining import Mining
from .production import Production
from .rocks import break_rocks
from .scene import Scene
from .scouting import HomeScout, Picket, ScoutFollower, WorkerScout
from .worker_defence import worker_defence
from .worker_stack import stack_workers


@dataclass(frozen=True)
class Routine:
    """A job of the reactive layer, such as mining or repairs."""

    run: Callable[[Scene], None]
    """A function of the `Scene` that gives its commands."""
    every_loops: int = 0
    """How often it runs. With 0, in every step."""


def routines(view: View) -> list[Routine]:
    """Those that hire workers come before mining, which takes all that are left."""
    layout = Layout(view.terrain, view.race)
    by_race = {
        Race.TERRAN: [
            Routine(terran.work_depots, 12),
            Routine(terran.use_orbitals, 20),
            Routine(terran.man_bunkers, 20),
            Routine(terran.repair, 20),
            Routine(Lifting(layout), 24),
        ],
        Race.PROTOSS: [Routine(protoss.chrono_boost, 28), Routine(Doors(layout), 8)],
        Race.ZERG: [
            Routine(Doors(layout), 8),
            Routine(zerg.Queens(layout), 12),
            Routine(zerg.post_overlords, 44),
            Routine(Crawlers(layout), 32),
        ],
    }
    return [
        Routine(stack_workers),
        Routine(worker_defence, 8),
        Routine(free_supply, 44),
        *([Routine(AddonSwaps(layout), 16)] if view.race.race == Race.TERRAN else []),
        Routine(Production(layout)),
        *by_race[view.race.race],
        Routine(WorkerScout(), 20),
        Routine(ScoutFollower(), 20),
        Routine(HomeScout(), 20),
        Routine(Picket(), 20),
        Routine(Jams(), 40),
        Routine(break_rocks, 100),
        Routine(upkeep.set_rallies, 100),
        Routine(upkeep.cancel_natural, 24),
        Routine(upkeep.cancel_doomed, 8),
        Routine(Mining()),
    ]
