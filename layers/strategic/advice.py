"""From the build-order model's "what next" to "what is due"."""

from collections import Counter
from collections.abc import Iterable, Mapping

from ..goals import Want
from ..steps import Step
from ..view import View

DUE = 0.5
"""A thing is due when a strong player would have started this much more of it than we have."""

LEAD_WORKERS = 14
"""Advice may bring a step of the plan forward by this many workers, and no more."""

TIMED_FROM_WORKERS = 50
"""The plan's steps from here on can wait for the model. Earlier ones are the technology that every army needs."""


def is_put_off(view: View, step: Step, advised: Iterable[Want]) -> bool:
    """Whether it is a late investment that a strong player would not have made yet."""
    is_advisable = step.trigger >= TIMED_FROM_WORKERS and step.name in view.race.advisable
    return is_advisable and all(want.name != step.name for want in advised)


class Arrears:
    """At any one moment the model mostly names a worker or the commonest unit, and all else gets a few percent.

    Those add up. Each time that we start something, a strong player would have started each thing with its probability.
    """

    def __init__(self) -> None:
        self._owed: dict[str, float] = {}
        self._counts: Counter[str] | None = None

    def update(self, view: View, next_builds: Mapping[str, float]) -> None:
        started = Counter() if self._counts is None else view.counts - self._counts
        starts = sum(count for name, count in started.items() if name in view.prices)
        for name in view.race.advisable:
            self._owed[name] = max(0, self._owed.get(name, 0) + starts * next_builds.get(name, 0) - started[name])
        self._counts = view.counts

    def wants(self, view: View) -> tuple[Want, ...]:
        """One more of each thing that is due, within the race's limits."""
        race, counts = view.race, self._counts or view.counts
        planned = [*race.plan, *(step for steps in race.unlocks.values() for step in steps)]
        wants = []
        for name, owed in self._owed.items():
            due_at = [step.trigger for step in planned if step.name == name and step.count > counts[name]]
            if name == race.townhall:
                due_at = race.bases_at_workers[counts[name] :]
            if owed >= DUE and min(due_at, default=0) <= view.worker_count + LEAD_WORKERS:
                wants.append(Want(name, min(race.advisable[name], counts[name] + 1)))
        return tuple(wants)
