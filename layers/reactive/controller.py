"""Runs the reactive layer at each step, and collects its commands."""

from collections.abc import Mapping

from ..commands import Commands
from ..faults import Faults, name_of
from ..goals import Goal, Mission
from ..view import View
from .combat import Combat
from .learner import Lessons
from .micro import Behaviour
from .planner import Routine
from .scene import Scene


class ReactiveController:
    def __init__(
        self, routines: list[Routine], behaviours: Mapping[str, tuple[Behaviour, ...]], faults: Faults
    ) -> None:
        self.lessons = Lessons()
        self._cast_loops: dict[tuple[int, str], int] = {}
        self._busy_until: dict[int, int] = {}
        self._faults = faults
        self._routines = routines
        self._due_loops = [0] * len(routines)
        self._combat = Combat(behaviours)

    def act(self, view: View, goal: Goal, missions: list[Mission], acted: dict[int, str] | None = None) -> Commands:
        scene = Scene(view, goal, Commands(), self.lessons, self._cast_loops, self._busy_until, self._faults, acted)
        loop, noted = view.loop, 0
        for index, due_loop in enumerate(self._due_loops):
            if loop >= due_loop:
                routine = self._routines[index]
                self._due_loops[index] = loop + routine.every_loops
                try:
                    routine.run(scene)
                except Exception:
                    self._faults.note(name_of(routine.run))
                if acted is not None:
                    acted.update((command.unit.tag, name_of(routine.run)) for command in scene.commands[noted:])
                    noted = len(scene.commands)
        with self._faults.survive("combat"):
            self._combat(scene, missions)
        return self.lessons.allowed(scene.commands, loop)
