"""The slot of a person, who plays in the game's own window."""

import asyncio
import contextlib

from s2clientprotocol import sc2api_pb2 as api
from sc2.client import Client
from sc2.protocol import ProtocolError

from ..errors import EngineError
from .slot import PlayerSlot

SECONDS_BETWEEN_LOOKS = 0.1


async def attend(slot: PlayerSlot) -> None:
    """Join, and watch for the end. Leaving the game or closing its window is resigning."""
    client = Client(slot)  # type: ignore[arg-type]
    await client.join_game(slot.player.name, slot.player.race)
    with contextlib.suppress(ProtocolError, EngineError):
        while slot.result is None:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            await client._execute(observation=api.RequestObservation())
    await slot.leave()
