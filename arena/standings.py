"""A series' results, added up and written down."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.spreadsheet import write_csv
from gamedata.files import whole_file

Row = dict[str, Any]
"""One game: who played where, and the keys of `carl play --json`."""

SIDES = ("bot", "race", "opponent", "opponent_race")
COLUMNS = (*SIDES, "map", "seed", "engine", "result", "game_loops", "errors", "crash", "opponent_crash")
COLUMNS_OF_FILES = ("recording", "replay")
Z_95 = 1.959963984540054


def standings(rows: Sequence[Row]) -> dict[str, Any]:
    """The whole series, and under `pairings` the same for each bot and opponent."""
    pairings: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        pairings.setdefault(tuple(row[key] for key in SIDES), []).append(row)
    return {
        "engine": next((row["engine"] for row in rows if row["result"]), None),
        **tally(rows),
        "pairings": [dict(zip(SIDES, sides, strict=True)) | tally(games) for sides, games in pairings.items()],
    }


def tally(rows: Sequence[Row]) -> dict[str, Any]:
    """The win rate is over all games, with Wilson's 95% interval.

    `failures` are games in which the engine or the first player crashed, that player survived an exception, or a file
    could not be written.
    `crashes` are those and the games in which the opponent crashed.
    """
    results = Counter(row["result"] for row in rows)
    failed = [bool(row["crash"] or row["errors"] or row.get("unsaved")) for row in rows]
    return {
        "games": len(rows),
        "wins": results["victory"],
        "losses": results["defeat"],
        "ties": results["tie"],
        "crashes": sum(fault or row["opponent_crashed"] for fault, row in zip(failed, rows, strict=True)),
        "failures": sum(failed),
        "win_rate": results["victory"] / len(rows),
        "win_rate_interval": _wilson_interval(results["victory"], len(rows)),
    }


def write_results(rows: Sequence[Row], folder: Path) -> None:
    columns = (*COLUMNS, *COLUMNS_OF_FILES)
    write_csv(folder / "games.csv", columns, (map(row.get, columns) for row in rows))
    with whole_file(folder / "summary.json") as file:
        file.write(json.dumps(standings(rows), indent=2).encode())


def _wilson_interval(wins: int, games: int) -> list[float]:
    """SciPy has it, in a module that takes longer to load than a short game to play."""
    centre, reach = wins + Z_95**2 / 2, Z_95 * math.sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    low, high = ((centre + sign * reach) / (games + Z_95**2) for sign in (-1, 1))
    return [low if wins else 0.0, high if wins < games else 1.0]
