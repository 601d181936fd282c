"""Time and memory of a build as the input grows, on one core: python benchmarks/dataset_scaling.py FOLDER TIMES

The folder's replays are offered TIMES over, and each copy is stored as a game of its own.
"""

import shutil
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

from carl_sc2.dataset import simulated
from carl_sc2.dataset.build import Settings, build
from carl_sc2.dataset.game import ParsedGame
from carl_sc2.dataset.reader import Dataset
from carl_sc2.dataset.split import game_id

parse_replay = simulated.parse_replay


def parse_as_new(data: bytes, source: str, **options: Any) -> ParsedGame:
    return replace(parse_replay(data, source, **options), id=game_id(source.encode()))


def main(folder: Path, times: int) -> None:
    sizes = []

    def note_memory(*_: object) -> None:
        sizes.append(psutil.Process().memory_info().rss)

    with tempfile.TemporaryDirectory() as scratch, patch.object(simulated, "parse_replay", parse_as_new):
        replays, out = Path(scratch, "replays"), Path(scratch, "out")
        shutil.copytree(folder, replays / "0", copy_function=shutil.copyfile)
        (replays / "0").chmod(0o755)
        for copy in range(1, times):
            shutil.copytree(
                replays / "0", replays / str(copy), copy_function=lambda old, new: Path(new).hardlink_to(old)
            )
        began = time.process_time()
        report = build([replays], out, Settings(), workers=1, progress=note_memory)
        built = time.process_time()
        build([replays], out, Settings(), workers=1)
        checked = time.process_time()
        for _ in Dataset(out).games():
            note_memory()
        print(f"{report.files:,} files, {report.games:,} games, at most {max(sizes) / 2**20:.0f} MiB")
        print(f"build {built - began:.1f} s, again {checked - built:.1f} s, read {time.process_time() - checked:.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
