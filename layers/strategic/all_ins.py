"""What to buy against a rush, or an enemy that stays on one base: an army to match it first, and then two bases."""

from collections.abc import Iterator

from ..goals import Want
from ..unit import supply
from ..view import View
from .controller import Situation
from .needs import Needs

ALL_INS = frozenset(("rush", "one_base"))


def holding_wants(view: View, situation: Situation, needs: Needs) -> Iterator[Want]:
    """Most urgent first. An army that is short keeps money only for makers that are free, so workers get the rest."""
    settings = view.settings.strategic.threats
    is_matched = supply(view.army) >= 0.8 * needs.army_floor.count and not view.is_attacked
    workers = Want(view.race.worker, min(needs.workers.count, settings.one_base_workers))
    if "rush" not in situation.threats and not view.race.shares_larvae and not view.is_attacked:
        yield workers
    yield needs.army_floor
    yield from needs.answers("one_base", "air")
    yield needs.gas
    yield from needs.capacity.producer_wants(settings.all_in_army_share * (0.6 if is_matched else 1))
    if is_matched:
        yield Want(view.race.townhall, 2)
    yield workers
    yield from needs.answers("raids")
    yield from needs.plan_overdue()
    if is_matched:
        yield needs.mining_base
        yield from needs.plan_due()
