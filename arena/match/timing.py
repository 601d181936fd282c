"""Where a step's time goes: to the bot, to python-sc2 or to the engine."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any, Protocol


class Socket(Protocol):
    """What python-sc2 needs of a websocket."""

    async def send_bytes(self, data: bytes) -> None: ...

    async def receive_bytes(self) -> bytes: ...

    async def close(self) -> Any: ...


@dataclass
class StepTimes:
    """Wall seconds, summed over a player's steps."""

    steps: int = 0
    bot: float = 0.0
    messages: float = 0.0
    """Parsing and passing them, and for a python-sc2 bot all else that the library does."""
    engine: float = 0.0
    """Waiting for answers."""

    @property
    def seconds(self) -> dict[str, float]:
        """Under the keys that results have."""
        return {"bot": self.bot, "python_sc2": self.messages, "engine": self.engine}

    @property
    def step_ms(self) -> dict[str, float]:
        return {part: 1000 * seconds / max(self.steps, 1) for part, seconds in self.seconds.items()}


class TimedSocket:
    """Stands between a python-sc2 bot and its socket, and times each step from the first `on_step` on."""

    def __init__(self, socket: Socket, ai: Any) -> None:
        self._socket = socket
        self._started = self._sent = 0.0
        self._waiting = self._thinking = 0.0
        self._times = StepTimes()
        self._on_step, ai.on_step = ai.on_step, self._timed_step

    @property
    def step_ms(self) -> dict[str, float]:
        """Means over the steps so far."""
        return self._times.step_ms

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
        if not self._times.steps:
            self._started, self._waiting = began, 0.0
        waited = self._waiting
        await self._on_step(iteration)
        ended = perf_counter()
        self._thinking += ended - began - (self._waiting - waited)
        between = ended - self._started - self._thinking - self._waiting
        self._times = StepTimes(self._times.steps + 1, self._thinking, between, self._waiting)
