"""From the layers' commands to the API's actions, without repeats."""

from collections.abc import Iterable

from s2clientprotocol import raw_pb2, sc2api_pb2

from ..layers.commands import Commands, UnitOrder
from ..layers.unit import Unit
from ..layers.view import View

LATENCY_LOOPS = 7
"""An order may not show in the next observation. Within this time it is taken to be on its way."""

GROUPED = {"ATTACK", "MOVE", "STOP", "EFFECT_STIM", "MORPH_ARCHON"}
"""Abilities that every unit named in an action carries out. For most others, only one of them would."""

NO_ORDER = 0, None, 0


class Sender:
    def __init__(self) -> None:
        self._last: dict[int, tuple[int, int | complex | None, int]] = {}
        """Each unit's last ability, target and the loop at which they were sent."""
        self._taken: set[int] = set()

    def forget(self, tags: Iterable[int]) -> None:
        """These units may have had orders from someone else, so what they are doing is not what we last sent."""
        for tag in tags:
            self._last.pop(tag, None)

    def batches(self, view: View, commands: Commands) -> list[list[UnitOrder]]:
        """The commands that change something, in order, with those that can share an action together."""
        last_taken, self._taken = self._taken, set(view.roles.taken)
        self.forget(view.dead | (last_taken - self._taken))
        batches: dict[object, list[UnitOrder]] = {}
        has_queue = {command.unit.tag for command in commands if command.queued}
        for index, command in enumerate(commands):
            tag, target, is_grouped = command.unit.tag, command.target, command.ability in GROUPED
            aim = target.tag if isinstance(target, Unit) else target
            if not command.queued:
                if self._is_repeat(command, aim, is_grouped, view.loop):
                    continue
                self._last[tag] = command.ability_id, aim, view.loop
            key = (command.ability_id, aim) if is_grouped and tag not in has_queue else index
            batches.setdefault(key, []).append(command)
        return list(batches.values())

    def _is_repeat(self, command: UnitOrder, aim: int | complex | None, is_grouped: bool, loop: int) -> bool:
        unit = command.unit
        if command.ability == "HOLDPOSITION" and unit.is_doing("HOLDPOSITION"):
            return True  # Its attacks show ahead of that order.
        is_point = isinstance(aim, complex)
        # A far point that has shifted a little is the same point.
        slack = 0.25 + 0.1 * abs(aim - unit.pos) if is_grouped and isinstance(aim, complex) else 0.01
        last_ability, last_aim, last_loop = self._last.get(unit.tag, NO_ORDER)
        was_sent = last_ability == command.ability_id and _is_same(aim, last_aim, slack)
        if was_sent and loop - last_loop <= LATENCY_LOOPS:
            return True
        if (order := unit.current_order) is None or order.ability_id != command.ability_id:
            return False
        # The game gives each unit of a group a point of its own, and an attack-move may show the enemy that it met.
        return (was_sent and is_point) or _is_same(aim, _order_aim(order), slack)


def actions_for(batches: list[list[UnitOrder]]) -> list[sc2api_pb2.Action]:
    """One action for each batch."""
    if not batches:
        return []
    actions = sc2api_pb2.RequestAction().actions  # Messages are made quicker inside another.
    for batch in batches:
        first, action = batch[0], actions.add().action_raw.unit_command
        action.ability_id = first.ability_id
        action.queue_command = first.queued
        action.unit_tags.extend([command.unit.tag for command in batch])
        if isinstance(first.target, Unit):
            action.target_unit_tag = first.target.tag
        elif first.target is not None:
            point = action.target_world_space_pos
            point.x, point.y = first.target.real, first.target.imag
    return list(actions)


def _order_aim(order: raw_pb2.UnitOrder) -> int | complex | None:
    if order.HasField("target_world_space_pos"):
        return complex(order.target_world_space_pos.x, order.target_world_space_pos.y)
    return order.target_unit_tag or None


def _is_same(aim: int | complex | None, other: int | complex | None, slack: float) -> bool:
    if isinstance(aim, complex) and isinstance(other, complex):
        return abs(aim - other) <= slack
    return aim is None or aim == other
