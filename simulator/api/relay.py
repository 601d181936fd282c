"""Passes a client's requests on, where it plays in a game that another simulator process hosts."""

from typing import Protocol

from s2clientprotocol import sc2api_pb2 as api

from .refusal import RequestError
from .states import IDLE


class Host(Protocol):
    """A connection to the simulator that hosts a game."""

    async def ask(self, request: bytes) -> bytes: ...

    async def close(self) -> None: ...


class Rendezvous(Protocol):
    """How two simulator processes meet: by the server port that both clients name when they join."""

    async def host(self, port: int) -> None: ...

    async def reach(self, port: int) -> Host: ...


class Relay:
    def __init__(self) -> None:
        self._host: Host | None = None

    @property
    def is_open(self) -> bool:
        return self._host is not None

    async def reach(self, network: Rendezvous, port: int) -> None:
        self._host = self._host or await network.reach(port)

    async def answer(self, kind: str, request: bytes) -> bytes | None:
        """The host's answer, or None where the request is this process's to serve."""
        if kind in ("quit", "create_game", "start_replay"):
            await self.end()
        if self._host is None:
            return None
        try:
            answer = await self._host.ask(request)
        except RequestError:
            await self.end()
            raise
        if kind in ("join_game", "leave_game") and api.Response.FromString(answer).status in IDLE:
            await self.end()
        return answer

    async def end(self) -> None:
        host, self._host = self._host, None
        if host is not None:
            await host.close()
