"""An operation under way: it holds its units, takes them through its phases, and brings them back."""

from typing import Any

from ....gamedata.clock import LOOPS_PER_SECOND
from ...cargo import rides
from ...geometry import Point, near_any
from ...goals import Goal, Mission, Mode
from ...roles import Role
from ...unit import Unit
from ...view import View
from ..squads import Squad
from .ledger import Ledger
from .operation import Ending, Operation
from .progress import can_get_away, can_go_on, is_finished, is_in_danger, is_needed_at_home, is_outrun, workers_near


class RunningOperation:
    def __init__(self, operation: Operation, units: list[Unit], squad_id: int, loop: int) -> None:
        self.operation = operation
        self.id = squad_id
        """That of its squad."""
        self.began_loop = loop
        self.stop = operation
        """The operation or, once it has gone on, its `then`."""
        self.phase = 0
        """The index of the phase of `stop` that it is in."""
        self.ending: Ending | None = None
        """Set once it is on its way back."""
        self.ledger = Ledger()
        self.held = {unit.tag: unit.kind for unit in units}
        """By tag, the units that it holds, passengers included."""
        self._phase_loop = loop
        self._had_transport = any(unit.kind.is_transport for unit in units)

    def squad(self, view: View, goal: Goal) -> Squad | None:
        """Takes stock. None once it has no unit left."""
        units = [view.own[tag] for tag in self.held if tag in view.own]
        alive = {unit.tag for unit in units + view.passengers(units)}
        self.ledger.lost_value += sum(kind.value for tag, kind in self.held.items() if tag not in alive)
        self.ledger.count_kills(view)
        self.held = {
            tag: kind for tag, kind in self.held.items() if tag in alive and view.roles.has(tag, Role.OPERATION)
        }
        if not (units := [unit for unit in units if unit.tag in self.held]):
            self.turn_back(view, Ending.UNITS_LOST if not alive else Ending.CALLED_OFF)
            return None
        squad = Squad(units, view, goal, self.id, tactic=self.operation.tactic)
        self.ledger.look(squad)
        return squad

    def missions(self, squad: Squad, staying: list[Unit]) -> list[Mission]:
        """An empty list ends it. `staying` is the army that is on no operation."""
        view = squad.view
        while self.ending is None:
            operation = self.stop
            phase = operation.phases[self.phase]
            target = phase.target(squad) if callable(phase.target) else phase.target
            target = operation.target if target is None else complex(target)
            if ending := self._reason_to_turn(squad, phase.mode, target, staying):
                self._go_on_or_turn(squad, ending)
            elif not (
                self._seconds(view) > phase.seconds
                or is_finished(squad, phase.mode, target)
                or (phase.until and phase.until(squad))
            ):
                return [Mission(squad.tags, phase.mode, target)]
            elif self.phase + 1 < len(operation.phases):
                self.phase, self._phase_loop = self.phase + 1, view.loop
            else:
                self._go_on_or_turn(squad, Ending.DONE)
        return self._withdraw(squad)

    def turn_back(self, view: View, ending: Ending) -> None:
        if self.ending is None:
            self.ending, self._phase_loop = ending, view.loop

    def account(self, view: View, *, is_over: bool) -> dict[str, Any]:
        """As JSON, for `on_decision` and the report."""
        operation, ledger = self.operation, self.ledger
        return {
            "id": self.id,
            "name": operation.name,
            "tactic": operation.tactic,
            "target": {"x": operation.target.real, "y": operation.target.imag},
            "units": len(operation.tags),
            "features": {name: float(feature) for name, feature in operation.features.items()},
            "prior": float(operation.prior),
            "began_loop": self.began_loop,
            "ended_loop": view.loop if is_over else None,
            "ending": str(self.ending) if is_over else None,
            "killed_value": ledger.killed_value,
            "killed_workers": ledger.killed_workers,
            "lost_value": ledger.lost_value,
            "reward": ledger.reward(view),
        }

    def _seconds(self, view: View) -> float:
        return (view.loop - self._phase_loop) / LOOPS_PER_SECOND

    def _go_on_or_turn(self, squad: Squad, ending: Ending) -> None:
        if self.stop.then and ending in (Ending.DONE, Ending.DANGER) and can_go_on(squad, self.stop.then.target):
            self.stop, self.phase, self._phase_loop = self.stop.then, 0, squad.view.loop
        else:
            self.turn_back(squad.view, ending)

    def _reason_to_turn(self, squad: Squad, mode: Mode, target: Point, staying: list[Unit]) -> Ending | None:
        operation = self.stop
        needs_transport = any(phase.mode in (Mode.LOAD, Mode.UNLOAD) for phase in operation.phases[self.phase :])
        if needs_transport and not any(unit.kind.is_transport for unit in squad.units):
            return Ending.TRANSPORT_LOST
        if self._had_transport and not any(unit.kind.is_armed for unit in squad.units + squad.passengers):
            return Ending.UNITS_LOST
        if operation.answers_home and is_needed_at_home(squad, operation.target, staying):
            return Ending.HOME
        return Ending.DANGER if is_in_danger(squad, operation, mode, target, staying) else None

    def _withdraw(self, squad: Squad) -> list[Mission]:
        """Walkers that have a ride take it, and those that cannot get away go on killing workers."""
        view, settings = squad.view, squad.settings.operations
        main = squad.main if squad.main and not squad.main.foes else None
        haven = main.pos if main and _is_on_our_side(view, main.pos) else squad.goal.rally
        is_back = _is_on_our_side(view, squad.pos) or bool(main and near_any(squad.units, main.units, 10))
        is_late = self._seconds(view) > settings.withdrawal_seconds
        if not squad.passengers and (is_back or is_late):
            return []
        if is_late:
            return [Mission(squad.tags, Mode.UNLOAD, squad.pos)] * (
                self._seconds(view) < 2 * settings.withdrawal_seconds
            )
        fit = [one for one in squad.units if not one.kind.is_transport or can_get_away(squad, one)]
        boarding = rides(fit) if not is_back and self._seconds(view) < settings.pick_up_seconds else {}
        is_among_workers = bool(workers_near(squad, squad.pos, settings.target_radius))
        is_stranded = is_among_workers and (self._had_transport or is_outrun(squad))
        fetching = {transport.tag for transport in boarding.values()}
        tags: dict[Mode, list[int]] = {}
        for unit in squad.units:
            if unit.tag in boarding or unit.tag in fetching:
                mode = Mode.LOAD
            elif unit.proto.passengers:
                mode = Mode.UNLOAD
            else:
                mode = Mode.HARASS if is_stranded and unit.kind.is_armed else Mode.SNEAK
            tags.setdefault(mode, []).append(unit.tag)
        places = {Mode.HARASS: self.stop.target}
        return [Mission(tuple(some), mode, places.get(mode, haven)) for mode, some in tags.items()]


def _is_on_our_side(view: View, place: Point) -> bool:
    return abs(place - view.terrain.home.pos) < abs(place - view.memory.enemy_start.pos)
