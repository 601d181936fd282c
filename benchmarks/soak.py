"""A game of 60 minutes, and then many games in the same process: no fault, no hang and no growth in memory.

python -m benchmarks.soak MAPS --out DIR

The first 240 of those are the rows against the computer of `benchmarks.bot_wins`, which finds them in the same --out.
The rest are on the other maps, and share one case file. It exits with 1 if a check fails.
"""

import argparse
import faulthandler
import itertools
import sys
from pathlib import Path

import psutil
from sc2.data import Difficulty, Race

from benchmarks.bot_wins import GAMES, RACES, TIE_SECONDS, is_held_out, matches
from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.match.logs import quiet_python_sc2
from carl_sc2.arena.match.play import Match
from carl_sc2.arena.players import Carl, Computer
from carl_sc2.arena.series.running import play_all
from carl_sc2.arena.series.standings import JOURNAL, tally
from carl_sc2.bot.agent import Agent
from carl_sc2.layers.goals import Stance
from carl_sc2.layers.parts import Parts
from carl_sc2.layers.strategic.controller import Situation
from carl_sc2.layers.strategic.planner import Strategy
from carl_sc2.layers.view import View
from carl_sc2.learning.advice import Advisor
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

OTHER_GAMES = 60
LEVELS = (Difficulty.Easy, Difficulty.Hard, Difficulty.VeryHard, Difficulty.CheatInsane)
LONG_MINUTES = 60
HANG_SECONDS = 600
MOST_GROWTH = 1.05
"""From the first third of a run, in which caches fill and the armies reach their size, to the last."""


class NeverPress(Strategy):
    """Only defends, so that the game goes on."""

    def stance(self, view: View, situation: Situation) -> Stance:
        return Stance.GROW


def megabytes() -> float:
    """This process's. It is called after each piece of work, so it also winds up the watch for a hang."""
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
    return psutil.Process().memory_info().rss / 1e6


def is_level(sizes: list[float], unit: str) -> bool:
    third = len(sizes) // 3
    peaks = max(sizes[:third]), max(sizes[third:-third]), max(sizes[-third:])
    print(f"Most memory in each third of {len(sizes)} {unit}:", ", ".join(f"{peak:.0f} MB" for peak in peaks))
    return peaks[-1] <= MOST_GROWTH * peaks[0]


def many_games(maps: list[Path], out: Path) -> bool:
    held_out, others = [path for path in maps if is_held_out(path)], [path for path in maps if not is_held_out(path)]
    planned = [match for row in ("veryhard", "cheatinsane") for match in matches(row, GAMES, held_out, {}, TIE_SECONDS)]
    turns = map(itertools.cycle, (others, itertools.product(RACES, RACES), LEVELS))
    for seed, path, (race, enemy), level in zip(range(OTHER_GAMES), *turns, strict=False):
        choice = choose_engine("sim", str(path), seed)
        planned.append(Match(choice, Carl(race), Computer(enemy, level), seed, out / "cases.db", TIE_SECONDS))
    megabytes()
    rows, sizes = zip(*((row, megabytes()) for row in play_all(planned, out / JOURNAL, 1, None)), strict=True)
    counted, matchups = tally(rows), {(row["race"], row["opponent_race"]) for row in rows}
    print(f"{len(rows)} games on {len({row['map'] for row in rows})} maps, in {len(matchups)} matchups:", end=" ")
    print("{failures} with a fault, {ties} ties at the time limit".format(**counted))
    return is_level(list(sizes), "games") and not counted["failures"]


def long_game() -> bool:
    agent = Agent(Parts(strategy=NeverPress), advisor=Advisor.load())
    opponent = Computer(Race.Zerg, Difficulty.Medium)
    game, sizes = LocalGame(DEFAULT_MAP, AgentPlayer(Race.Terran, agent), opponent, 1, 60 * LONG_MINUTES + 1), []
    while game.play(until=lambda game: game.seconds >= 60 * (len(sizes) + 1)) is None:
        sizes.append(megabytes())
    assert agent.view is not None
    print(f"One game: {agent.report.errors} faults, and units worth {agent.view.memory.killed_value:,.0f} destroyed")
    return is_level(sizes, "minutes") and len(sizes) == LONG_MINUTES and not agent.report.errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", type=Path, help="a folder of captured maps")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for the games")
    given = parser.parse_args()
    maps = sorted(given.maps.glob("*.xz"))
    if len({is_held_out(path) for path in maps}) < 2:
        parser.error(f"{given.maps} needs captured maps whose names start with A to K, and with L to Z")
    if (given.out / JOURNAL).exists():
        parser.error(f"{given.out} holds games already, which would not be played again; name a new folder")
    quiet_python_sc2()
    sys.exit(not all([long_game(), many_games(maps, given.out)]))


if __name__ == "__main__":
    main()
