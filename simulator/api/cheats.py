"""The API's debug commands. As in the real game, one that cannot be carried out does nothing."""

import math

from s2clientprotocol import debug_pb2

from ..engine import debug
from ..engine.game import Game
from ..state.codes import OWNERS
from .points import finite, inside


def changes_game(command: debug_pb2.DebugCommand) -> bool:
    return command.WhichOneof("command") in ("game_state", "create_unit", "kill_unit", "end_game", "unit_value")


def lift_fog(game: Game, player: int) -> None:
    debug.cheat(game, player, debug_pb2.show_map)
    game.kernels.advance(game.loop)


def apply(game: Game, player: int, command: debug_pb2.DebugCommand) -> None:
    match command.WhichOneof("command"):
        case "game_state":
            debug.cheat(game, player, command.game_state)
        case "create_unit":
            wanted = command.create_unit
            if point := finite(wanted.pos):
                debug.create_unit(game, wanted.unit_type, wanted.owner, inside(game.map, point), wanted.quantity)
        case "kill_unit":
            for tag in command.kill_unit.tag:
                debug.kill_unit(game, tag)
        case "unit_value":
            setting = command.unit_value
            if math.isfinite(setting.value):
                vital = debug_pb2.DebugSetUnitValue.UnitValue.Name(setting.unit_value).lower()
                debug.set_value(game, setting.unit_tag, vital, setting.value)
        case "end_game":
            wins = command.end_game.end_result == debug_pb2.DebugEndGame.DeclareVictory
            game.concede(OWNERS - player if wins else player)
