"""Each race's wins against each scripted attack, and its lead over the greedy opponents.

python -m benchmarks.attack_wins [MAP ...] --out DIR [--patch 5.0.16] [--attack 12-pool] [--race zerg] [--games 10]

A MAP is a name or a captured map's file, and the games take them in turn. Every game is a first meeting: it starts from
the shipped cases. Run it again with the same --out to resume, or with more --games to go on.
"""

import argparse
import itertools
import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from benchmarks.bot_wins import RACES, TIE_SECONDS, score
from carl_sc2.arena.attacks.names import ATTACKS, greedy_name
from carl_sc2.arena.built_in import make_agent
from carl_sc2.arena.code_hash import code_hash
from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.arena.intervals import half_interval
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.match.play import Match
from carl_sc2.arena.players import Carl, attack, read_race
from carl_sc2.arena.series.running import Row, play_all
from carl_sc2.arena.series.standings import JOURNAL, tally
from carl_sc2.common.digests import short_digest
from carl_sc2.common.errors import InputError
from carl_sc2.common.executor import open_pool
from carl_sc2.common.journal import make_journal_folder

GREEDY = [greedy_name(race) for race in RACES]
LEAD_SECONDS = (360, 540)
"""When a greedy build has its workers, and when it has its army."""


def matches(given: argparse.Namespace, patch: str | None, name: str) -> list[Match]:
    """A game keeps its seed and its map whichever attacks, races and patches are asked for."""
    planned, opponent = [], attack(name)
    for game, race in itertools.product(range(given.games), given.race or RACES):
        seed = given.seed + len(RACES) * (game * len(ATTACKS) + list(ATTACKS).index(name)) + RACES.index(race)
        turn = game * len(RACES) + RACES.index(race) + list(ATTACKS).index(name)
        choice = choose_engine("sim", given.maps[turn % len(given.maps)] if given.maps else None, seed, patch)
        planned.append(Match(choice, Carl(race), opponent, seed, time_limit_seconds=given.time_limit))
    return planned


def leads(match: Match, folder: Path) -> list[int]:
    """Our workers and supply less the opponent's, at each of LEAD_SECONDS or at the end if that comes first."""
    kept = folder / f"{short_digest([code_hash(), repr(replace(match, time_limit_seconds=0))])}.json"
    if kept.exists():
        return json.loads(kept.read_text())
    sides = [side for side in (match.bot, match.opponent) if isinstance(side, Carl)]
    first, second = (AgentPlayer(it.race, make_agent(it, match.seed + n), it.name) for n, it in enumerate(sides))
    game = LocalGame(match.engine_choice.map_path, first, second, match.seed, patch=match.engine_choice.patch)
    found = []
    for seconds in LEAD_SECONDS:
        game.play(lambda game, seconds=seconds: game.seconds >= seconds)
        ours, theirs = (side.observation.observation.player_common for side in game.sides.values())
        found += [ours.food_workers - theirs.food_workers, ours.food_used - theirs.food_used]
    kept.with_suffix(".part").write_text(json.dumps(found))
    kept.with_suffix(".part").replace(kept)
    return found


def mean_text(figures: Sequence[int]) -> str:
    """With half of Student's 95% interval."""
    if len(figures) < 2:
        return f"{figures[0]:+}"
    return f"{fmean(figures):+.1f} ± {half_interval(figures):.1f}"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_wins(given: argparse.Namespace, planned: dict[str, list[Match]]) -> None:
    races = [race.name for race in given.race or RACES]

    def print_games(name: str, rows: list[Row]) -> None:
        by_race, counted = [score([row for row in rows if row["race"] == race]) for race in races], tally(rows)
        theirs = sum(bool(row.get("opponent_errors")) for row in rows)
        print_row(name, score(rows), *by_race, counted["ties"], counted["failures"], theirs, counted["frozen_wins"])

    print_row("Opponent", "Won (95%)", *races, "Ties", "Our faults", "Theirs", "Wins not counted")
    print_row(*["---"] * (len(races) + 6))
    against_attacks: list[Row] = []
    for name, games in planned.items():
        print_games(name, rows := list(play_all(games, given.out / JOURNAL, given.workers, None)))
        against_attacks += rows * (name not in GREEDY)
    if against_attacks:
        print_games("All attacks", against_attacks)


def print_leads(given: argparse.Namespace, planned: dict[str, list[Match]]) -> None:
    make_journal_folder(folder := given.out / "leads")
    print()
    print_row("Lead of", "Over", *(f"{what} at {at // 60}:00" for at in LEAD_SECONDS for what in ("Workers", "Supply")))
    print_row(*["---"] * (2 + 2 * len(LEAD_SECONDS)))
    with open_pool(given.workers) as pool:
        for race, name in itertools.product(given.race or RACES, planned):
            found = pool.map(partial(leads, folder=folder), [game for game in planned[name] if game.bot.race == race])
            print_row(race.name, name, *map(mean_text, zip(*found, strict=True)))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", nargs="*", help="default: the seed picks one")
    parser.add_argument("--out", type=Path, required=True, help="keeps the games, to resume from")
    parser.add_argument("--patch", action="append", help="a table for each; default: the ladder's")
    parser.add_argument("--attack", action="append", help="default: all that `carl attacks` lists")
    parser.add_argument("--race", action="append", help="default: all three")
    parser.add_argument("--games", type=int, default=10, help="for each race, attack and patch")
    parser.add_argument("--seed", type=int, default=0, help="the first game's")
    parser.add_argument("--time-limit", type=int, default=TIE_SECONDS, help="game seconds; a tie is not a win")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args(arguments)
    given.race = list(dict.fromkeys(map(read_race, given.race or ())))
    if min(given.games, given.time_limit) < 1 or given.seed < 0 or not set(given.race) <= set(RACES):
        parser.error("give --games and --time-limit of 1 or more, a --seed of 0 or more, and no random --race")
    names = [attack(typed).name for typed in given.attack or ATTACKS]
    for planned in [{name: matches(given, patch, name) for name in names} for patch in given.patch or [None]]:
        print(f"\nThe simulator, patch {planned[names[0]][0].engine_choice.patch.name}\n")
        print_wins(given, planned)
        if greedy := {name: games for name, games in planned.items() if name in GREEDY}:
            print_leads(given, greedy)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
