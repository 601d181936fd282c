"""What a player asks of the game, and the game's answer."""

from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from s2clientprotocol import error_pb2

from ..state.unit import Point, SimUnit

if TYPE_CHECKING:
    Result = error_pb2
else:
    Result = IntEnum("Result", error_pb2.ActionResult.items())
    """The API's ActionResult: `Result.Success`, `Result.NotEnoughMinerals`."""

Refusal = int | None
"""A `Result` that says why not, or None where nothing is in the way."""

Aim = SimUnit | Point | None
"""What an ability is used on."""


class Command(NamedTuple):
    """As the API's ActionRawUnitCommand."""

    ability: int
    """Generic or specific."""
    tags: tuple[int, ...]
    target: int | Point | None = None
    """A tag, which may be a snapshot's, or a point."""
    queue: bool = False


def position_of(aim: SimUnit | Point) -> Point:
    return (aim.x, aim.y) if isinstance(aim, SimUnit) else aim
