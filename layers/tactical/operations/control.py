"""Lists the operations on offer, starts one, and keeps those under way."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ....common.errors import InputError
from ....gamedata.clock import LOOPS_PER_SECOND, clock
from ....gamedata.units import UNITS
from ...faults import Faults
from ...goals import Goal, Mission, Want
from ...options import Options
from ...roles import Role
from ...unit import Unit
from ...view import View
from ..squads import Squad
from .choice import best_by_cases
from .kinds import OperationKind
from .operation import Ending, Operation
from .prospects import Outlook
from .running import RunningOperation

Chooser = Callable[[Sequence[Operation]], Operation | None]
Listener = Callable[[Squad, dict[str, Any]], None]


class Operations:
    """`agent.operations`. Between two steps, `offers`, `start` and `recall` let a program decide for the bot."""

    def __init__(
        self,
        kinds: Mapping[str, OperationKind],
        choose: Chooser | None,
        options: Options,
        new_id: Callable[[], int],
        faults: Faults,
        listener: Listener,
    ) -> None:
        self.running: list[RunningOperation] = []
        self.choose: Chooser | None = choose or self._by_cases
        """With None, the bot starts none of its own."""
        self._kinds, self._new_id, self._faults, self._listener = kinds, new_id, faults, listener
        self._options = options
        self._waiting: list[Operation] = []
        self._outlook: Outlook | None = None
        self._squads: dict[int, Squad] = {}
        """By id, each running operation's squad as it last stood."""
        self._rest_loops: dict[str, float] = {}
        """By name, until when no such operation starts."""
        self._decided_loop = -math.inf
        self._had: set[Want] = set()

    def offers(self) -> list[Operation]:
        """One for each kind, target and size that is possible, as the squads last stood. It changes nothing."""
        outlook = self._outlook
        # A timing attack needs every unit.
        if outlook is None or not outlook.squads or outlook.goal.is_all_in or outlook.view.is_hunting:
            return []
        kinds = [(name, kind) for name, kind in self._kinds.items() if self._may_start(name, outlook.view.loop)]
        return [offer for name, kind in kinds for offer in kind.offers(name, outlook)]

    def states(self) -> dict[str, str]:
        """By name, what each operation is doing, or why it is not under way."""
        states = {}
        if outlook := self._outlook:
            offers, race = self.offers(), outlook.view.race.race
            others = {unit.name for unit in UNITS.values() if unit.race != race}
            ours = (name for name, kind in self._kinds.items() if not (kind.units and others.issuperset(kind.units)))
            states = {name: self._why_idle(name, outlook, offers) for name in ours}
        for one in self.running:
            step = f"phase {one.phase + 1} of {len(one.stop.phases)}, {one.stop.phases[one.phase].mode}"
            states[one.operation.name] = f"on its way back: {one.ending}" if one.ending else f"under way: {step}"
        return states

    def start(self, operation: Operation) -> None:
        """It starts when the squads next get their missions, with those of its units that are still free."""
        if not isinstance(operation, Operation):
            raise InputError(f"cannot start {operation!r}; give an Operation, such as one of `offers()`")
        self._waiting.append(operation)

    def recall(self, name: str | None = None) -> None:
        """Bring back the operations of that name, or all."""
        self._waiting = [one for one in self._waiting if name not in (None, one.name)]
        for running in self.running:
            if name in (None, running.operation.name):
                running.turn_back(self._squads[running.id].view, Ending.CALLED_OFF)

    def propose(self, operation: Operation, loop: int) -> None:
        """A tactic asks again and again, so this starts none while another of the name is away or resting."""
        if self._may_start(operation.name, loop):
            self._waiting.append(operation)

    def wants(self, view: View) -> tuple[Want, ...]:
        """A unit that is lost is not replaced."""
        steps = [step for kind in self._kinds.values() for step in kind.wants if step.trigger <= view.worker_count]
        wants = [step.want for step in steps if step.want not in self._had and step.name in view.prices.needs]
        self._had.update(want for want in wants if view.counts[want.name] >= want.count)
        return tuple(wants) if view.seconds < view.settings.tactical.operations.last_want_seconds else ()

    def command(self, view: View, goal: Goal, main: Squad | None, squads: list[Squad]) -> list[Mission]:
        """`squads` are those from which CARL's own operations may take units."""
        if self._kinds:
            self._outlook = Outlook(view, goal, squads)
            self._decide(view)
        if not (self.running or self._waiting):
            return []
        for operation in self._waiting:
            self._begin(view, goal, operation)
            self._outlook = self._outlook and Outlook(view, goal, squads)  # Its units are no longer on offer.
        self._waiting, missions = [], []
        staying = [unit for unit in view.army if unit.tag not in view.roles.on_operation]
        for running in list(self.running):
            own = []
            if squad := running.squad(view, goal):
                squad.main, self._squads[running.id] = main, squad
                own = self._missions(running, squad, staying)
            if not own:
                self._end(view, running)
            missions += own
        self._hold(view)
        return missions

    def finish(self, view: View) -> None:
        for running in list(self.running):
            running.squad(view, self._squads[running.id].goal)
            running.turn_back(view, Ending.CALLED_OFF)
            self._end(view, running)

    def _may_start(self, name: str, loop: int) -> bool:
        away = [one.operation for one in self.running] + self._waiting
        return loop >= self._rest_loops.get(name, 0) and all(one.name != name for one in away)

    def _why_idle(self, name: str, outlook: Outlook, offers: list[Operation]) -> str:
        if priors := [offer.prior for offer in offers if offer.name == name]:
            return f"on offer, with a prior of {max(priors):+.2f} against 0 for staying at home"
        if outlook.view.loop < self._rest_loops.get(name, 0):
            return f"resting until {clock(self._rest_loops[name])}"
        if outlook.goal.is_all_in or outlook.view.is_hunting:
            return "not on offer: a timing attack or the hunt for the last structures needs every unit"
        has_target = not outlook.squads or self._kinds[name].targets(outlook)
        return "not on offer: too few of its units are free" if has_target else "not on offer: it has no target"

    def _decide(self, view: View) -> None:
        settings = view.settings.tactical.operations
        if self.choose is None or view.loop < self._decided_loop + settings.decision_seconds * LOOPS_PER_SECOND:
            return
        self._decided_loop = view.loop
        if len(self.running) + len(self._waiting) < settings.most_at_once:
            with self._faults.survive("choose_operation"):
                if (offers := self.offers()) and (chosen := self.choose(offers)):
                    self.start(chosen)

    def _by_cases(self, offers: Sequence[Operation]) -> Operation | None:
        assert self._outlook is not None
        return best_by_cases(self._options, self._outlook.view, offers)

    def _begin(self, view: View, goal: Goal, operation: Operation) -> None:
        roles = view.roles
        units = [view.own[tag] for tag in operation.tags if tag in view.own]
        units = [unit for unit in units if roles.has(unit.tag, Role.SQUAD) or roles.is_idle_transport(unit)]
        if units:
            squad = Squad(units, view, goal, self._new_id(), tactic=operation.tactic)
            running = RunningOperation(operation, units + squad.passengers, squad.id, view.loop)
            self.running.append(running)
            self._squads[squad.id] = squad
            self._hold(view)
            self._listener(squad, running.account(view, is_over=False))

    def _missions(self, running: RunningOperation, squad: Squad, staying: list[Unit]) -> list[Mission]:
        with self._faults.survive("operation"):
            return running.missions(squad, staying)
        running.turn_back(squad.view, Ending.CALLED_OFF)
        return running.missions(squad, staying)

    def _end(self, view: View, running: RunningOperation) -> None:
        settings, account = view.settings.tactical.operations, running.account(view, is_over=True)
        seconds = settings.rest_seconds if account["reward"] > 0 else settings.failed_rest_seconds
        self._rest_loops[running.operation.name] = view.loop + seconds * LOOPS_PER_SECOND
        self.running.remove(running)
        self._listener(self._squads.pop(running.id), account)

    def _hold(self, view: View) -> None:
        view.roles.form_operations({tag: running.id for running in self.running for tag in running.held})
