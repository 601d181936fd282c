import asyncio
from types import SimpleNamespace

from carl_sc2.arena.match import timing


def test_a_query_inside_a_step_is_charged_to_the_engine(monkeypatch):
    now = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(timing, "perf_counter", lambda: now.seconds)

    class Engine:
        async def send_bytes(self, data):
            pass

        async def receive_bytes(self):
            now.seconds += 0.001
            return b""

    async def request():
        await socket.send_bytes(b"")
        await socket.receive_bytes()

    async def on_step(iteration):
        now.seconds += 0.010
        await request()

    async def two_steps():
        await request()  # Joining is no part of a step.
        await ai.on_step(0)
        await request()
        now.seconds += 0.100
        await ai.on_step(1)

    ai = SimpleNamespace(on_step=on_step)
    socket = timing.TimedSocket(Engine(), ai)
    asyncio.run(two_steps())
    assert {part: round(ms, 6) for part, ms in socket.step_ms.items()} == {"bot": 10, "python_sc2": 50, "engine": 1.5}
