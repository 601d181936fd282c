"""What every reactive behaviour is given: the view, the goal, the step's commands, and who owns each unit."""

from dataclasses import dataclass, field

from ...gamedata.abilities import ABILITIES
from ...gamedata.buffs import BUFFS
from ..commands import Commands, Target
from ..faults import Faults
from ..geometry import Point
from ..goals import Goal
from ..unit import Unit
from ..view import View
from .learner import Lessons

CARRYING = tuple(buff.id for name, buff in BUFFS.items() if name.startswith("Carry"))
SETTLE_LOOPS = 12
"""Long enough for a command to show in the observations."""


@dataclass
class Roster:
    """Each unit has one owner. A worker with no job here mines, and a fighter with none follows its mission."""

    jobs: dict[int, str] = field(default_factory=dict)
    on_gas: set[int] = field(default_factory=set)
    busy_until: dict[int, int] = field(default_factory=dict)
    """Units to be left alone until a loop, so that a morph or a spell is not overridden."""

    def staff(self, view: View, job: str) -> list[Unit]:
        return [view.own[tag] for tag, held in self.jobs.items() if held == job and tag in view.own]

    def release(self, tag: int) -> None:
        self.jobs.pop(tag, None)

    def dismiss(self, view: View, job: str) -> list[Unit]:
        """Release those in sight that have the job, and say who they were."""
        staff = self.staff(view, job)
        for unit in staff:
            self.release(unit.tag)
        return staff

    def free_worker(self, view: View, near: Point) -> Unit | None:
        """The miner that is missed least and has least far to go."""

        def cost(worker: Unit) -> float:
            is_hurt = worker.life_share < 0.5
            return abs(worker.pos - near) + 6 * worker.has_buff(*CARRYING) + 15 * (worker.tag in self.on_gas or is_hurt)

        return min((worker for worker in view.workers if worker.tag not in self.jobs), key=cost, default=None)

    def hire(self, view: View, job: str, near: Point) -> Unit | None:
        if worker := self.free_worker(view, near):
            self.jobs[worker.tag] = job
        return worker


@dataclass
class Scene:
    view: View
    goal: Goal
    commands: Commands
    roster: Roster
    lessons: Lessons
    cast_loops: dict[tuple[int, str], int]
    """When each unit last cast each ability. The game does not report cooldowns."""
    faults: Faults = field(default_factory=Faults)

    def can_cast(self, unit: Unit, ability: str) -> bool:
        spell, loop = ABILITIES[ability], self.view.loop
        last = self.cast_loops.get((unit.tag, ability))
        return (
            (last is None or loop >= last + spell.cooldown_loops + SETTLE_LOOPS)
            and unit.energy >= spell.energy
            and all(name in self.view.upgrades or name in self.view.tech for name in spell.requires)
            and self.lessons.may_try(unit.tag, ability, loop)
        )

    def cast(self, unit: Unit, ability: str, target: Target = None) -> bool:
        """Use the ability if the unit has the energy, the research and the cooldown for it."""
        if not self.can_cast(unit, ability):
            return False
        self.cast_loops[unit.tag, ability] = self.view.loop
        self.commands.give(unit, ability, target)
        return True
