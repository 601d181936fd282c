"""From the build-order model's "what next" to "what is due"."""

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
