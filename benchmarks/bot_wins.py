"""The bot's wins against each kind of opponent, on the real maps that it was not tuned on (names from L to Z).

python -m benchmarks.bot_wins MAPS --out DIR [--examples python-sc2/examples] [--sc2-bots sc2_bots]

Every game starts from the shipped cases. Run it again with the same --out to resume, or with more --games to go on.
"""

import argparse
import itertools
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from sc2.data import Difficulty, Race

from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.arena.match.play import Match
from carl_sc2.arena.players import NO_MODELS, Carl, Computer, ExternalBot, Player, read_bot
from carl_sc2.arena.series.running import Row, play_all
from carl_sc2.arena.series.standings import JOURNAL, tally
from carl_sc2.common.errors import InputError

RACES = (Race.Terran, Race.Protoss, Race.Zerg)
FIRST_HELD_OUT = "L"
TIE_SECONDS = 1800
ABLATIONS = Path(__file__).with_name("bot_ablations.py")
EXAMPLES = (
    "worker_rush.py:WorkerRushBot:zerg",
    "protoss/cannon_rush.py:CannonRushBot:protoss",
    "terran/proxy_rax.py:ProxyRaxBot:terran",
    "zerg/zerg_rush.py:ZergRushBot:zerg",
    "protoss/threebase_voidray.py:ThreebaseVoidrayBot:protoss",
    "terran/onebase_battlecruiser.py:BCRushBot:terran",
    "zerg/hydralisk_push.py:Hydralisk:zerg",
    "protoss/warpgate_push.py:WarpGateBot:protoss",
    "terran/mass_reaper.py:MassReaperBot:terran",
    "zerg/onebase_broodlord.py:BroodlordBot:zerg",
    "terran/cyclone_push.py:CyclonePush:terran",
)
SC2_BOTS = (
    "han/han.py:HanBot:terran",
    "sparring/four_gate_zealot_bot.py:FourGateZealotBot:protoss",
    "sparring/twelve_pool_bot.py:TwelvePoolBot:zerg",
    "sparring/macro_terran_bot.py:MacroTerranBot:terran",
    "sparring/one_base_stalker_bot.py:OneBaseStalkerBot:protoss",
    "sparring/macro_roach_bot.py:MacroRoachBot:zerg",
    "sparring/void_ray_bot.py:VoidRayBot:protoss",
    "sparring/mass_ling_bot.py:MassLingBot:zerg",
    "sparring/macro_protoss_bot.py:MacroProtossBot:protoss",
    "sparring/archetype_bot.py:FourGate2:protoss",
    "sparring/archetype_bot.py:TwelvePool2:zerg",
    "sparring/archetype_bot.py:MassLing2:zerg",
    "sparring/archetype_bot.py:OneBaseStalker2:protoss",
    "sparring/archetype_bot.py:GreedyTerran2:terran",
    "sparring/archetype_bot.py:GreedyProtoss2:protoss",
    "sparring/archetype_bot.py:GreedyZerg2:zerg",
)
TARGETS = {"veryhard": 0.95, "cheatinsane": 0.7, "examples": 0.95, "sc2-bots": 0.8}
TARGETS |= {"models-off": 0.6, "random-tactics": 0.75}
MIRRORS = ("models-off", "random-tactics")
GAMES, MIRROR_GAMES = 40, 67
"""For each race, so that a row against itself has 200 in all."""


def is_held_out(game_map: Path) -> bool:
    return game_map.name[0].upper() >= FIRST_HELD_OUT


def opponents(row: str, race: Race, folders: dict[str, Path]) -> Sequence[Player]:
    if row == "models-off":
        return [Carl(race, NO_MODELS)]
    if row == "random-tactics":
        return [ExternalBot(race, ABLATIONS.resolve(), "RandomTactics")]
    if row in folders:
        return [read_bot(f"{folders[row]}{os.sep}{bot}") for bot in (EXAMPLES if row == "examples" else SC2_BOTS)]
    return [Computer(enemy, Difficulty.VeryHard if row == "veryhard" else Difficulty.CheatInsane) for enemy in RACES]


def matches(row: str, games: int, maps: list[Path], folders: dict[str, Path], seconds: int) -> list[Match]:
    """A short run is the beginning of a long one, and is spread over the maps and the opponents."""
    planned = []
    for game, (index, race) in itertools.product(range(games), enumerate(RACES)):
        seed, rivals = 1000 * list(TARGETS).index(row) + len(RACES) * game + index, opponents(row, race, folders)
        rival = rivals[(game + index * len(rivals) // len(RACES)) % len(rivals)]
        choice = choose_engine("sim", str(maps[seed % len(maps)]), seed)
        planned.append(Match(choice, Carl(race), rival, seed, time_limit_seconds=seconds))
    return planned


def score(rows: Sequence[Row]) -> str:
    counted = tally(rows)
    return "{wins} of {games} ({0:.0%}-{1:.0%})".format(*counted["win_rate_interval"], **counted)


def report(row: str, rows: list[Row]) -> None:
    by_race = [score([game for game in rows if game["race"] == race.name]) for race in RACES]
    counted = tally(rows)
    faults = counted["ties"], counted["failures"], counted["crashes"] - counted["failures"]
    print("", row, f"{TARGETS[row]:.0%}", score(rows), *by_race, *faults, "", sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", type=Path, help="a folder of captured maps")
    parser.add_argument("--out", type=Path, required=True, help="keeps the games, to resume from")
    parser.add_argument("--examples", type=Path, help="the examples folder of BurnySc2/python-sc2")
    parser.add_argument("--sc2-bots", type=Path, help="a copy of ferryzhou/sc2_bots")
    parser.add_argument("--row", action="append", choices=TARGETS, help="default: all whose opponents are given")
    parser.add_argument("--games", type=int, help=f"for each race; default {GAMES}, and {MIRROR_GAMES} against itself")
    parser.add_argument("--time-limit", type=int, default=TIE_SECONDS, help="game seconds; a tie is not a win")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    outside = {"examples": given.examples, "sc2-bots": given.sc2_bots}
    folders = {row: folder.resolve() for row, folder in outside.items() if folder}
    rows = given.row or [row for row in TARGETS if row in folders or row not in outside]
    maps = sorted(filter(is_held_out, given.maps.glob("*.xz")))
    if missing := [row for row in rows if row in outside and row not in folders]:
        parser.error(f"the row {missing[0]} needs --{missing[0]} FOLDER")
    if not maps:
        parser.error(f"{given.maps} has no captured map whose name starts with {FIRST_HELD_OUT} to Z")
    if given.games is not None and given.games < 1:
        parser.error("--games must be 1 or more")
    if given.sc2_bots:  # Some of its bots import from its top folder.
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (os.getenv("PYTHONPATH"), str(folders["sc2-bots"]))))

    print(" | Opponent | Target | Won (95%) | Terran | Protoss | Zerg | Ties | Our faults | Their crashes | ")
    print(" |" + "---|" * 9)
    everything: list[Row] = []
    for row in rows:
        games = given.games or (MIRROR_GAMES if row in MIRRORS else GAMES)
        planned = matches(row, games, maps, folders, given.time_limit)
        played = list(play_all(planned, given.out / JOURNAL, given.workers, None))
        report(row, played)
        everything += played if row in folders else []
    for name in dict.fromkeys(game["opponent"] for game in everything):
        print(f"{name}: {score([game for game in everything if game['opponent'] == name])}")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
