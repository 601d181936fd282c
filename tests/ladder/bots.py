"""Other people's bots."""

RAW_BOT = """
import asyncio, os, sys, time
from pathlib import Path

import aiohttp
from s2clientprotocol import sc2api_pb2 as api

given = dict(zip(sys.argv[1::2], sys.argv[2::2]))
client_port = int(given["--StartPort"]) + 5

async def before_join(ask): pass
async def on_step(ask, observation): pass
def on_end(): pass

# CHANGES

async def main():
    url = f"ws://{given['--LadderServer']}:{given['--GamePort']}/sc2api"
    async with aiohttp.ClientSession() as http, http.ws_connect(url) as socket:
        async def ask(**request):
            await socket.send_bytes(api.Request(**request).SerializeToString())
            return api.Response.FromString(await socket.receive_bytes())

        await before_join(ask)
        await ask(join_game={"race": 2, "options": {"raw": True}, "client_ports": [{"base_port": client_port}]})
        while not (seen := (await ask(observation={"disable_fog": True})).observation).player_result:
            await on_step(ask, seen.observation)
            await ask(step={"count": 8})
        on_end()

asyncio.run(main())
"""
