"""What to buy against a rush, or an enemy that stays on few bases: an army to match it, then one base more."""

from collections.abc import Iterator

from ..curves import at
from ..goals import ARMY, Want
from ..unit import supply
from ..view import View
from .controller import Situation
from .needs import Needs


def holding_wants(view: View, situation: Situation, needs: Needs) -> Iterator[Want]:
    """Most urgent first. An army that is short keeps money only for makers that are free, so workers get the rest."""
    settings = view.settings.strategic.threats
    is_matched = supply(view.army) >= 0.8 * needs.army_floor.count and not needs.is_pressed
    bases = max(1, len(view.enemy_townhalls)) + 1
    workers = Want(view.race.worker, min(needs.workers.count, settings.workers_per_base * bases))
    is_imminent = "rush" in situation.threats or needs.is_pressed
    urgent = Want(ARMY, settings.urgent_army_share * needs.army_floor.count)
    if view.worker_mob:
        yield workers
    least = at(settings.least_workers, view.build_seconds) if is_imminent else settings.safe_workers
    miners = Want(view.race.worker, min(workers.count, least))
    yield from (urgent, miners) if view.race.shares_larvae else (miners, urgent)
    yield from needs.answers("air", "all_in")
    yield from needs.answers("tech") if not is_imminent else ()
    if not needs.is_pressed and view.build_seconds > settings.counter_tech_seconds:
        yield from needs.counter_technology
    yield from needs.answers("air_raid")
    gas = [needs.gas] * (view.worker_count >= settings.gas_workers)
    yield from (*gas, needs.army_floor) if view.vespene < settings.short_vespene else (needs.army_floor, *gas)
    yield from needs.capacity.producer_wants(settings.all_in_army_share * (0.6 if is_matched else 1))
    if is_matched:
        yield Want(view.race.townhall, min(bases, max(2, needs.next_base.count)))
    yield workers
    yield from needs.answers("raids")
    yield from needs.plan_overdue()
    if is_matched:
        yield needs.mining_base
        yield from needs.plan_due()


def needs_gas(view: View, situation: Situation) -> bool:
    """Not while a rush leaves so little for gas to buy that it piles up."""
    is_rushed = "rush" in situation.threats and view.minerals < view.vespene
    return not (view.worker_mob or (is_rushed and view.vespene >= view.settings.strategic.threats.rush_vespene))
