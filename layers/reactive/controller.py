"""Runs the reactive layer at each step, and collects its commands."""

from collections.abc import Mapping

from ..commands import Commands
from ..faults import Faults, name_of
from ..geometry import near_any
from ..goals import Goal, Mission
from ..view import View
from .combat import Combat
from .learner import Lessons
from .micro import Behaviour
from .mining import MOST_SPEED_MINERS
from .planner import Routine
from .scene import Scene

TOWER_RADIUS = 16


class ReactiveController:
    def __init__(
        self, routines: list[Routine], behaviours: Mapping[str, tuple[Behaviour, ...]], faults: Faults
    ) -> None:
        self.lessons = Lessons()
        self._cast_loops: dict[tuple[int, str], int] = {}
        self._busy_until: dict[int, int] = {}
        self._faults = faults
        self._routines = routines
        self._due_loops = [0] * len(self._routines)
        self._combat = Combat(behaviours, faults)

    def is_calm(self, view: View) -> bool:
        """Whether speed mining is over, no armed enemy is in sight, and no tower is near the army."""
        return (
            view.worker_count > MOST_SPEED_MINERS
            and all(unit.kind.is_structure for unit in view.dangers)
            and not near_any(view.dangers, view.army, TOWER_RADIUS)
        )

    def act(self, view: View, goal: Goal, missions: list[Mission]) -> Commands:
        scene = Scene(view, goal, Commands(), self.lessons, self._cast_loops, self._busy_until, self._faults)
        for index, routine in enumerate(self._routines):
            if view.loop >= self._due_loops[index]:
                self._due_loops[index] = view.loop + routine.every_loops
                with self._faults.survive(name_of(routine.run)):
                    routine.run(scene)
        with self._faults.survive("combat"):
            self._combat(scene, missions)
        may_try = self.lessons.may_try
        return Commands(command for command in scene.commands if may_try(command.unit.tag, command.ability, view.loop))
