"""What every reactive behaviour is given: the view, the goal, and the step's commands."""

import math
from dataclasses import dataclass, field
from typing import Any

from ...gamedata.abilities import ABILITIES
from ...gamedata.buffs import BUFFS
from ...gamedata.production import RECIPES, Method
from ..commands import SETTLE_LOOPS, Commands, Target
from ..faults import Faults
from ..geometry import Point
from ..goals import Goal
from ..roles import Role, Roles
from ..settings.reactive import ReactiveSettings
from ..unit import Unit
from ..view import View
from .learner import Lessons

CARRYING = tuple(buff.id for name, buff in BUFFS.items() if name.startswith("Carry"))
FORM_CHANGES = {recipe.ability: recipe for recipe in RECIPES if recipe.method == Method.MODE}
CHANGE_INTO = {recipe.product: recipe for recipe in FORM_CHANGES.values()}


@dataclass
class Scene:
    """What a behaviour or a routine is given in each step: the game, and the means to command units."""

    view: View
    """The game at this step."""
    goal: Goal
    """What the strategy asks for: the stance, the rally and more."""
    commands: Commands
    """This step's commands. Add to them with `move`, `attack` and `give`."""
    lessons: Lessons
    """The commands and building sites that the game has refused, which are left alone for a while."""
    cast_loops: dict[tuple[int, str], int]
    """When each unit last cast each ability. The game does not report cooldowns."""
    busy_until: dict[int, int] = field(default_factory=dict)
    """Units to be left alone until a loop, so that a morph or a spell is not overridden."""
    faults: Faults = field(default_factory=Faults)
    """Counts and logs the exceptions that the bot survives."""
    acted: dict[int, str] | None = None
    """In a recorded game, by tag, the behaviour or routine that last dealt with each unit."""
    settings: ReactiveSettings = field(init=False)
    """The reactive layer's tuned numbers."""

    def __post_init__(self) -> None:
        self.settings = self.view.settings.reactive

    @property
    def roles(self) -> Roles:
        """Who commands each of our units."""
        return self.view.roles

    @property
    def bot(self) -> Any:
        """The `CarlBot`, or None if the game is not played through python-sc2."""
        return self.view.bot

    def untaken(self, units: list[Unit]) -> list[Unit]:
        """Without those that the user has taken."""
        taken = self.view.roles.taken
        return [unit for unit in units if unit.tag not in taken] if taken else units

    def named(self, *names: str) -> list[Unit]:
        """Our units of exactly these types, without those that the user has taken."""
        return self.untaken(self.view.named(*names))

    def free(self, units: list[Unit]) -> list[Unit]:
        """Those that can be given a job."""
        busy, held = self.view.roles.busy, self.view.roles.on_operation
        return [unit for unit in units if unit.tag not in busy and unit.tag not in held]

    def free_worker(self, near: Point) -> Unit | None:
        """The miner that is missed least and has least far to go."""
        best, least = None, math.inf
        for worker in sorted(self.free(self.view.workers), key=lambda worker: abs(worker.pos - near)):
            if (cost := abs(worker.pos - near)) >= least:
                break
            cost += 6 * worker.has_buff(*CARRYING)
            cost += 15 * (self.roles.has(worker.tag, Role.GAS) or worker.life_share < 0.5)
            if cost < least:
                best, least = worker, cost
        return best

    def hire(self, role: Role, near: Point) -> Unit | None:
        """Give the role to `free_worker(near)` and return that worker, or None if no miner is free."""
        if worker := self.free_worker(near):
            self.roles.assign(worker.tag, role)
        return worker

    def can_cast(self, unit: Unit, ability: str) -> bool:
        """Whether the unit has the ability, and the energy, the research and the cooldown for it."""
        spell, loop = ABILITIES[ability], self.view.loop
        last = self.cast_loops.get((unit.tag, ability))
        return (
            (last is None or loop >= last + spell.cooldown_loops + SETTLE_LOOPS)
            and unit.energy >= spell.energy
            and ability in unit.kind.abilities  # An older patch lacks some.
            and all(name in self.view.upgrades or name in self.view.tech for name in spell.requires)
            and self.lessons.may_try(unit.tag, ability, loop)
            and not (ability in FORM_CHANGES and self.is_changing_form(unit))
        )

    def is_changing_form(self, unit: Unit) -> bool:
        """The game reports the new type from the start, but refuses a change back until the first has ended."""
        change = CHANGE_INTO.get(unit.kind.name)
        if change is None or (began := self.cast_loops.get((unit.tag, change.ability))) is None:
            return False
        return self.view.loop <= began + change.loops + 1

    def cast(self, unit: Unit, ability: str, target: Target = None) -> bool:
        """Use the ability if the unit has the energy, the research and the cooldown for it."""
        if not self.can_cast(unit, ability):
            return False
        self.cast_loops[unit.tag, ability] = self.view.loop
        self.commands.give(unit, ability, target)
        return True
