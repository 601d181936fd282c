"""Turns clicks on the feature layers and presses of buttons into raw actions, and raw actions back into clicks."""

import math
from collections.abc import Container

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api
from s2clientprotocol import spatial_pb2 as spatial

from ...gamedata.abilities import ABILITIES_BY_ID, Target
from ..engine import queries
from ..engine.commands import Result
from ..state.unit import Point
from .answers import OFFERS
from .controls import Controls
from .layers import Layers
from .simulation import Simulation

Click = spatial.ActionSpatialUnitSelectionPoint
ON_MINIMAP = {ability.id for ability in ABILITIES_BY_ID.values() if "minimap" in ability.traits}


class ScreenControls(Controls):
    """For a client that also clicks on the feature layers and presses the interface's buttons."""

    def __init__(
        self, simulation: Simulation, player: int, options: api.InterfaceOptions, origin: Point, layers: Layers
    ) -> None:
        super().__init__(simulation, player, options, origin)
        self._layers = layers
        self._shown = raw.ObservationRaw()
        """What the client last saw, and so what its clicks hit."""
        self._screen = layers.screen(simulation.cameras[player])
        self._pressed: list[api.Action] = []

    def act(self, request: api.RequestAction) -> list[int]:
        return [self._act(action) for action in request.actions]

    def describe(self, response: api.ResponseObservation, shown: raw.ObservationRaw) -> None:
        """Add the panels, the selection's abilities, and each command as it would have been clicked."""
        self._shown, self._screen = shown, self._layers.screen(self._layers.position(shown.player.camera))
        self.selection.describe(response.observation.ui_data)
        game = self._simulation.game
        offered = {ability for unit in self.selection.units() for ability in queries.abilities(game, unit)}
        response.observation.abilities.extend(OFFERS[ability] for ability in sorted(offered))
        add_clicks(response, shown, self._layers, ON_MINIMAP)
        response.actions.extend(self._pressed)
        self._pressed.clear()

    def _act(self, action: api.Action) -> int:
        click, button = action.action_feature_layer, action.action_ui
        if click.HasField("unit_command"):
            return self._give(raw.ActionRaw(unit_command=self._command(click.unit_command)))
        if button.HasField("toggle_autocast"):
            ability, tags = button.toggle_autocast.ability_id, self.selection.tags
            toggle = raw.ActionRawToggleAutocast(ability_id=ability, unit_tags=tags)
            return self._give(raw.ActionRaw(toggle_autocast=toggle))
        if click.HasField("camera_move"):
            x, y = self._layers.minimap.to_world(click.camera_move.center_minimap)
            move = raw.ActionRawCameraMove(center_world_space=common.Point(x=x, y=y))
            done = self._give(raw.ActionRaw(camera_move=move)) == Result.Success
        elif click.HasField("unit_selection_point"):
            done = self._select_at(click.unit_selection_point)
        elif click.HasField("unit_selection_rect"):
            done = self._select_within(click.unit_selection_rect)
        elif button.WhichOneof("action") in (None, "cargo_panel", "production_panel"):
            return super().act(api.RequestAction(actions=[action]))[0]
        else:
            done = self.selection.press(button)
        if done:
            self._pressed.append(action)
            action.game_loop = self._simulation.loop
        return Result.Success if done else Result.Error

    def _give(self, action: raw.ActionRaw) -> int:
        return self._simulation.act(self._player, api.RequestAction(actions=[api.Action(action_raw=action)]))[0]

    def _command(self, click: spatial.ActionSpatialUnitCommand) -> raw.ActionRawUnitCommand:
        tags = [unit.tag for unit in self.selection.units()]
        command = raw.ActionRawUnitCommand(ability_id=click.ability_id, unit_tags=tags)
        command.queue_command = click.queue_command
        if click.HasField("target_screen_coord"):
            point = self._screen.to_world(click.target_screen_coord)
            ability = ABILITIES_BY_ID.get(click.ability_id)
            if ability and ability.target in (Target.UNIT, Target.POINT_OR_UNIT) and (unit := self._unit_at(point)):
                command.target_unit_tag = unit.tag
                return command
        elif click.HasField("target_minimap_coord"):
            point = self._layers.minimap.to_world(click.target_minimap_coord)
        else:
            return command
        command.target_world_space_pos.x, command.target_world_space_pos.y = point
        return command

    def _unit_at(self, point: Point) -> raw.Unit | None:
        slack = 0.5 / self._screen.scale
        hit = (
            unit
            for unit in self._shown.units
            if unit.tag and math.dist(self._layers.position(unit.pos), point) <= unit.radius + slack
        )
        return max(hit, key=lambda unit: (unit.is_flying, -unit.radius), default=None)

    def _select_at(self, click: spatial.ActionSpatialUnitSelectionPoint) -> bool:
        selection = self.selection
        hit = self._unit_at(self._screen.to_world(click.selection_screen_coord))
        if hit is None:
            return False
        if click.type in (Click.AllType, Click.AddAllType):
            alike = (unit.tag for unit in self._shown.units if unit.is_on_screen and unit.unit_type == hit.unit_type)
            return selection.choose(selection.units(alike), add=click.type == Click.AddAllType)
        if click.type == Click.Toggle and hit.tag in selection.tags:
            return selection.drop(selection.units([hit.tag]))
        return selection.choose(selection.units([hit.tag]), add=click.type == Click.Toggle)

    def _select_within(self, drag: spatial.ActionSpatialUnitSelectionRect) -> bool:
        """A box takes structures only where it holds nothing else."""
        boxed = []
        for box in drag.selection_screen_coord:
            (left, right), (top, bottom) = sorted((box.p0.x, box.p1.x)), sorted((box.p0.y, box.p1.y))
            for unit in self.selection.units(unit.tag for unit in self._shown.units if unit.is_on_screen):
                column, row = self._screen.to_pixel(unit.x, unit.y)
                if left <= column <= right and top <= row <= bottom:
                    boxed.append(unit)
        mobile = [unit for unit in boxed if not unit.stats.structure]
        return self.selection.choose(mobile or boxed, add=drag.selection_add)


def add_clicks(
    response: api.ResponseObservation, shown: raw.ObservationRaw, layers: Layers, on_minimap: Container[int]
) -> None:
    """Give each raw command also as it would have been clicked. `on_minimap` are the abilities that can aim there."""
    screen = layers.screen(layers.position(shown.player.camera))
    for action in response.actions:
        command, click = action.action_raw.unit_command, action.action_feature_layer.unit_command
        click.ability_id, click.queue_command = command.ability_id, command.queue_command
        if command.HasField("target_world_space_pos"):
            point = layers.position(command.target_world_space_pos)
        elif command.HasField("target_unit_tag"):
            places = (unit.pos for unit in shown.units if unit.tag == command.target_unit_tag)
            point = layers.position(next(places, shown.player.camera))
        else:
            continue
        if screen.shows(*point) or command.ability_id not in on_minimap:
            click.target_screen_coord.x, click.target_screen_coord.y = screen.to_pixel(*point)
        else:
            click.target_minimap_coord.x, click.target_minimap_coord.y = layers.minimap.to_pixel(*point)
