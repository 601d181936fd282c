"""Judges commands, holds them until the next step, and hands each to the action that carries it out."""

import functools
import math
from collections.abc import Sequence

from ...gamedata.abilities import ABILITIES, ABILITIES_BY_ID, Ability, Target
from ...gamedata.units import UnitType
from ..state.codes import GENERATION_BITS, NEUTRAL, NOBODY, SNAPSHOT_TAG_STEP, UNIT_TAG, OrderTask
from ..state.copying import Copyable
from ..state.unit import Point, SimUnit
from . import orders
from .action_context import ActionContext
from .actions.base import Action, Unmodelled
from .actions.catalog import Catalog
from .actions.morphing import ChangeForm
from .actions.moving import Attack, Move
from .commands import Aim, Command, Refusal, Result, position_of
from .formation import formation_offsets
from .own_abilities import meanings
from .player import Player

SUCCESS, ERROR = Result.Success, Result.Error
TAKES_NOTHING = Target.NONE, Target.POINT_OR_NONE
TAKES_POINT = Target.POINT, Target.POINT_OR_UNIT, Target.POINT_OR_NONE
TAKES_UNIT = Target.UNIT, Target.POINT_OR_UNIT
STEERING = {
    ABILITIES[name].id: (int(task), ABILITIES[name].id if ABILITIES[name].generic else 0)
    for task, names in ((OrderTask.MOVE, ("MOVE", "MOVE_MOVE")), (OrderTask.ATTACK, ("ATTACK", "ATTACK_ATTACK")))
    for name in names
}
"""The task and the specific ability, if any, of the commands that the steering kernel can give."""
ERRORS_WHEN_IDLE = "CANCEL", "CANCEL_LAST", "CANCEL_SLOT", "UNLOADALL", "UNLOADALLAT"
"""With nothing to cancel or unload, the real game answers these with `Error`."""


