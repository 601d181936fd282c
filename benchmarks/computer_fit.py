"""Sets the computer's workers and army value beside those of the real AI.

    python -m benchmarks.computer_fit ../shared/replays/bots ../shared/maps/KairosJunctionLE.xz

The real games are the files `computer-LEVEL-*.SC2Replay`. The computer plays each race in turn, with a random build.
Its opponent gives no orders and cannot be harmed, or with --contested is a Terran computer of the same level.
"""

import argparse
from pathlib import Path

import numpy as np

from carl_sc2.dataset.replay.archive import Archive
from carl_sc2.dataset.replay.tracker import STAT_NAMES, read_tracker
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from carl_sc2.gamedata.units import Race
from carl_sc2.simulator.computer import ComputerPlayer, run_until
from carl_sc2.simulator.computer.levels import LEVELS, Level
from carl_sc2.simulator.engine.game import Game
from carl_sc2.simulator.maps.catalog import find_map
from carl_sc2.simulator.maps.gamemap import GameMap
from carl_sc2.simulator.state.codes import Category

RACES = (Race.TERRAN, Race.PROTOSS, Race.ZERG)
MINUTES = (4, 6, 8, 10)
LAST_FITTED_MINUTE = 6
"""After it the real AI was being beaten, so its median is only a floor."""
LOOPS = [round(60 * minute * LOOPS_PER_SECOND) for minute in MINUTES]
COMPUTER = 2
"""The type of player in a replay's setup events."""


def real_figures(path: Path) -> list[tuple[float, float]]:
    """Workers and army value at each of the minutes, or NaN once the game has ended."""
    tracker = read_tracker(Archive(path.read_bytes()))
    setup, events = tracker.events["setup"], tracker.events["stats"]
    own = events["player"] == setup["player"][setup["type"] == COMPUTER][0]
    loops, stats = events["loop"][own], dict(zip(STAT_NAMES, tracker.stats[own].T, strict=True))
    army = stats["minerals_current_army"] + stats["vespene_current_army"]
    rows = np.searchsorted(loops, LOOPS, "right") - 1
    return [
        (stats["workers"][row], army[row]) if loop <= loops[-1] else (np.nan, np.nan)
        for row, loop in zip(rows, LOOPS, strict=True)
    ]


def simulated_figures(
    game_map: GameMap, level: Level, race: Race, seed: int, contested: bool
) -> list[tuple[float, float]]:
    game = Game(game_map, [race, Race.TERRAN], seed)
    computers = [ComputerPlayer(game, player, level.id, seed=seed) for player in ((1, 2) if contested else (1,))]
    game.players[2].account.god = not contested
    figures = []
    for loop in LOOPS:
        run_until(game, computers, loop)
        units = [unit for unit in game.players[1].units.values() if unit.is_ready]
        workers = sum(unit.type.is_worker for unit in units)
        army = sum(unit.stats.minerals + unit.stats.vespene for unit in units if unit.stats.category == Category.ARMY)
        figures.append((np.nan, np.nan) if game.results else (workers, army))
    return figures


def cell(minute: int, ours: float, quartiles: np.ndarray) -> str:
    low, median, high = quartiles
    if minute <= LAST_FITTED_MINUTE:
        return f"{ours:.0f} ({low:.0f}-{high:.0f}){'' if low <= ours <= high else ' MISS'}"
    return f"{ours:.0f} ({median:.0f}){'' if ours >= median else ' MISS'}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("replays", type=Path)
    parser.add_argument("map")
    parser.add_argument("--games", type=int, default=30, help="for each level")
    parser.add_argument("--seed", type=int, default=1000, help="of the first game; the fit used seeds under 1000")
    parser.add_argument("--contested", action="store_true")
    options = parser.parse_args()
    if not any(options.replays.glob("computer-*.SC2Replay")):
        parser.error(f"{options.replays} holds no games of the real AI; see docs/benchmarks.md#real-data")
    game_map = find_map(options.map)
    print("| Level | Figure | " + " | ".join(f"{minute} min" for minute in MINUTES) + " |")
    print("|---|---|" + "---|" * len(MINUTES))
    for level in LEVELS.values():
        paths = sorted(options.replays.glob(f"computer-{level.name.lower()}-*.SC2Replay"))
        if not paths:
            continue
        real = np.nanpercentile([real_figures(path) for path in paths], (25, 50, 75), axis=0)
        seeds = range(options.seed, options.seed + options.games)
        ours = np.nanmedian(
            [simulated_figures(game_map, level, RACES[seed % 3], seed, options.contested) for seed in seeds], axis=0
        )
        for column, figure in enumerate(("workers", "army value")):
            cells = (cell(minute, ours[row, column], real[:, row, column]) for row, minute in enumerate(MINUTES))
            print(f"| {level.name} | {figure} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
