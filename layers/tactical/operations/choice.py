"""Which of the offered operations starts: each kind is an option, and its cases judge every target and size."""

from collections.abc import Sequence

from ...options import Options
from ...view import View
from .operation import Operation


def best_by_cases(options: Options, view: View, offers: Sequence[Operation]) -> Operation | None:
    """Each kind is decided on its best offer. If none would be taken, any stands for all, so that each gets tried."""
    scored: dict[str, list[tuple[float, Operation]]] = {}
    for offer in offers:
        scored.setdefault(offer.name, []).append((offer.prior + options.advantage(offer.name, offer.features), offer))
    bests = [max(kind, key=_score) for kind in scored.values()]
    for score, best in sorted(bests, key=_score, reverse=True):
        kind = scored[best.name]
        offer = best if score > 0 else kind[options.choice(len(kind))][1]
        if options.takes(offer.name, view, offer.features, offer.prior):
            return offer
    return None


def _score(scored: tuple[float, Operation]) -> float:
    return scored[0]