class Dispatch(Copyable):
    def __init__(self, game: ActionContext) -> None:
        self.game = game
        self._pending: dict[int, list[tuple[Command, Aim]]] = {player: [] for player in game.players}
        self._told_forms: dict[int, UnitType] = {}
        """By tag, the forms that pending commands ask for."""
        players = list(game.players.values())
        self._turns = players, players[::-1]

    @functools.cached_property
    def actions(self) -> Catalog:
        """They hold no state of their own, so a copy of the game makes its own."""
        return Catalog(self.game, self.judge)

    def submit(self, player: Player, command: Command) -> int:
        """Success if any of the units can take the command. Otherwise the most telling of their refusals."""
        if command.ability in STEERING and self._steer(player, command, True) and not self.game.results:
            self._pending[player.id].append((command, None))
            return SUCCESS
        ability = ABILITIES_BY_ID.get(command.ability)
        if ability is None:
            player.unmodelled[str(command.ability)] += 1
            return Result.NotSupported
        aim, refusal = self._aim(player, ability, command.target)
        if refusal or self.game.results:
            return refusal or Result.Error
        refusal = ERROR
        for tag in command.tags:
            unit = self.game.find(tag)
            if unit is None:
                continue
            if unit.owner != player.id and not (player.controls_enemy and unit.owner != NEUTRAL):
                verdict: Refusal = Result.YouCantControlThatUnit if unit.seen[player.id] else Result.Error
            else:
                action, verdict = self.judge(unit, ability, aim, command.queue)
                if verdict == Result.NotSupported and self._is_researched_elsewhere(unit, ability):
                    return SUCCESS  # As in the real game, which then drops it.
                if isinstance(action, Unmodelled):
                    player.unmodelled[action.ability.name] += 1
                    return Result.NotSupported
                if action and action.least_units > 1 and not verdict and len(set(command.tags)) < action.least_units:
                    verdict = Result.CantFindEnoughTargets
                if isinstance(action, ChangeForm) and not verdict:
                    self._told_forms.update(dict.fromkeys(player.units.keys() & command.tags, action.product))
            if verdict is None:
                self._pending[player.id].append((command, aim))
                return SUCCESS
            if refusal in (Result.Error, Result.NotSupported):
                refusal = verdict
        return refusal

    def carry_out(self) -> None:
        """In the order given, dropping what no longer fits. The players take turns to go first."""
        loop = self.game.world.loop
        self._told_forms.clear()
        for player in self._turns[loop // 4 % 2]:
            pending = self._pending[player.id]
            for command, aim in pending:
                if command.ability in STEERING and (ability := self._steer(player, command, False)):
                    given = command if ability == command.ability else Command(ability, command.tags, command.target)
                    player.actions.append((loop, given))
                else:
                    self._carry_out(player, command, aim)
            pending.clear()

    def order(self, unit: SimUnit, ability: str, aim: Aim = None, queue: bool = False) -> Refusal:
        if aim is not None and not isinstance(aim, SimUnit):
            aim = self.game.ground.clamp(aim)
        action, refusal = self.judge(unit, ABILITIES[ability], aim, queue)
        if action and not refusal:
            action.start(unit, aim, queue)
        return refusal

    def judge(self, unit: SimUnit, ability: Ability, aim: Aim, queue: bool) -> tuple[Action | None, Refusal]:
        """The action that the ability means for this unit now, and what stands in its way."""
        if not unit.alive or unit.owner not in self.game.players:
            return None, Result.Error
        if unit.container != NOBODY and not unit.garrisoned:
            return None, Result.YouCantIssueCommandsToThatUnit
        own = self.actions.of_type(unit.type_id, ability.id)
        for action in own:
            if action.is_offered(unit):
                return action, action.afford(unit) or action.check(unit, aim, queue)
        is_changing = unit.order_count > 0 and unit.orders[0].shown_type != 0
        if (queue or is_changing) and (later := self._after_change(unit, ability)):
            if not isinstance(later, ChangeForm):
                return later, None
            if queue or later.lands:
                return later, later.check(unit, aim, queue)
        is_known = (own or ability.units) and ability.name not in ERRORS_WHEN_IDLE
        return None, Result.NotSupported if is_known else Result.Error

    def toggle_autocast(self, player: Player, ability_id: int, tags: Sequence[int]) -> int:
        result = Result.Error
        for unit in filter(None, map(player.units.get, dict.fromkeys(tags))):
            for own in meanings(unit.type_id, ability_id) if ability_id in ABILITIES_BY_ID else ():
                if self.actions[own].toggle_autocast(unit):
                    result = Result.Success
                elif "autocast" in ABILITIES_BY_ID[own].traits:
                    player.unmodelled[f"{ABILITIES_BY_ID[own].name} autocast"] += 1
                    return Result.NotSupported
        return result

    def _is_researched_elsewhere(self, unit: SimUnit, ability: Ability) -> bool:
        researching = self.game.players[unit.owner].researching
        own = {orders.RESEARCHED_BY.get(order.ability) for order in orders.listed(unit)}
        asked = {orders.RESEARCHED_BY.get(meaning) for meaning in meanings(unit.type_id, ability.id)}
        return not researching.isdisjoint(asked - own)

    def _after_change(self, unit: SimUnit, ability: Ability) -> Action | None:
        """A move, an attack or another change of form can be queued for the form that the unit is about to take."""
        waiting = (self.actions[order.ability] for order in reversed(orders.listed(unit)) if order.ability)
        ordered = next((action.product for action in waiting if isinstance(action, ChangeForm)), None)
        form = self._told_forms.get(unit.tag, ordered)
        if form is None:
            return None
        for ability_id in meanings(form.id, ability.id):
            action = self.actions[ability_id]
            if isinstance(action, ChangeForm):
                return action if self.game.players[unit.owner].has(action.recipe.requires) else None
            if isinstance(action, Move | Attack) and form.speed:
                return action
        return None

    def _steer(self, player: Player, command: Command, judge_only: bool) -> int:
        """The specific ability if the kernel can give the command to all its units, or else 0."""
        ability, tags, target, queue = command
        if queue or type(target) is not tuple:
            return 0
        (task, specific), (x, y), given = STEERING[ability], target, 0
        if math.isfinite(x + y):
            units, steer = player.units, self.game.kernels.steer
            offsets = {} if judge_only or len(tags) < 2 else self._formation(player, tags, target)
            for tag in tags:
                if (unit := units.get(tag)) is None:
                    return 0
                offset_x, offset_y = offsets.get(unit.slot, (0.0, 0.0))
                given = steer(unit.slot, task, specific, x + offset_x, y + offset_y, offset_x, offset_y, judge_only)
                if judge_only or not given:
                    break
        return given

    def _formation(self, player: Player, tags: Sequence[int], goal: Point) -> dict[int, Point]:
        units = [player.units[tag] for tag in tags if tag in player.units] if player.keeps_formation else []
        return formation_offsets(self.game.ground, units, goal)

    def _start_beside(self, unit: SimUnit, action: Action, goal: Point, offset: Point) -> None:
        action.start(unit, self.game.ground.clamp((goal[0] + offset[0], goal[1] + offset[1])), False)
        order = unit.orders[unit.order_count - 1]
        order.offset_x, order.offset_y = offset

    def _carry_out(self, player: Player, command: Command, aim: Aim) -> None:
        ability, goal, offsets = ABILITIES_BY_ID[command.ability], (0.0, 0.0), {}
        if isinstance(command.target, tuple):
            goal, aim = command.target, self.game.ground.clamp(command.target)
            if ability.id in STEERING and not command.queue:
                offsets = self._formation(player, command.tags, goal)
        takers: list[tuple[SimUnit, Action]] = []
        for tag in dict.fromkeys(command.tags):
            unit = self.game.find(tag)
            if unit is None or not (unit.owner == player.id or player.controls_enemy):
                continue
            if ability.units == ("Larva",):
                unit = self.actions[ability.id].stand_in(unit)
            action, refusal = self.judge(unit, ability, aim, command.queue)
            if action and not refusal:
                takers.append((unit, action))
        if not takers:
            return
        action = takers[0][1]
        if action.least_units > 1:
            action.start_together([unit for unit, _ in takers], command.queue)
        else:
            if action.single and len(takers) > 1:
                takers = [min(takers, key=lambda taker: _priority(taker[0], aim))]
            for unit, action in takers:
                if unit.slot in offsets:
                    self._start_beside(unit, action, goal, offsets[unit.slot])
                elif unit.alive:
                    action.start(unit, aim, command.queue)
        tags = tuple([unit.tag for unit, _ in takers])
        player.actions.append((self.game.world.loop, Command(action.ability.id, tags, command.target, command.queue)))

    def _aim(self, player: Player, ability: Ability, target: object) -> tuple[Aim, Refusal]:
        if target is None:
            return None, None if ability.target in TAKES_NOTHING else Result.Error
        if isinstance(target, tuple):
            if ability.target not in TAKES_POINT or not math.isfinite(target[0] + target[1]):
                return None, Result.Error
            return self.game.ground.clamp(target), None
        assert isinstance(target, int)
        slots = self.game.slots
        slot = target % UNIT_TAG >> GENERATION_BITS
        if slot >= len(slots):
            return None, Result.Error
        unit, snapshot = slots[slot], slots[slot].snapshots[player.id]
        in_view = unit.tag == target and unit.alive and not unit.hidden and unit.seen[player.id]
        if not (in_view or (snapshot.present and (snapshot.tag == target or (unit.tag, unit.owner) == (target, 0)))):
            is_listed = snapshot.present or (
                unit.alive and max(unit.revealed_until, unit.lingers_until) > self.game.loop
            )
            return None, Result.NotSupported if is_listed and target % SNAPSHOT_TAG_STEP == unit.tag else Result.Error
        if in_view and not unit.exposed[player.id]:
            return None, Result.MustTargetDetectedUnits
        return unit, None if ability.target in TAKES_UNIT else Result.Error


def _priority(unit: SimUnit, aim: Aim) -> tuple[float, float]:
    """Of several that could, the nearest does it, or with no target the least busy."""
    return (0.0 if aim is None else math.dist(unit.position, position_of(aim))), unit.order_count
