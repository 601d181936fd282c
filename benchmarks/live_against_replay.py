"""Features from a live game against those from its replay, by column.

python -m benchmarks.live_against_replay LADDER_GAME_FOLDER    a real game's observations, and its replay
python -m benchmarks.live_against_replay                       simulator games of all six matchups

A gap is the mean absolute difference on the models' scale of 0 to 1, over the rows where either side has left its
value at the start. The size is how far the replay's side has left it, on average. Other columns are left out.
"""

import gzip
import struct
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.dataset.catalog import RACES
from carl_sc2.dataset.columns import ALL, BLOCKS, NOT_LIVE
from carl_sc2.dataset.features import features
from carl_sc2.dataset.live.observer import LOOK_LOOPS, Observer
from carl_sc2.dataset.parse import read_replay
from carl_sc2.dataset.record import PlayerRecord
from carl_sc2.dataset.replay.records import read_records
from carl_sc2.dataset.sample import starts_complete_until, win_loops
from carl_sc2.gamedata.units import Race

Pair = tuple[PlayerRecord, PlayerRecord, NDArray[np.int64]]
"""The live record, the replay's, and the loops at which to compare them."""
SIMULATED_LOOPS = 20_000
OFF_BEAT_LOOP = 3
"""Players who acted on the very loops that are compared would make every start a tie with its row."""


def messages(path: Path) -> Iterator[bytes]:
    """A gzip of messages, each after its length."""
    with gzip.open(path) as file:
        while length := file.read(4):
            yield file.read(*struct.unpack("<I", length))


def ladder_game(folder: Path) -> Pair:
    observer, loops = Observer(api.ResponseGameInfo.FromString(next(messages(folder / "game_info.pb.gz")))), []
    for response in map(api.ResponseObservation.FromString, messages(folder / "observations.pb.gz")):
        observer.observe(response)
        loops.append(response.observation.game_loop)
    player = response.observation.player_common.player_id
    return observer.record(), read_replay(folder / "game.SC2Replay")[1][player - 1], np.array(loops)


def simulated_game(races: tuple[Race, Race], seed: int, loops: int = SIMULATED_LOOPS) -> list[Pair]:
    """Two computer players, each watched through the API."""
    from benchmarks.simulated_tracker import SimulatedTracker
    from carl_sc2.simulator.api.setup import Setup
    from carl_sc2.simulator.api.simulation import Simulation
    from carl_sc2.simulator.api.view import ApiView
    from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
    from carl_sc2.simulator.maps.catalog import find_map

    players = tuple(
        api.PlayerInfo(player_id=number, type=api.Computer, race_requested=race, difficulty=api.VeryHard)
        for number, race in enumerate(races, 1)
    )
    simulation = Simulation(Setup(find_map(DEFAULT_MAP), DEFAULT_MAP, players, seed))
    for computer in simulation._computers.values():
        computer.next_loop = OFF_BEAT_LOOP
    tracker = SimulatedTracker(simulation.game)
    views = [ApiView(simulation, number, api.InterfaceOptions(raw=True, score=True)) for number in (1, 2)]
    observers = [Observer(api.ResponseGameInfo(player_info=players)) for _ in views]
    while simulation.loop <= loops and not simulation.results:
        tracker.poll()
        for view, observer in zip(views, observers, strict=True):
            observer.observe(api.ResponseObservation.FromString(b"".join(view.observe())))
        simulation.step(LOOK_LOOPS)
    replayed = read_records(tracker.tracker(), observers[0].record().loops)
    return [
        (observer.record(), record, win_loops(record)) for observer, record in zip(observers, replayed, strict=True)
    ]


def gaps(pairs: list[Pair]) -> dict[str, tuple[float, float, int]]:
    """By column: the gap, the size, and the number of rows. Back-dated columns stop short of the end."""
    found = defaultdict(list)
    backdated = {column.name for block in BLOCKS.values() for column in block if column.backdated}
    for live, replayed, loops in pairs:
        ours, theirs = features(live, loops, ALL), features(replayed, loops, ALL)
        moved = (ours != theirs[0]) | (theirs != theirs[0])
        for at in np.flatnonzero(moved.any(axis=0)):
            rows = moved[:, at] & ((loops <= starts_complete_until(replayed)) | (ALL.names[at] not in backdated))
            found[ALL.names[at]].append((ours[rows, at] - theirs[rows, at], theirs[rows, at] - theirs[0, at]))
    joined = {name: np.abs(np.hstack(parts)) for name, parts in found.items()}
    return {name: (*rows.mean(axis=1).tolist(), rows.shape[1]) for name, rows in joined.items() if rows.size}


def by_block(found: dict[str, tuple[float, float, int]]) -> dict[str, float]:
    """For each block: the summed gaps as a share of the summed figures."""
    sums: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(2))
    for (block, _), columns in BLOCKS.items():
        for gap, size, rows in (found[column.name] for column in columns if column.name in found):
            sums[block] += gap * rows, size * rows
    return {block: gap / size if size else float("inf") for block, (gap, size) in sums.items()}


def report(pairs: list[Pair]) -> None:
    """Each race apart, since what is true of one would be lost in a sum."""
    found = {race.name: gaps(own) for race in RACES if (own := [pair for pair in pairs if pair[0].race is race])}
    print("race\tcolumn\tgap\tsize\trows\tused live")
    for race, columns in found.items():
        for name, (gap, size, rows) in sorted(columns.items(), key=lambda each: -each[1][0]):
            print(f"{race}\t{name}\t{gap:.4f}\t{size:.4f}\t{rows}\t{'no' if name in NOT_LIVE else 'yes'}")
    print("\nrace\tblock\tgap as a share of size")
    for race, columns in found.items():
        for block, share in by_block(columns).items():
            print(f"{race}\t{block}\t{share:.1%}")


def main() -> None:
    if len(sys.argv) > 1:
        report([ladder_game(Path(sys.argv[1]))])
    else:
        matchups = enumerate(combinations_with_replacement(RACES, 2))
        report([pair for seed, races in matchups for pair in simulated_game(races, seed)])


if __name__ == "__main__":
    main()
