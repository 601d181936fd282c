"""Saves a match's replay beside the event loop, which goes on serving the other client."""

import asyncio

from ...formats.replay.file import ReplayFile
from .replay import Replay

CLIENT_BYTES = (4 << 20) - 1024
"""python-sc2 drops its connection at a message of 4 MiB."""
FULL_BYTES = 32 << 20
"""Well within what a request to play it back may have."""


class Saver:
    """The same state is saved once, though python-sc2 asks twice, and so may its opponent."""

    def __init__(self) -> None:
        self._wanted: tuple[Replay | ReplayFile, int] | None = None
        self._work: asyncio.Task[bytes] | None = None

    async def save(self, replay: Replay | ReplayFile, most_bytes: int) -> bytes:
        from .saving import fitted, save
        from .warmup import warm_up

        if self._work is None or self._wanted != (replay, most_bytes):
            warm_up()  # Two threads may not prepare a kernel at once.
            self._wanted = replay, most_bytes
            self._work = asyncio.create_task(
                asyncio.to_thread(save, replay, most_bytes)
                if isinstance(replay, Replay)
                else asyncio.to_thread(fitted, replay, most_bytes)
            )
        return await asyncio.shield(self._work)

    async def finish(self) -> bool:
        """Wait for a save that is under way, and say whether there was one."""
        if self._work is None or self._work.done():
            return False
        await asyncio.wait([self._work])
        return True
