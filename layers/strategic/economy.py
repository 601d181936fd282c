"""How many workers, bases, gas buildings and how much supply to have."""

import math
from bisect import bisect_right

from layers.goals import Want
from layers.kinds import KINDS
from layers.view import View

MOST_SUPPLY = 200
MINERALS_PER_SUPPLY = 55
"""About what the bank pays for each supply that it adds, structures included."""

SUPPLY_LEAD_LOOPS = 130
"""Beyond the build time, for the walk and for finding the money."""

SPARE_MINERALS = 450
SPARE_VESPENE = 150


def supply_want(view: View) -> Want:
    """Enough for all that the income can buy while more is being built."""
    provider = KINDS[view.race.supply].type
    spending = view.minerals_per_loop * (provider.build_loops + SUPPLY_LEAD_LOOPS)
    spending += min(view.minerals, spending) / 2
    needed = min(MOST_SUPPLY, view.supply_used + max(2, spending / MINERALS_PER_SUPPLY - 1.5))
    from_townhalls = sum(hall.kind.type.supply_provided for hall in view.townhalls if hall.proto.build_progress > 0.7)
    return Want(provider.name, math.ceil((needed - from_townhalls) / provider.supply_provided))


def worker_want(view: View) -> Want:
    """Enough for our bases, finished or not, and a few for the next one."""
    return Want(view.race.worker, min(view.race.most_workers, _mining_places(view) + 8))


def gas_want(view: View) -> Want:
    count = bisect_right(view.race.gas_at_workers, view.worker_count)
    if view.vespene > view.minerals + SPARE_VESPENE:
        count = 0
    elif view.minerals > SPARE_MINERALS and view.vespene < 100 and view.worker_count > 30:
        count += 2
    # Counts include those that have run dry.
    dry = len(view.named(view.race.gas, f"{view.race.gas}Rich")) - len(view.gas_buildings)
    return Want(view.race.gas, count + dry)


def base_want(view: View) -> Want:
    """As many as the race takes with so many workers, and one more when workers lack places or money lies idle."""
    count = bisect_right(view.race.bases_at_workers, view.worker_count)
    finished = sum(townhall.is_ready for townhall in view.townhalls)
    is_crowded = view.worker_count > _mining_places(view) + 1
    if finished == len(view.townhalls) and (is_crowded or view.minerals > 2 * SPARE_MINERALS):
        count = max(count, finished + 1)
    return Want(view.race.townhall, count)


def producer_want(view: View) -> Want:
    """One more when money lies idle though there is supply to spend it on."""
    built = [unit for unit in view.structures if view.race.producer in unit.kind.counts_as]
    finished = sum(unit.is_ready for unit in built)
    has_room = view.supply_cap - view.supply_used > 3 or view.supply_cap == MOST_SUPPLY
    extra = min(3, view.minerals // SPARE_MINERALS) * has_room
    return Want(view.race.producer, min(view.race.most_producers, finished + extra, view.worker_count // 4))


def _mining_places(view: View) -> int:
    fields = sum(len(view.memory.mineral_fields[base]) for base in view.bases)
    return 2 * fields + 3 * len(view.gas_buildings)
