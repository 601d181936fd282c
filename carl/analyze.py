"""`carl analyze`: a replay to a page."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from carl.evaluate import ModelsOption
from carl.output import JsonOption, console, page_path, print_json
from gamedata.clock import clock
from gamedata.names import expanded


def analyze(
    replay: Annotated[Path, typer.Argument(help="A .SC2Replay of one against one.")],
    out: Annotated[Path | None, typer.Option(help="The page. Default: the replay's name, in this folder.")] = None,
    models: ModelsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Chart a replay's win probability and build orders."""
    from dataset.parse import read_replay
    from gamedata.files import whole_file

    summary, records = read_replay(expanded(replay))
    out = page_path(out, expanded(replay))

    from learning.analysis.page import page
    from learning.analysis.review import review

    game = review(summary, records, models)
    with whole_file(out) as file:
        file.write(page(game).encode())
    names = [side.player.name for side in game.sides]
    if as_json:
        curve = list(zip(game.loops.tolist(), game.chances.tolist(), strict=True))
        points = [asdict(point) for point in game.turning_points]
        print_json({"out": str(out), "players": names, "win_probability": curve, "turning_points": points})
        return
    for point in game.turning_points:
        change = f"{point.before:.0%} to {point.after:.0%}"
        console().print(f"{clock(point.start_loop)} to {clock(point.end_loop)}: {names[0]} from {change}")
    console().print(f"Wrote {out}", soft_wrap=True)
