"""A series' results, added up and written down."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from ...common.outputs import Output
from ...common.spreadsheet import IF_OPEN, csv_bytes, csv_output, has_keys
from ..match.statistics import GameStatistics

Row = dict[str, Any]
"""One game: who played where, and the keys of `carl play --json`."""

SIDES = ("bot", "race", "opponent", "opponent_race")
FIRST_COLUMNS: tuple[str, ...] = SIDES
FIRST_COLUMNS += ("map", "seed", "engine", "result", "game_loops", "errors", "crash", "opponent_crash")
FIRST_COLUMNS += ("recording", "replay")
"""Those of release 0.1.0, whose tables have no receipt and are known by them."""
STATISTICS = tuple(field.name for field in fields(GameStatistics))
COLUMNS = FIRST_COLUMNS + STATISTICS + ("scenario", "score", "freeze", "opponent_freeze", "log", "opponent_log")
COLUMNS += ("patch",)
FIRST_KEYS = {"engine", "games", "wins", "losses", "ties", "crashes", "failures"}
FIRST_KEYS |= {"win_rate", "win_rate_interval", "pairings"}
JOURNAL = "games.jsonl"
Z_95 = 1.959963984540054


def standings(rows: Sequence[Row]) -> dict[str, Any]:
    """The whole series, and under `pairings` the same for each bot and opponent."""
    pairings: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        pairings.setdefault(tuple(row[key] for key in SIDES), []).append(row)
    return {
        "engine": next((row["engine"] for row in rows if row["result"]), None),
        "patch": patch_of(rows),
        **tally(rows),
        "pairings": [dict(zip(SIDES, sides, strict=True)) | tally(games) for sides, games in pairings.items()],
    }


def patch_of(rows: Sequence[Row]) -> str | None:
    """Saved positions may be of several."""
    return ", ".join(sorted({row["patch"] for row in rows if row.get("patch")})) or None


def is_plain_win(row: Row) -> bool:
    """A victory in which neither side froze."""
    return row["result"] == "victory" and not row.get("frozen") and not row.get("opponent_frozen")


def tally(rows: Sequence[Row]) -> dict[str, Any]:
    """The win rate is over the games that have a result, with Wilson's 95% interval.

    `failures` are games that have none, or in which the first player crashed or survived an exception, or a file
    could not be written.
    `crashes` are those and the games in which the opponent crashed.
    `frozen_wins` are victories in which a side froze. They are neither among the wins nor in the win rate.
    The statistics, such as `value_killed`, are means over the games that have a result.
    """
    results = Counter(row["result"] for row in rows)
    failed = [bool(not row["result"] or row["crash"] or row["errors"] or row.get("unsaved")) for row in rows]
    scores = [row["score"] for row in rows if row.get("score") is not None]
    wins = sum(map(is_plain_win, rows))
    played = wins + results["defeat"] + results["tie"]
    return {
        "games": len(rows),
        "wins": wins,
        "losses": results["defeat"],
        "ties": results["tie"],
        "unplayed": results[None],
        "frozen_wins": results["victory"] - wins,
        **{key: sum(row.get(key, False) for row in rows) for key in ("frozen", "opponent_frozen")},
        "refused_commands": {side: _refused_commands(rows, side) for side in ("bot", "opponent")},
        "crashes": sum(fault or row["opponent_crashed"] for fault, row in zip(failed, rows, strict=True)),
        "failures": sum(failed),
        "win_rate": wins / played if played else None,
        "win_rate_interval": _wilson_interval(wins, played) if played else [0.0, 1.0],
        **{name: _mean([row[name] for row in rows if name in row]) for name in STATISTICS},
        "scenario": next((row["scenario"] for row in rows if row.get("scenario")), None),
        "score": sum(scores) / len(scores) if scores else None,
    }


def results_files(folder: Path) -> tuple[Output, Output]:
    is_summary = has_keys(*FIRST_KEYS, optional=standings([]).keys() - FIRST_KEYS)
    shapes = [csv_output(folder / "games.csv", "arena", columns, JOURNAL) for columns in (FIRST_COLUMNS, COLUMNS)]
    table = replace(shapes[0], recognises=lambda file: any(shape.recognises(file) for shape in shapes))
    return table, Output(folder / "summary.json", "arena", is_summary)


def write_results(rows: Sequence[Row], folder: Path) -> None:
    games, summary = results_files(folder)
    games.write(csv_bytes(COLUMNS, (map(row.get, COLUMNS) for row in rows)), IF_OPEN)
    summary.write(json.dumps(standings(rows), indent=2).encode())


def _refused_commands(rows: Sequence[Row], side: str) -> dict[str, int]:
    causes: Counter[str] = Counter()
    for row in rows:
        causes.update(row.get("refused_commands", {}).get(side, {}))
    return dict(causes.most_common())


def _mean(figures: Sequence[float]) -> float | None:
    return round(sum(figures) / len(figures), 1) if figures else None


def _wilson_interval(wins: int, games: int) -> list[float]:
    """SciPy has it, in a module that takes longer to load than a short game to play."""
    centre, reach = wins + Z_95**2 / 2, Z_95 * math.sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    low, high = ((centre + sign * reach) / (games + Z_95**2) for sign in (-1, 1))
    return [low if wins else 0.0, high if wins < games else 1.0]
