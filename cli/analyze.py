"""`carl analyze`: a replay to a page."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.names import expanded
from ..gamedata.clock import clock
from .dataset import print_unknown
from .evaluate import ModelsOption
from .output import JsonOption, console, print_json
from .threads import limit_threads

if TYPE_CHECKING:
    from ..learning.analysis.review import Review


def analyze(
    replay: Annotated[Path, typer.Argument(help="A .SC2Replay of one against one.")],
    out: Annotated[Path | None, typer.Option(help="The page. Default: the replay's name, in this folder.")] = None,
    models: ModelsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Chart a replay's win probability and build orders."""
    limit_threads()
    from ..common.outputs import Output
    from ..learning.analysis.unsealed import is_unsealed_page

    output = Output(expanded(out or f"{replay.stem}.html"), "analyze", is_unsealed_page)
    output.check()
    game, contents = _analysed(expanded(replay), models)
    output.write_sealed(contents)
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


def _analysed(replay: Path, models: Path | None) -> tuple["Review", bytes]:
    from ..dataset.parse import read_replay

    summary, records = read_replay(replay)

    from ..learning.analysis.page import page
    from ..learning.analysis.review import review
    from ..learning.training.devices import threads_for

    with threads_for():
        game = review(summary, records, models)
    return game, page(game).encode()
