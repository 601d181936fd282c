"""`carl sim`: the simulator as a server of the StarCraft II API."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..common.engines import SIMULATOR
from ..common.errors import InputError
from ..common.names import expanded
from .game_options import PatchOption
from .output import JsonOption, print_json
from .sim_check import check

app = typer.Typer(
    no_args_is_help=True, help="Serve the StarCraft II API from the simulator, and check it against the game."
)
app.command()(check)

MAP_HELP = "A capture, an imported map or a map's name; NAME=MAP installs it under another name. Repeatable."


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. Whoever reaches it can play.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free port.")] = 5000,
    game_map: Annotated[
        str | None, typer.Option("--map", help="Keep a game open on this map, for ladder bots, which only join.")
    ] = None,
    opponent: Annotated[
        str | None, typer.Option(help="With --map: the computer's race, or `bot`. [default: random]")
    ] = None,
    difficulty: Annotated[str | None, typer.Option(help="With --map: the computer's level. [default: easy]")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=2**32 - 1, help="With --map: the game's seed.")] = None,
    patch: PatchOption = None,
    as_json: JsonOption = False,
) -> None:
    """Listen for clients until Ctrl-C."""
    import asyncio
    import contextlib

    from ..common.home import maps_folder
    from ..simulator.api.server import Server
    from ..simulator.api.setup import typed_game
    from ..simulator.api.websocket import listening

    server = Server(maps_folder(), patch=patch)
    if game_map is not None:
        server.maps.keep(game_map, b"")
        server.open_game = typed_game(game_map, opponent or "random", difficulty or "easy", seed)
    elif (opponent, difficulty, seed) != (None, None, None):
        raise InputError("--opponent, --difficulty and --seed describe the game that --map opens; add --map")

    async def run() -> None:
        async with listening(server, host, port) as listener:
            if as_json:
                print_json(
                    {
                        "engine": SIMULATOR,
                        "patch": server.patch.name,
                        "url": listener.url,
                        "host": host,
                        "port": listener.port,
                    }
                )
            else:
                print(f"The simulator is listening at {listener.url}. Ctrl-C stops it.")
            sys.stdout.flush()
            await asyncio.Event().wait()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(run())


@app.command()
def install(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder, or one made by this command.")],
    maps: Annotated[list[str] | None, typer.Option("--map", metavar="MAP", help=MAP_HELP)] = None,
    patch: PatchOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a folder that works as SC2PATH, so that any bot starts the simulator in place of the game."""
    from ..common.home import maps_folder
    from ..gamedata.patch_files import find_patch
    from ..simulator.api.install import gather_maps, install, settings_for_bots

    folder = expanded(folder).absolute()
    chosen = gather_maps(maps or (), maps_folder())
    executable = install(folder, chosen, played := find_patch(patch))

    # Compiled now, so that no client's time-out runs meanwhile.
    from ..simulator.api.warmup import warm_up

    warm_up()
    settings = settings_for_bots()
    if as_json:
        made = {"sc2path": str(folder), "executable": str(executable), "patch": played.name, "maps": sorted(chosen)}
        print_json(made | {"environment": {"SC2PATH": str(folder)} | settings})
    else:
        print(f"Installed the simulator of patch {played.name} with the maps {', '.join(sorted(chosen))}.")
        print(f"To play on it, set the environment variable SC2PATH to {folder}")
        if settings:
            listed = " and ".join(f"{name} to {value}" for name, value in settings.items())
            print(f"For a bot that python-sc2 starts under WSL, also set {listed}")
