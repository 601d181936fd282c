"""The simulator inside the client's own process."""

from collections import deque

from .server import Server
from .session import Session


class LocalConnection:
    """Stands in for the websocket that python-sc2's `Client`, `Controller` and `play_from_websocket` take.

    Two connections to one `Server` play against each other, as tasks of one event loop.
    """

    def __init__(self, server: Server | None = None) -> None:
        self.server = server or Server()
        self.closed = False
        self._session = Session(self.server)
        self._requests: deque[bytes] = deque()

    async def send_bytes(self, data: bytes) -> None:
        if self.closed:
            raise ConnectionResetError("The connection to the simulator is closed")
        self._requests.append(data)

    async def receive_bytes(self) -> bytes:
        if not self._requests:
            # python-sc2 asks again for the answer to a request that was cancelled.
            return self._session.error("No request is waiting for an answer")
        return await self._session.handle(self._requests.popleft())

    async def close(self) -> None:
        self.closed = True
        await self._session.close()
