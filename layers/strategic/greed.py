"""What to buy against an enemy that takes bases before an army: two bases' worth of workers, and an attack."""

from collections.abc import Iterator

from ..goals import Want
from ..view import View
from .needs import ALL_THE_ARMY, Needs


def punishing_wants(view: View, needs: Needs) -> Iterator[Want]:
    """Most urgent first. It would win a race in workers, since it has a head start."""
    settings = view.settings.strategic.threats
    most = settings.punishing_drones if view.race.shares_larvae else settings.punishing_workers
    workers = Want(view.race.worker, min(needs.workers.count, most))
    answers = needs.answers("air", "greed")
    yield Want(view.race.townhall, 2)
    yield from (*answers, workers) if view.race.shares_larvae else (workers, *answers)
    if view.worker_count >= workers.count - view.settings.strategic.overdue_workers:
        if view.vespene < settings.short_vespene:
            yield needs.capacity.gas_want(share=view.settings.strategic.full_army_share)
        yield ALL_THE_ARMY
        yield from needs.capacity.producer_wants(share=1)
