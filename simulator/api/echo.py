"""The commands that a player's units took, as the wire bytes of `ResponseObservation.actions`.

Bots give commands to many units in every step, and joining cached fields is faster than building a message for each.
"""

import functools
import struct
from collections.abc import Iterable

from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ..engine.commands import Command
from ..state.unit import Point
from .wire import Parts, embed, header, integer

ABILITY = raw.ActionRawUnitCommand.ABILITY_ID_FIELD_NUMBER
TARGET_TAG = raw.ActionRawUnitCommand.TARGET_UNIT_TAG_FIELD_NUMBER
UNIT_TAGS = raw.ActionRawUnitCommand.UNIT_TAGS_FIELD_NUMBER
QUEUED = integer(raw.ActionRawUnitCommand.QUEUE_COMMAND_FIELD_NUMBER, True)
GAME_LOOP = api.Action.GAME_LOOP_FIELD_NUMBER
POINT = struct.Struct("<BfBf")
X_KEY, Y_KEY = 0x0D, 0x15
"""Fields 1 and 2 of a Point2D, as floats."""
POINT_HEADER = header(raw.ActionRawUnitCommand.TARGET_WORLD_SPACE_POS_FIELD_NUMBER, POINT.size)


def echo(actions: Iterable[tuple[int, Command]], origin: Point) -> Parts:
    parts: Parts = []
    left, bottom = origin
    for loop, (ability, tags, target, queue) in actions:
        command = [integer(ABILITY, ability)]
        if isinstance(target, int):
            command.append(integer(TARGET_TAG, target))
        for tag in tags:
            command.append(integer(UNIT_TAGS, tag))
        if queue:
            command.append(QUEUED)
        if isinstance(target, tuple):
            command += POINT_HEADER, POINT.pack(X_KEY, target[0] - left, Y_KEY, target[1] - bottom)
        encoded, stamp = b"".join(command), integer(GAME_LOOP, loop)
        parts += _headers(len(encoded), len(stamp)), encoded, stamp
    return [b"".join(parts)] if parts else parts


@functools.lru_cache(maxsize=1024)
def _headers(command_length: int, stamp_length: int) -> bytes:
    """What comes before the command in an action, which ends with the command and its loop."""
    command = embed(raw.ActionRaw.UNIT_COMMAND_FIELD_NUMBER, [bytes(command_length)])
    action = [*embed(api.Action.ACTION_RAW_FIELD_NUMBER, command), bytes(stamp_length)]
    return b"".join(embed(api.ResponseObservation.ACTIONS_FIELD_NUMBER, action)[:-2])
