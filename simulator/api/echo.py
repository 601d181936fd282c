"""The commands that a player's units took, as the wire bytes of `ResponseObservation.actions`.

Bots give many units much the same command in every step. So each is encoded once, but for its point and its loop.
"""

import functools
import struct
from collections.abc import Iterable

from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ..engine.commands import Command
from ..state.unit import Point
from .wire import Parts, embed

ACTIONS = api.ResponseObservation.ACTIONS_FIELD_NUMBER
POINT = struct.Struct("<BfBf")
X_KEY, Y_KEY = 0x0D, 0x15
"""Fields 1 and 2 of a Point2D, as floats."""


def echo(actions: Iterable[tuple[int, Command]], origin: Point) -> Parts:
    parts: Parts = []
    left, bottom = origin
    for loop, (ability, tags, target, queue) in actions:
        stamp = _stamp(loop)
        if isinstance(target, tuple):
            point = POINT.pack(X_KEY, target[0] - left, Y_KEY, target[1] - bottom)
            parts += (_up_to_point(ability, tags, queue, len(stamp)), point, stamp)
        else:
            parts += (_up_to_loop(ability, tags, queue, target, len(stamp)), stamp)
    return parts


@functools.lru_cache(maxsize=16)
def _stamp(loop: int) -> bytes:
    return api.Action(game_loop=loop).SerializeToString()


@functools.lru_cache(maxsize=4096)
def _up_to_point(ability: int, tags: tuple[int, ...], queue: bool, stamp_length: int) -> bytes:
    """The action without its last two parts: the point, and the loop."""
    point = embed(raw.ActionRawUnitCommand.TARGET_WORLD_SPACE_POS_FIELD_NUMBER, [bytes(POINT.size)])
    action = embed(ACTIONS, [*_in_action([_command(ability, tags, queue), *point]), bytes(stamp_length)])
    return b"".join(action[:-2])


@functools.lru_cache(maxsize=4096)
def _up_to_loop(ability: int, tags: tuple[int, ...], queue: bool, target: int | None, stamp_length: int) -> bytes:
    action = embed(ACTIONS, [*_in_action([_command(ability, tags, queue, target)]), bytes(stamp_length)])
    return b"".join(action[:-1])


def _command(ability: int, tags: tuple[int, ...], queue: bool, target: int | None = None) -> bytes:
    return raw.ActionRawUnitCommand(
        ability_id=ability, unit_tags=tags, target_unit_tag=target, queue_command=queue or None
    ).SerializeToString()


def _in_action(command: Parts) -> Parts:
    return embed(api.Action.ACTION_RAW_FIELD_NUMBER, embed(raw.ActionRaw.UNIT_COMMAND_FIELD_NUMBER, command))
