"""The bot against `veryhard` on another patch: its wins, and how long it is supply-blocked in the first eight minutes.

python -m benchmarks.patch_games MAPS --out DIR [--patch 5.0.16]

It plays on the real maps that it was not tuned on (names from L to Z). Run it again with the same --out to resume.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

from benchmarks.bot_wins import GAMES, RACES, TIE_SECONDS, is_held_out, matches, score
from carl_sc2.arena.series.running import Row, play_all
from carl_sc2.arena.series.standings import JOURNAL, tally
from carl_sc2.common.errors import InputError
from carl_sc2.gamedata.patch_files import find_patch

MOST_BLOCKED_SECONDS = 30


def report(name: str, rows: Sequence[Row]) -> None:
    blocked = [row["early_supply_blocked_seconds"] for row in rows if row["result"]] or [float("nan")]
    over = sum(seconds >= MOST_BLOCKED_SECONDS for seconds in blocked)
    refused = sum(sum(row["refused_commands"]["bot"].values()) for row in rows if row["result"])
    figures = f"{mean(blocked):.1f}", f"{max(blocked):.1f}", over, refused, tally(rows)["failures"]
    print("", name, score(rows), *figures, "", sep=" | ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", type=Path, help="a folder of captured maps")
    parser.add_argument("--out", type=Path, required=True, help="keeps the games, to resume from")
    parser.add_argument("--patch", default="5.0.16", help="a shipped patch or a patch file; default 5.0.16")
    parser.add_argument("--games", type=int, default=GAMES, help=f"for each race; default {GAMES}")
    parser.add_argument("--tuning-maps", action="store_true", help="play on the maps before L instead")
    parser.add_argument("--time-limit", type=int, default=TIE_SECONDS, help="game seconds; a tie is not a win")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    maps = sorted(path for path in given.maps.glob("*.xz") if is_held_out(path) != given.tuning_maps)
    if not maps:
        parser.error(f"{given.maps} has no captured map with such a name")
    if given.games < 1:
        parser.error("--games must be 1 or more")

    patch = find_patch(given.patch)
    usual = matches("veryhard", given.games, maps, {}, given.time_limit)
    planned = [replace(match, engine_choice=replace(match.engine_choice, patch=patch)) for match in usual]
    rows = list(play_all(planned, given.out / JOURNAL, given.workers, None))
    blocked = f"Mean blocked, s | Longest | Games with {MOST_BLOCKED_SECONDS} s or more"
    print(f" | {patch.name} | Won (95%) | {blocked} | Refused commands | Our faults | ")
    print(" |" + "---|" * 7)
    for race in RACES:
        report(race.name, [row for row in rows if row["race"] == race.name])
    report("All", rows)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
