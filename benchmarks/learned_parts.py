"""CARL against itself without a learned part, in whole games: wins, and how good the win network's answers were.

python -m benchmarks.learned_parts MAP ... --out DIR [--without models] [--games 300] [--seed 10000]

Both sides play the same race, and change places each round. Run it again with the same --out to resume.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from sc2.data import Race
from scipy.stats import binomtest, mannwhitneyu

from benchmarks import bot_ablations
from benchmarks.bot_ablations import ABLATIONS
from carl_sc2.arena.built_in import make_agent
from carl_sc2.arena.code_hash import code_hash
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.players import Carl
from carl_sc2.common.digests import file_digest, short_digest
from carl_sc2.common.executor import open_pool
from carl_sc2.common.journal import appending_journal, journal_entries, journal_line
from carl_sc2.layers.unit import value
from carl_sc2.learning.evaluation.measures import calibration_error

VERSION = 1
RACES = (Race.Terran, Race.Protoss, Race.Zerg)
TIE_SECONDS, FIRST_LOOK_SECONDS, LOOK_SECONDS = 1800, 180, 20


def play(seed: int, maps: list[str], without: str) -> dict:
    race, place = RACES[seed % len(RACES)], seed // len(RACES) % 2
    ours, theirs = make_agent(Carl(race), seed), ABLATIONS[without](seed + 1)
    players = AgentPlayer(race, ours), AgentPlayer(race, theirs)
    game = LocalGame(maps[seed // (2 * len(RACES)) % len(maps)], players[place], players[1 - place], seed, TIE_SECONDS)
    errors = []
    for seconds in range(FIRST_LOOK_SECONDS, TIE_SECONDS + LOOK_SECONDS, LOOK_SECONDS):
        if game.play(until=lambda game, seconds=seconds: game.seconds >= seconds):
            break
        real = theirs.view
        riders = [unit for unit in real.passengers(real.army + real.structures) if unit.kind.is_army]
        truth = real.army_value + value(real.named("Queen") + riders), real.worker_count
        strategic = ours._stack._strategic  # The hand-coded estimate runs beside the network, from the same sight.
        belief, by_hand = strategic.belief(ours.view), strategic.usual_belief(ours.view)
        errors.append(
            [
                [each[name] - true for name, true in zip(("army value", "workers"), truth, strict=True)]
                for each in (belief, by_hand)
            ]
        )
    loops, chances = np.transpose(ours.report.win_probability)
    return {
        "seed": seed,
        "race": race.name,
        "won": game.play() == ("defeat" if place else "victory"),
        "tie": game.result == "tie",
        "minutes": game.seconds / 60,
        "traded": ours.view.memory.traded_value,
        "faults": ours.report.errors + theirs.report.errors,
        "halfway": float(np.interp(game.loop / 2, loops, chances)),
        "errors": np.abs(errors or np.zeros((1, 2, 2))).mean(axis=0).tolist(),
    }


def report(games: list[dict]) -> None:
    for race in (None, *(race.name for race in RACES)):
        won = [game["won"] for game in games if race in (None, game["race"])]
        test = binomtest(sum(won), max(1, len(won)))
        low, high = test.proportion_ci(method="wilson")
        print(f"{race or 'All'}: won {sum(won)} of {len(won)} ({low:.0%} to {high:.0%}), p {test.pvalue:.2g}")
    ties, faults = (sum(game[key] for game in games) for key in ("tie", "faults"))
    print(f"Ties, which are not wins: {ties}. Faults: {faults}.")
    chances, won = (np.array([game[key] for game in games if not game["tie"]]) for key in ("halfway", "won"))
    if 0 < won.sum() < len(won):
        area = mannwhitneyu(chances[won], chances[~won]).statistic / won.sum() / (~won).sum()
        print(f"Halfway: AUC {area:.2f}, calibration error {calibration_error(chances, won):.3f}")
    for name, (army, workers) in zip(
        ("network", "usual player"), np.mean([game["errors"] for game in games], axis=0), strict=True
    ):
        print(f"The {name} misses the enemy's army by {army:.0f} and its workers by {workers:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", nargs="+", help="names or captures, on which nothing was trained")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--without", choices=list(ABLATIONS), default="models")
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--seed", type=int, default=10_000)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    played = short_digest([code_hash(), file_digest(Path(bot_ablations.__file__)), *given.maps])
    path = given.out / f"without-{given.without}-{played}.jsonl"
    games = {game["seed"]: game for game in journal_entries(path, VERSION)} if path.exists() else {}
    seeds = range(given.seed, given.seed + given.games)
    waiting = [seed for seed in seeds if seed not in games]
    with appending_journal(path) as file, open_pool(given.workers) as pool:
        for game in pool.map(partial(play, maps=given.maps, without=given.without), waiting):
            file.write(journal_line(VERSION, games.setdefault(game["seed"], game)))
    report([games[seed] for seed in seeds])


if __name__ == "__main__":
    main()
