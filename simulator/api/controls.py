"""Turns a client's raw actions into those on the whole map that the game takes, and keeps its selection."""

from collections.abc import Sequence

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ..state.page import Page
from ..state.unit import Point
from .selection import UnitSelection
from .simulation import Simulation


class Controls:
    """For a client without feature layers."""

    def __init__(self, simulation: Simulation, player: int, options: api.InterfaceOptions, origin: Point) -> None:
        self._simulation, self._player, self._origin = simulation, player, origin
        self._commands_select = options.raw_affects_selection
        self.selection = UnitSelection(simulation.game.players[player])
        self._marked: list[int] = []
        self._marked_slots: list[int] = []

    def act(self, request: api.RequestAction) -> list[int]:
        if self._origin != (0, 0):
            for action in request.actions:
                self._uncrop(action.action_raw)
        actions, first = request.actions[:], 0
        for index, action in enumerate(actions):
            if action.HasField("action_ui") and action.action_ui.HasField("cargo_panel"):
                self._select_commanded(actions[first:index])
                first = index + 1
                # A replay knows of no selection, so the click takes it along.
                action.action_raw.unit_command.CopyFrom(raw.ActionRawUnitCommand(unit_tags=self.selection.tags))
        self._select_commanded(actions[first:])
        return self._simulation.act(self._player, request)

    def mark_selection(self, page: Page) -> None:
        if self._marked is not self.selection.tags:
            self._marked = self.selection.tags
            for slot in self._marked_slots:
                page.selected[slot] = 0
            units = self.selection.units()
            self._marked_slots = [unit.slot for unit in units]
            for unit in units:
                page.selected[unit.slot] = unit.tag

    def _select_commanded(self, actions: Sequence[api.Action]) -> None:
        if self._commands_select:
            commands = (action.action_raw.unit_command.unit_tags for action in reversed(actions))
            if tags := next(filter(None, commands), None):
                self.selection.tags = list(tags)

    def _uncrop(self, action: raw.ActionRaw) -> None:
        point: common.Point | common.Point2D
        if action.unit_command.HasField("target_world_space_pos"):
            point = action.unit_command.target_world_space_pos
        elif action.HasField("camera_move"):
            point = action.camera_move.center_world_space
        else:
            return
        point.x += self._origin[0]
        point.y += self._origin[1]
