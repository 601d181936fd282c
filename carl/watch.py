"""`carl watch`: a recording to a page that plays it back."""

from pathlib import Path
from typing import Annotated

import typer

from carl.output import JsonOption, console, page_path, print_json
from gamedata.clock import clock
from gamedata.names import expanded


def watch(
    recording: Annotated[Path, typer.Argument(help="A file from carl play --record or carl arena.")],
    out: Annotated[Path | None, typer.Option(help="The page. Default: the recording's name, in this folder.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Write a page that plays a game back, with each decision."""
    from arena.watch.game import read_game
    from arena.watch.page import page
    from gamedata.files import whole_file

    recording = expanded(recording)
    out = page_path(out, recording)
    game = read_game(recording)
    contents = page(game.told)
    with whole_file(out) as file:
        file.write(contents)
    if as_json:
        facts = {"game_loops": game.loops, "result": game.result, "sides": game.sides, "decisions": game.decisions}
        print_json({"out": str(out), "bytes": len(contents), **facts})
        return
    sight = "both sides' sight" if game.sides > 1 else "only the bot's sight"
    end = f"{game.result or 'cut off'} at {clock(game.loops)}"
    facts_text = f"{end}, {game.decisions} decisions, {sight}"
    console().print(f"Wrote {out} ({len(contents) / 1e6:.1f} MB): {facts_text}. Open it in a browser.", soft_wrap=True)
