"""`carl watch`: a recording or a simulator replay to a page that plays it back."""

from pathlib import Path
from typing import Annotated

import typer

from ..common.names import expanded
from ..gamedata.clock import clock
from .output import JsonOption, console, print_json


def watch(
    recording: Annotated[Path, typer.Argument(help="A file from --record, or a simulator replay from --save-replay.")],
    out: Annotated[Path | None, typer.Option(help="The page. Default: the recording's name, in this folder.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Write a page that plays a game back, with each decision."""
    from ..arena.watch.game import read_game
    from ..arena.watch.page import is_unsealed_page, page
    from ..common.outputs import Output

    recording = expanded(recording)
    out = expanded(out or f"{recording.stem}.html")
    output = Output(out, "watch", is_unsealed_page)
    output.check()
    game = read_game(recording)
    output.write_sealed(page(game.page_data))
    size = out.stat().st_size
    if as_json:
        facts = {"game_loops": game.loops, "result": game.result, "sides": game.sides, "decisions": game.decisions}
        print_json({"out": str(out), "bytes": size, **facts})
        return
    sight = "both sides' sight" if game.sides > 1 else "only the bot's sight"
    end = f"{game.result or 'cut off'} at {clock(game.loops)}"
    facts_text = f"{end}, {game.decisions} decisions, {sight}"
    console().print(f"Wrote {out} ({size / 1e6:.1f} MB): {facts_text}. Open it in a browser.", soft_wrap=True)
