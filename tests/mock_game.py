"""A folder laid out as StarCraft II is. Its executable is this file, which finds maps and builds as the game does."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

needs_scripts = pytest.mark.skipif(sys.platform != "linux", reason="the mock game is a script, with Linux's paths")
MAP_BYTES = b"MPQ\x1a a map"


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def mock_game(folder, executable="SC2_x64", build=75689, maps=("Ladder/PylonAIE",)):
    """With `Maps` and no `maps`, as Blizzard's Linux package is unpacked."""
    script(folder / f"Versions/Base{build}/{executable}", f'exec "{sys.executable}" "{__file__}" "$0" "$@"')
    for file in (folder / f"Maps/{name}.SC2Map" for name in maps):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(MAP_BYTES + file.parent.name.encode())
    (folder / "Support64").mkdir()
    return folder


def launches(folder):
    """The process id, the build and the arguments of each."""
    return [json.loads(line) for line in (folder / "launches.jsonl").read_text().splitlines()]


def _answer(request, executable, folder):
    from s2clientprotocol import sc2api_pb2 as api

    kind, response = request.WhichOneof("request"), api.Response(id=request.id, status=api.launched)
    getattr(response, kind).SetInParent()
    if kind == "create_game":
        file = folder / ("Maps" if executable.suffix else "maps") / request.create_game.local_map.map_path
        if not (file.is_file() and file.read_bytes().startswith(MAP_BYTES)):
            response.create_game.error = api.ResponseCreateGame.InvalidMapPath
            response.create_game.error_details = f"map_path '{file}' file doesn't exist."
    if kind == "replay_info" and request.replay_info.download_data:
        shutil.copytree(executable.parent, folder / "Versions" / request.replay_info.replay_data.decode())
    return response


def _serve(executable, *arguments):
    from aiohttp import web
    from s2clientprotocol import sc2api_pb2 as api

    given = dict(zip(arguments[::2], arguments[1::2], strict=True))
    folder = Path(given["-dataDir"])
    with (folder / "launches.jsonl").open("a") as log:
        print(json.dumps({"pid": os.getpid(), "build": Path(executable).parent.name, **given}), file=log)

    async def serve(request):
        socket = web.WebSocketResponse(decode_text=False)  # pysc2 sends its bytes as text.
        await socket.prepare(request)
        async for message in socket:
            answer = _answer(api.Request.FromString(message.data), Path(executable), folder)
            await socket.send_bytes(answer.SerializeToString())
        return socket

    application = web.Application()
    application.router.add_get("/sc2api", serve)
    web.run_app(application, host=given["-listen"], port=int(given["-port"]), print=None)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
