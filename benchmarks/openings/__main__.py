"""Replays real openings in the simulator: `python -m benchmarks.openings FOLDER`.

The folder holds `replays/index.tsv`, the replays that it lists, and `maps/*.xz`. Games whose file name begins with
0 to 3 are for work on the simulator and the replayer (`--tuning`). The reported figures come from the others.
"""

import argparse
import csv
import functools
import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.openings.opening import Opening, UnsuitableError, read_opening
from benchmarks.openings.replayer import Outcome, replay
from carl_sc2.common.names import fold
from carl_sc2.dataset.replay.archive import Archive
from carl_sc2.dataset.replay.tracker import read_tracker
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from carl_sc2.gamedata.production import Method
from carl_sc2.gamedata.units import Race
from carl_sc2.simulator.maps.catalog import load_map
from carl_sc2.simulator.maps.gamemap import GameMap

FIRST_BUILD = 72282
"""Of 2019. Older patches differ from today's in more than two prices."""
TUNING_DIGITS = "0123"
TRIALS: dict[str, dict[str, Any]] = {
    "as played": {},
    "control: income 10% lower": {"income_factor": 0.9},
    "control: income 10% higher": {"income_factor": 1.1},
    "items allowed 10 s early": {"early_loops": 224},
}
COLUMNS = (
    *("Trial", "Race", "Openings", "Mined, error", "Mined, bias", "Minerals, error"),
    *("Starts, error", "Starts, bias", "Structures, error", "Starts within 3 s", "Starts, 90th percentile"),
)


def openings(folder: Path, race: Race, tuning: bool, left_out: Counter[str]) -> Iterator[tuple[Opening, GameMap]]:
    captures = {fold(path.stem): path for path in (folder / "maps").glob("*.xz")}
    with (folder / "replays" / "index.tsv").open(encoding="utf-8") as file:
        games = sorted(csv.DictReader(file, delimiter="\t"), key=lambda game: game["file"])
    for game in games:
        path, capture = folder / "replays" / game["file"], captures.get(fold(game["map"]))
        if path.parent.name != "corpus" or (path.name[0] in TUNING_DIGITS) != tuning:
            continue
        if capture and int(game["base_build"]) >= FIRST_BUILD and race.name[0] in (races := game["races"].split(",")):
            try:
                opening = read_opening(read_tracker(Archive(path.read_bytes())), races.index(race.name[0]) + 1)
                if opening.race is not race or opening.start not in _map(capture).starts:
                    raise UnsuitableError("the capture is of another version of the map")
                yield opening, _map(capture)
            except UnsuitableError as reason:
                left_out[str(reason)] += 1


_map = functools.cache(load_map)


def figures(runs: list[tuple[Opening, Outcome]]) -> list[str]:
    """Errors are medians of absolute values, and biases medians of signed ones. Plus is richer, or later."""
    real = np.array([(opening.mined("minerals"), opening.mined("vespene")) for opening, _ in runs])
    ours = np.array([(outcome.minerals, outcome.vespene) for _, outcome in runs])
    total, minerals = ours.sum(axis=1) / real.sum(axis=1) - 1, ours[:, 0] / real[:, 0] - 1
    starts = [pair for _, outcome in runs for pair in outcome.starts]
    late = np.array([loop - item.start for item, loop in starts]) / LOOPS_PER_SECOND
    built = np.array([item.method is Method.BUILD for item, _ in starts])
    return [
        str(len(runs)),
        *(f"{np.median(abs(total)):.1%}", f"{np.median(total):+.1%}", f"{np.median(abs(minerals)):.1%}"),
        *(f"{np.median(abs(late)):.1f} s", f"{np.median(late):+.1f} s", f"{np.median(abs(late[built])):.1f} s"),
        *(f"{np.mean(abs(late) <= 3):.0%} of {len(late)}", f"{np.percentile(abs(late), 90):.1f} s"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--openings", type=int, default=40, help="for each race")
    parser.add_argument("--tuning", action="store_true", help="use the games that are set aside for tuning")
    parser.add_argument("--controls", action="store_true", help="also run the trials that show the test's sensitivity")
    options = parser.parse_args()
    if not (options.folder / "replays" / "index.tsv").is_file():
        parser.error(f"{options.folder} holds no replays/index.tsv; see docs/benchmarks.md#real-data")
    left_out: Counter[str] = Counter()
    races = Race.TERRAN, Race.PROTOSS, Race.ZERG
    chosen = {
        race: list(itertools.islice(openings(options.folder, race, options.tuning, left_out), options.openings))
        for race in races
    }
    for cells in (COLUMNS, ["---"] * len(COLUMNS)):
        print("|", " | ".join(cells), "|")
    for trial, settings in list(TRIALS.items())[: None if options.controls else 1]:
        for race, games in chosen.items():
            runs = [(opening, replay(opening, game_map, **settings)) for opening, game_map in games]
            print("|", " | ".join([trial, race.name.title(), *figures(runs)]), "|", flush=True)
    print("\nLeft out:", "; ".join(f"{count} where {reason}" for reason, count in left_out.most_common()))


if __name__ == "__main__":
    main()
