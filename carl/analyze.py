"""`carl analyze`: a replay to a page."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from carl.dataset import print_unknown
from carl.evaluate import ModelsOption
from carl.output import JsonOption, console, print_json
from carl.threads import limit_threads
from gamedata.clock import clock
from gamedata.names import expanded


def analyze(
    replay: Annotated[Path, typer.Argument(help="A .SC2Replay of one against one.")],
    out: Annotated[Path | None, typer.Option(help="The page. Default: the replay's name, in this folder.")] = None,
    models: ModelsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Chart a replay's win probability and build orders."""
    limit_threads()
    from dataset.parse import read_replay
    from gamedata.outputs import Output

    output = Output(expanded(out or f"{replay.stem}.html"), "analyze")
    output.check()
    summary, records = read_replay(expanded(replay))

    from learning.analysis.page import page
    from learning.analysis.review import review
    from learning.training.devices import threads_for

    with threads_for():
        game = review(summary, records, models)
    output.write_sealed(page(game).encode())
    names = [side.player.name for side in game.sides]
    if as_json:
        curve = list(zip(game.loops.tolist(), game.chances.tolist(), strict=True))
        points = [asdict(point) for point in game.turning_points]
        found = {"win_probability": curve, "turning_points": points, "unknown_names": game.unknown}
        print_json({"out": str(output.path), "players": names, **found})
        return
    for point in game.turning_points:
        change = f"{point.before:.0%} to {point.after:.0%}"
        console().print(f"{clock(point.start_loop)} to {clock(point.end_loop)}: {names[0]} from {change}")
    if game.unknown:
        print_unknown(game.unknown)
    console().print(f"Wrote {output.path}", soft_wrap=True)
