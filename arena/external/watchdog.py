"""When a bot counts as hung: it sends nothing, it never steps the game, or it does not read its answers."""

import asyncio
import contextlib
from collections.abc import Iterator
from enum import Enum, auto
from time import perf_counter

from aiohttp import WSMessage, web

from ..match.slot import PlayerSlot

TICK_SECONDS = 1
"""The most that one wait is charged, since the other player may have held this process for longer."""


class Hang(Enum):
    SILENT = auto()
    NOT_STEPPING = auto()
    NOT_READING = auto()


class HungError(Exception):
    def __init__(self, hang: Hang) -> None:
        self.hang = hang


class Watchdog:
    """Receives a bot's messages and sends its answers, and raises HungError when it passes a limit."""

    def __init__(
        self, socket: web.WebSocketResponse, slot: PlayerSlot, silence_seconds: int, stall_seconds: float
    ) -> None:
        self._socket, self._slot = socket, slot
        self._silence_seconds, self._stall_seconds = silence_seconds, stall_seconds
        self._stalled_seconds = 0.0

    async def receive(self) -> WSMessage:
        for _ in range(0, self._silence_seconds, TICK_SECONDS):
            try:
                with self.timing():
                    message = await self._socket.receive(timeout=TICK_SECONDS)
            except TimeoutError:
                continue
            if self._stalled_seconds > self._stall_seconds:
                raise HungError(Hang.NOT_STEPPING)
            return message
        raise HungError(Hang.SILENT)

    async def send(self, answer: bytes) -> None:
        try:
            with self.timing():
                async with asyncio.timeout(self._stall_seconds):  # A bot that asks and never reads fills the socket.
                    await self._socket.send_bytes(answer)
        except TimeoutError as error:
            raise HungError(Hang.NOT_READING) from error

    @contextlib.contextmanager
    def timing(self, *, in_full: bool = False) -> Iterator[None]:
        """Charges the block's time to the bot. If the game gets further in it, the count starts again."""
        began, reached = perf_counter(), self._progress()
        try:
            yield
        finally:
            seconds = perf_counter() - began if in_full else min(perf_counter() - began, TICK_SECONDS)
            self._stalled_seconds = self._stalled_seconds + seconds if self._progress() == reached else 0

    def _progress(self) -> tuple[int, ...]:
        """Changes while the bot keeps its game going, and not once that is over. A refused step changes nothing."""
        slot = self._slot
        return () if slot.result else (slot.player_id, slot.stepped_loop, slot.game_loop)
