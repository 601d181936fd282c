"""How many workers and bases and how much supply to have."""

import math
from bisect import bisect_right

from ...gamedata.supply import MOST_SUPPLY
from ..goals import Want
from ..kinds import KINDS
from ..view import View

MINERALS_PER_SUPPLY = 55
"""About what the bank pays for each supply that it adds, structures included."""

SUPPLY_LEAD_LOOPS = 130
"""Beyond the build time, for the walk and for finding the money."""

SPARE_MINERALS = 450
SPARE_PLACES = 24
FEWEST_WORKERS = 8
FALLING = 0.4
NEARLY_MINED_OUT = 220
"""A field with less runs dry in about the time that it takes to build a townhall."""


def supply_want(view: View) -> Want:
    """Enough for all that the income can buy while more is being built."""
    provider = KINDS[view.race.supply].type
    spending = view.minerals_per_loop * (provider.build_loops + SUPPLY_LEAD_LOOPS)
    # Larvae that have gathered can spend the whole bank at once.
    spending += min(view.minerals, spending) / 2 + min(view.minerals, MINERALS_PER_SUPPLY * len(view.named("Larva")))
    needed = min(MOST_SUPPLY, view.supply_used + max(2, spending / MINERALS_PER_SUPPLY - 1.5))
    from_townhalls = sum(hall.kind.type.supply_provided for hall in view.townhalls if hall.proto.build_progress > 0.7)
    return Want(provider.name, math.ceil((needed - from_townhalls) / provider.supply_provided))


def worker_want(view: View, spare: int = 5) -> Want:
    """Enough for our bases, finished or not, and a few for the next one."""
    return Want(view.race.worker, min(view.race.most_workers, _mining_places(view) + spare))


def survival_wants(view: View) -> list[Want]:
    """A few workers and a townhall. The last townhall is replaced before it falls, while there is still an income."""
    is_last_falling = bool(view.townhalls and view.is_attacked) and all(
        townhall.is_ready and townhall.life_share < FALLING for townhall in view.townhalls
    )
    return [Want(view.race.worker, FEWEST_WORKERS), Want(view.race.townhall, len(view.townhalls) * is_last_falling + 1)]


def base_want(view: View) -> Want:
    """As many as the race takes with so many workers, and one more when workers lack places or money lies idle."""
    count = bisect_right(view.race.bases_at_workers, view.worker_count)
    is_rich = view.minerals > 2 * SPARE_MINERALS and all(townhall.is_ready for townhall in view.townhalls)
    has_use = _mining_places(view, NEARLY_MINED_OUT) < view.worker_count + SPARE_PLACES
    more = view.counts[view.race.townhall] + 1 if is_rich and has_use else 0
    return Want(view.race.townhall, max(count, more, mining_base_want(view).count))


def mining_base_want(view: View) -> Want:
    """One more if workers lack places, or soon will."""
    is_crowded = view.worker_count > _mining_places(view, NEARLY_MINED_OUT) + 3
    is_needed = is_crowded and all(townhall.is_ready for townhall in view.townhalls)
    return Want(view.race.townhall, (view.counts[view.race.townhall] + 1) * is_needed)


def producer_want(view: View) -> Want:
    """One more when money lies idle though there is supply to spend it on."""
    built = [unit for unit in view.structures if view.race.producer in unit.kind.counts_as]
    finished = sum(unit.is_ready for unit in built)
    has_room = view.supply_cap - view.supply_used > 3 or view.supply_cap == MOST_SUPPLY
    has_room = has_room and len(view.named("Larva")) < 3
    extra = min(3, view.minerals // SPARE_MINERALS) * has_room
    return Want(
        view.race.producer, min(view.race.producers[view.race.producer], finished + extra, view.worker_count // 4)
    )


def _mining_places(view: View, least_contents: int = 0) -> int:
    """A field in the fog reports no contents."""
    fields = [field for base in view.bases for field in view.memory.mineral_fields[base]]
    lasting = sum(not 0 < field.proto.mineral_contents < least_contents for field in fields)
    return 2 * lasting + 3 * len(view.gas_buildings)
