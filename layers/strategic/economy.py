"""How many workers and bases and how much supply to have."""

import math
from bisect import bisect_right

from ...gamedata.supply import MOST_SUPPLY
from ..goals import Want
from ..view import View


def supply_want(view: View) -> Want:
    """Enough for all that the income can buy while more is being built."""
    provider, settings = view.kind(view.race.supply).type, view.settings.strategic
    per_supply = settings.minerals_per_supply
    spending = view.minerals_per_loop * (provider.build_loops + settings.supply_lead_loops)
    # Larvae that have gathered can spend the whole bank at once.
    spending += min(view.minerals, spending) / 2 + min(view.minerals, per_supply * len(view.named("Larva")))
    needed = min(MOST_SUPPLY, view.supply_used + max(2, spending / per_supply - 1.5))
    lacking = math.ceil((needed - planned_supply_cap(view)) / provider.supply_provided)
    return Want(provider.name, view.counts[provider.name] + lacking)


def planned_supply_cap(view: View) -> float:
    """The game's own cap, and what is about to be added to it."""
    provider = view.kind(view.race.supply)
    groups = [group for group in view.own_by_name.values() if provider.name in group[0].kind.counts_as]
    coming = view.counts[provider.name] - sum([unit.proto.build_progress >= 1 for group in groups for unit in group])
    townhalls = [hall.kind.type.supply_provided for hall in view.townhalls if 0.7 < hall.proto.build_progress < 1]
    return view.supply_cap + coming * provider.type.supply_provided + sum(townhalls)


def worker_want(view: View, *, spare: bool = True) -> Want:
    """Enough for our bases, finished or not, and with `spare` a few for the next one."""
    places = 2 * sum(len(view.memory.mineral_fields[base]) for base in view.bases) + 3 * len(view.gas_buildings)
    return Want(view.race.worker, min(view.race.most_workers, places + view.settings.strategic.spare_workers * spare))


def survival_wants(view: View) -> list[Want]:
    """A few workers and a townhall. The last townhall is replaced before it falls, while there is still an income."""
    settings = view.settings.strategic
    is_last_falling = view.is_attacked and all(
        townhall.is_ready and townhall.life_share < settings.falling_life_share for townhall in view.townhalls
    )
    townhalls = len(view.townhalls) + 1 if is_last_falling else 1
    workers = max(settings.fewest_workers, 2 * len(view.worker_mob))  # Nothing else comes in time for a mob.
    return [Want(view.race.worker, workers), Want(view.race.townhall, townhalls)]


def base_want(view: View) -> Want:
    """As many as the race takes with so many workers, and one more when workers lack places or money lies idle."""
    settings, count = view.settings.strategic, bisect_right(view.race.bases_at_workers, view.worker_count)
    is_rich = view.minerals > 2 * settings.idle_minerals
    if _wants_places(view, settings.spare_places if is_rich else -3):
        count = max(count, view.counts[view.race.townhall] + 1)
    return Want(view.race.townhall, count)


def mining_base_want(view: View) -> Want:
    """One more if workers lack places, or soon will."""
    return Want(view.race.townhall, view.counts[view.race.townhall] + 1 if _wants_places(view, -3) else 0)


def producer_want(view: View) -> Want:
    """One more when money lies idle though there is supply to spend it on."""
    race = view.race
    groups = (group for group in view.own_by_name.values() if race.producer in group[0].kind.counts_as)
    count = sum(unit.is_ready for group in groups for unit in group)
    has_room = view.supply_cap - view.supply_used > 3 or view.supply_cap == MOST_SUPPLY
    if has_room and len(view.named("Larva")) < 3:
        count += min(3, view.minerals // view.settings.strategic.idle_minerals)
    return Want(race.producer, min(race.producers[race.producer], count, view.worker_count // 4))


def _wants_places(view: View, spare: int) -> bool:
    """Whether no townhall is on its way, and the fields that will last leave fewer than so many places spare."""
    if not all(townhall.is_ready for townhall in view.townhalls):
        return False
    least = view.settings.strategic.nearly_mined_out
    contents = [field.proto.mineral_contents for base in view.bases for field in view.memory.mineral_fields[base]]
    lasting = len([one for one in contents if not 0 < one < least])  # A field in the fog reports no contents.
    return 2 * lasting + 3 * len(view.gas_buildings) < view.worker_count + spare
