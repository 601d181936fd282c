"""A human player, who plays in the game's own window."""

import asyncio
import contextlib

from s2clientprotocol import sc2api_pb2 as api

from ..errors import EngineError
from .interface import AGENT_INTERFACE
from .slot import PlayerSlot

POLL_SECONDS = 0.1


async def follow_human(slot: PlayerSlot) -> None:
    """Join, and watch for the end. Leaving the game or closing its window is resigning."""
    await slot.ask(api.Request(join_game=api.RequestJoinGame(options=AGENT_INTERFACE)))
    with contextlib.suppress(EngineError):
        while slot.result is None:
            await asyncio.sleep(POLL_SECONDS)
            if (await slot.ask(api.Request(observation=api.RequestObservation()))).error:
                break
    await slot.leave()
