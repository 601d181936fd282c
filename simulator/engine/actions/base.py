"""What all actions share."""

from ....gamedata.abilities import Ability
from ...state.unit import Order, Point, SimUnit
from ..action_context import ActionContext
from ..commands import Aim, Refusal, Result
from ..player import Player


class Action:
    """One specific ability in one game."""

    single = False
    """Of the units in one command, only one carries it out."""
    least_units = 1
    while_unfinished = False
    """A building site or a unit that is warping in can be given it."""
    while_unpowered = False

    def __init__(self, game: ActionContext, ability: Ability) -> None:
        self.game = game
        self.ability = ability

    def owner(self, unit: SimUnit) -> Player:
        return self.game.players[unit.owner]

    def is_offered(self, unit: SimUnit) -> bool:
        """Whether the unit's state and its owner's tech allow it, whatever it costs."""
        if unit.build_progress < 1 and not self.while_unfinished:
            return False
        if not (unit.powered or self.while_unpowered) and unit.stats.needs_power:
            return False
        requires = self.ability.requires
        return (not requires or self.owner(unit).has(requires)) and self.fits(unit)

    def fits(self, unit: SimUnit) -> bool:
        """The part of `is_offered` that is particular to this action."""
        return not unit.garrisoned

    def afford(self, unit: SimUnit) -> Refusal:
        """Resources, supply, energy and cooldown."""
        return None

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        """Whatever else forbids it, which is mostly the target."""
        return None

    def check_site(self, player: Player, point: Point, unit: SimUnit | None) -> Refusal:
        """The answer to a placement query."""
        return Result.Error

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        raise NotImplementedError

    def start_together(self, units: list[SimUnit], queue: bool) -> None:
        """In place of `start`, where `least_units` is more than one."""
        raise NotImplementedError

    def arrive(self, unit: SimUnit, order: Order) -> None:
        """Its APPROACH order, which is still first in the queue, has brought the unit within reach."""
        raise NotImplementedError

    def finish(self, unit: SimUnit, order: Order) -> None:
        """Its PRODUCE or CHANNEL order has run its time, and has left the queue."""

    def stand_in(self, unit: SimUnit) -> SimUnit:
        """Who takes the command in place of the unit that was named."""
        return unit

    def toggle_autocast(self, unit: SimUnit) -> bool:
        """Returns whether it has an autocast."""
        return False


class Unmodelled(Action):
    """An ability of the real game that the simulator lacks. It is refused, and the refusal is counted."""

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        return Result.NotSupported


class Costly(Action):
    """Takes the energy and starts the cooldown of its row in abilities.csv."""

    single = True

    def afford(self, unit: SimUnit) -> Refusal:
        player = self.owner(unit)
        if unit.energy < self.ability.energy and not player.account.free:
            return Result.NotEnoughEnergy
        if not (player.ignores_cooldowns or self.game.cooldowns.ready(unit, self.ability)):
            return Result.Cooldown
        return None

    def spend(self, unit: SimUnit) -> None:
        if not self.owner(unit).account.free:
            unit.energy -= self.ability.energy
        if self.ability.cooldown_loops:
            self.game.cooldowns.start(unit, self.ability, self.ability.cooldown_loops)
