"""The API's debug commands. As in the real game, one that cannot be carried out does nothing."""

import math

from s2clientprotocol import debug_pb2

from gamedata.units import UNITS_BY_ID
from simulator.api.points import finite, inside
from simulator.engine import debug
from simulator.engine.game import Game
from simulator.state.codes import MAX_UNITS, NEUTRAL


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
            if wanted.unit_type in UNITS_BY_ID and (point := finite(wanted.pos)):
                owner = wanted.owner if wanted.owner in game.players else NEUTRAL
                count = min(wanted.quantity, MAX_UNITS)
                debug.create_unit(game, wanted.unit_type, owner, inside(game.map, point), count)
        case "kill_unit":
            for tag in command.kill_unit.tag:
                debug.kill_unit(game, tag)
        case "unit_value":
            setting = command.unit_value
            if math.isfinite(setting.value):
                vital = debug_pb2.DebugSetUnitValue.UnitValue.Name(setting.unit_value).lower()
                debug.set_value(game, setting.unit_tag, vital, setting.value)
        case "end_game":
            debug.end_game(game, player, command.end_game.end_result == debug_pb2.DebugEndGame.DeclareVictory)
