"""Plays SMAC policies that were trained on the real game, unchanged, and compares with how they did there.

python -m benchmarks.smac FOLDER [--replays FOLDER]

The first folder is a checkout of miruyoun/PyMARL_RL_Project or starry-sky6688/MARL-Algorithms, or any PyMARL results.
The second holds replays of the last checkpoints' real episodes, each named BATTLE_*.SC2Replay.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np
import torch

from benchmarks.smac.checkpoints import Checkpoint, find_checkpoints, last_checkpoints
from benchmarks.smac.episodes import Episode, Figures, figures
from benchmarks.smac.policy import Policy
from benchmarks.smac.replays import battle_of, read_episodes
from carl_sc2.simulator.battles.kernels import FIRST_MOVE, FIRST_TARGET, STOP

OPENING_STEPS, OPENING_EPISODES = 12, 16
SKILLED = 50
"""A policy that wins nothing on either side flatters the mean, so those that win this percentage are given apart."""


def print_gaps(checkpoints: list[Checkpoint], count: int, seed: int) -> None:
    print(f"{'Battle':<11}{'Checkpoint':<31}{'Real %':>7}{'Here %':>8}")
    gaps = {}
    for each in checkpoints:
        wins = figures(Policy(each.path).play(each.battle, count, seed)).wins
        gaps[each] = wins - each.real_wins
        print(f"{each.battle:<11}{each.name:<31}{each.real_wins:>7.0f}{wins:>8.0f}", flush=True)
    groups = {battle: list(group) for battle, group in itertools.groupby(checkpoints, lambda each: each.battle)}
    groups |= {f"real wins of {SKILLED}% or more": [each for each in checkpoints if each.real_wins >= SKILLED]}
    for name, group in (groups | {"all": checkpoints}).items():
        if values := [gaps[each] for each in group]:
            print(f"Mean gap, {name}: {np.abs(values).mean():.1f} over {len(group)}, bias {np.mean(values):+.1f}")


def _opening(episodes: list[Episode]) -> np.ndarray:
    """How often each agent stops, moves and attacks in each of the first steps."""
    actions = np.array([each.actions[:OPENING_STEPS] for each in episodes if len(each.actions) >= OPENING_STEPS])
    return np.eye(4)[np.digitize(actions, [STOP, FIRST_MOVE, FIRST_TARGET])].mean(0)


def policy_of(real: list[Episode], battle: str, policies: list[Policy]) -> Policy | None:
    """A replay does not name its checkpoint: it is the one that opens most alike."""
    return min(
        (policy for policy in policies if policy.fits(battle)),
        key=lambda policy: abs(_opening(policy.play(battle, OPENING_EPISODES, 0)) - _opening(real)).sum(),
        default=None,
    )


def print_episodes(replays: list[Path], folder: Path, count: int, seed: int) -> None:
    policies = [Policy(path) for path in last_checkpoints(folder)]
    print(f"\n{'Real, here':<44}" + "".join(f"{name.replace('_', ' '):>21}" for name in Figures._fields))
    for path in replays:
        battle, real = battle_of(path), read_episodes(path)
        if battle and (policy := policy_of(real, battle, policies)):
            pairs = zip(figures(real), figures(policy.play(battle, count, seed)), strict=True)
            cells = (f"{there:.1f}, {here:.1f} ({here / there - 1 if there else 0:+.0%})" for there, here in pairs)
            print(f"{path.stem:<44}" + "".join(f"{cell:>21}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.smac", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="checkpoints and their logs")
    parser.add_argument("--replays", type=Path, help="real episodes")
    parser.add_argument("--battles", nargs="+", help="only these")
    parser.add_argument("--episodes", type=int, default=100, help="for each checkpoint")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    checkpoints = find_checkpoints(options.folder)
    if not checkpoints:
        parser.error(f"{options.folder} has no checkpoint with a log of its wins; --help says what it should hold")
    replays = sorted(options.replays.glob("*.SC2Replay")) if options.replays else []
    if options.replays and not replays:
        parser.error(f"{options.replays} has no replay")
    if options.battles:
        checkpoints = [each for each in checkpoints if each.battle in options.battles]
        replays = [path for path in replays if battle_of(path) in options.battles]
    print_gaps(checkpoints, options.episodes, options.seed)
    if replays:
        print_episodes(replays, options.folder, options.episodes, options.seed)


if __name__ == "__main__":
    main()
