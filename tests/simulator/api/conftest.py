import asyncio

import pytest

from tests.simulator.api.client import Client, Pair


@pytest.fixture
def runner():
    with asyncio.Runner() as runner:
        yield runner


@pytest.fixture
def client(runner):
    return Client(runner)


@pytest.fixture
def pair(runner, client):
    return Pair(client, Client(runner, client.socket.server))
