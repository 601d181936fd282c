"""From the build-order model's "what next" to "what is due", and to the army that it would have."""

import math
from collections import Counter
from collections.abc import Mapping

from ..goals import Want
from ..view import View


class AdviceBacklog:
    """At any one moment the model mostly names a worker or the commonest unit, and all else gets a few percent.

    Those add up. Each time that we start something, a strong player would have started each thing with its probability.
    """

    def __init__(self) -> None:
        self._owed: dict[str, float] = {}
        self._counts: Counter[str] | None = None

    def update(self, view: View, next_builds: Mapping[str, float]) -> None:
        before = view.counts if self._counts is None else self._counts
        started = {name: more for name, count in view.counts.items() if (more := count - before.get(name, 0)) > 0}
        starts = sum(count for name, count in started.items() if name in view.prices)
        for name in view.race.advisable:
            owed = self._owed.get(name, 0) + starts * next_builds.get(name, 0) - started.get(name, 0)
            self._owed[name] = max(0, owed)
        self._counts = view.counts

    def wants(self, view: View) -> tuple[Want, ...]:
        """One more of each thing that is due, within the race's limits."""
        race, settings, counts = view.race, view.settings.strategic, self._counts or view.counts
        wants = []
        for name in [name for name, owed in self._owed.items() if owed >= settings.advice_due]:
            if name == race.townhall:
                due_at = race.bases_at_workers[counts[name] :]
            else:
                due_at = [step.trigger for step in race.planned.get(name, ()) if step.count > counts[name]]
            if min(due_at, default=0) <= view.worker_count + settings.advice_lead_workers:
                wants.append(Want(name, min(race.advisable[name], counts[name] + 1)))
        return tuple(wants)


class ArmyProposal:
    """The supply of each unit that the model would have started lately, or would have begun the technology for."""

    def __init__(self) -> None:
        self.shares: dict[str, float] = {}
        self._supplies: dict[str, float] = {}
        self._seconds = 0.0

    def update(self, view: View, next_builds: Mapping[str, float]) -> None:
        settings = view.settings.strategic.army_choice
        kept, self._seconds = math.exp((self._seconds - view.seconds) / settings.proposal_seconds), view.seconds
        for name in view.race.choosable:
            recipe, lacking = view.prices[name][0], [one for one in view.prices.needs[name] if not view.counts[one]]
            unlocking = min([next_builds.get(needed, 0) for needed in lacking], default=0)
            supply = view.kind(name).type.supply * recipe.count * next_builds.get(name, 0)
            self._supplies[name] = (
                kept * self._supplies.get(name, 0) + supply + settings.supply_per_technology * unlocking
            )
        total = sum(self._supplies.values()) + 1
        self.shares = {name: supply / total for name, supply in self._supplies.items()}
