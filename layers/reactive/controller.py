"""Runs the reactive layer at each step, and collects its commands."""

from ..commands import Commands
from ..faults import Faults, name_of
from ..goals import Goal, Mission
from ..parts import Parts
from ..view import View
from .combat import Combat
from .learner import Lessons
from .scene import Roster, Scene


class ReactiveController:
    def __init__(self, parts: Parts, first: View, faults: Faults) -> None:
        self.lessons = Lessons()
        self._roster = Roster()
        self._cast_loops: dict[tuple[int, str], int] = {}
        self._faults = faults
        self._routines = parts.routines(first)
        self._due_loops = [0] * len(self._routines)
        self._combat = Combat(parts.behaviours, faults)

    def act(self, view: View, goal: Goal, missions: list[Mission]) -> Commands:
        scene = Scene(view, goal, Commands(), self._roster, self.lessons, self._cast_loops, self._faults)
        for tag in view.dead:
            self._roster.release(tag)
        for index, routine in enumerate(self._routines):
            if view.loop >= self._due_loops[index]:
                self._due_loops[index] = view.loop + routine.every_loops
                with self._faults.survive(name_of(routine.run)):
                    routine.run(scene)
        with self._faults.survive("combat"):
            self._combat(scene, missions)
        may_try = self.lessons.may_try
        return Commands(command for command in scene.commands if may_try(command.unit.tag, command.ability, view.loop))
