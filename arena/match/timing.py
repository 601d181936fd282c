"""Where a step's time goes: to the bot, to python-sc2 or to the engine."""

from time import perf_counter
from typing import Any, Protocol


class Socket(Protocol):
    """What python-sc2 needs of a websocket."""

    async def send_bytes(self, data: bytes) -> None: ...

    async def receive_bytes(self) -> bytes: ...

    async def close(self) -> Any: ...


class TimedSocket:
    """Stands between a python-sc2 bot and its socket, and times each step from the first `on_step` on."""

    def __init__(self, socket: Socket, ai: Any) -> None:
        self._socket = socket
        self._steps = 0
        self._started = self._sent = 0.0
        self._waiting = self._thinking = 0.0
        self.seconds = {"bot": 0.0, "python_sc2": 0.0, "engine": 0.0}
        self._on_step, ai.on_step = ai.on_step, self._timed_step

    @property
    def step_ms(self) -> dict[str, float]:
        """Means over the steps so far. `engine` is all the time spent waiting for answers."""
        return {part: 1000 * seconds / max(self._steps, 1) for part, seconds in self.seconds.items()}

    async def send_bytes(self, data: bytes) -> None:
        self._sent = perf_counter()
        await self._socket.send_bytes(data)

    async def receive_bytes(self) -> bytes:
        answer = await self._socket.receive_bytes()
        self._waiting += perf_counter() - self._sent
        return answer

    async def close(self) -> None:
        await self._socket.close()

    async def _timed_step(self, iteration: int) -> None:
        began = perf_counter()
        if not self._steps:
            self._started, self._waiting = began, 0.0
        waited = self._waiting
        await self._on_step(iteration)
        ended = perf_counter()
        self._steps += 1
        self._thinking += ended - began - (self._waiting - waited)
        between = ended - self._started - self._thinking - self._waiting
        self.seconds = {"bot": self._thinking, "python_sc2": between, "engine": self._waiting}
