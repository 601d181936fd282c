"""Replay parsing beside sc2reader, on one core: python benchmarks/replay_parsing.py FOLDER_OF_REPLAYS

Each figure is the CPU time for the whole folder, from the file on disk. The rounds alternate, and the best counts.
sc2reader runs without its plugins, which is its fastest way to these events.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import sc2reader

from carl_sc2.dataset.build import Settings, build
from carl_sc2.dataset.replay.archive import Archive
from carl_sc2.dataset.replay.tracker import STREAM, read_tracker

ROUNDS = 5


def store(folder: Path) -> int:
    with tempfile.TemporaryDirectory() as out:
        return build([folder], Path(out), Settings(), workers=1).kept


def main(folder: Path) -> None:
    files = sorted(folder.glob("*.SC2Replay"))

    def each(job: Callable[[Path], object]) -> Callable[[], object]:
        return lambda: sum(job(file) is None for file in files)

    jobs = {
        "sc2reader, to tracker events": each(lambda file: sc2reader.load_replay(str(file), load_level=3, engine=None)),
        "unpacking that stream alone": each(lambda file: Archive(file.read_bytes()).read(STREAM)),
        "CARL, to tracker events": each(lambda file: read_tracker(Archive(file.read_bytes()))),
        "CARL, to both stored records": lambda: store(folder),
    }
    print(f"{len(files)} files, of which {store(folder)} pass the filter")
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            began = time.process_time()
            job()
            best[name] = min(best[name], time.process_time() - began)
    for name, seconds in best.items():
        print(f"{name:32} {1000 * seconds / len(files):6.2f} ms a file  {next(iter(best.values())) / seconds:5.1f}x")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
