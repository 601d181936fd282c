"""Keeps CARL's hands off a unit while it carries out an order that the user gave it through python-sc2."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..layers.commands import SETTLE_LOOPS
from ..layers.roles import Roles
from ..layers.unit import Unit
from ..layers.view import View

if TYPE_CHECKING:
    from sc2.unit_command import UnitCommand

ROLE = "ordered"


@dataclass
class _Order:
    abilities: set[str]
    loop: int


class UserOrders:
    def __init__(self) -> None:
        self._orders: dict[int, _Order] = {}

    def note(self, commands: Iterable["UnitCommand"], roles: Roles, loop: int) -> None:
        """Take each unit that these commands send somewhere, unless the user has taken it for longer."""
        for command in commands:
            tag, ability = command.unit.tag, command.ability.name
            if roles.taken.get(tag, ROLE) == ROLE and needs_protection(command):
                earlier = self._orders[tag].abilities if command.queue and tag in self._orders else set()
                self._orders[tag] = _Order(earlier | {ability}, loop)
                roles.take(tag, ROLE)

    def release_finished(self, view: View) -> None:
        for tag, order in list(self._orders.items()):
            if view.roles.taken.get(tag) != ROLE:
                del self._orders[tag]
            elif view.loop > order.loop + SETTLE_LOOPS and not _is_carrying_out(view.own.get(tag), order):
                del self._orders[tag]
                view.roles.release(tag)


def needs_protection(command: "UnitCommand") -> bool:
    """Stim, a rally or a unit in a queue outlasts CARL's next command. Mining never ends, so it is left to CARL."""
    name = command.ability.name
    is_rooted = command.unit.is_structure and not command.unit.is_flying
    return not is_rooted and not name.startswith("HARVEST") and (command.target is not None or "HOLDPOSITION" in name)


def _is_carrying_out(unit: Unit | None, order: _Order) -> bool:
    if unit is None:
        return False
    if "SMART" in order.abilities:  # The game shows what it made of the click.
        if unit.kind.is_army and not unit.kind.speed:  # It always shows the order that dug it in.
            return unit.is_doing("ATTACK")
        return bool(unit.orders) and not (unit.is_doing("HARVEST_GATHER") or unit.is_doing("HARVEST_RETURN"))
    return any(map(unit.is_doing, order.abilities))
