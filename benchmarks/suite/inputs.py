"""What the rows are timed on, made when first asked for. No map, seed or size here was used in tuning."""

import json
import shutil
import tempfile
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
from scipy import sparse

from benchmarks.suite.timing import carl
from carl_sc2.dataset.msc_import import ENEMY_WIDTH, OWN_WIDTH
from carl_sc2.gamedata.units import Race
from carl_sc2.learning.cases.contents import Case, Contents, Library, add_contents
from carl_sc2.learning.cases.export import write_export
from carl_sc2.learning.cases.task import Task

T = TypeVar("T")

MAP = "Generated90210"
GAME = ("--engine", "sim", "--seed", 90210, "--map", MAP, "--opponent", "zerg", "--difficulty", "veryhard")
TASK = Task("benchmark", "TvZ", tuple("abcdefg"), ("Attack", "Explore", "Retreat", "Conquer"))
MSC_ROWS = 800


class NoDataError(Exception):
    """A row needs real replays or maps."""


class Inputs:
    def __init__(self, data: Path, scratch: Path, large: bool) -> None:
        self.data, self.scratch, self.large = data, scratch, large
        self.game_seconds = self.pick(1, 360)
        self.case_count = self.pick(100, 50_000)
        self.replay_count = self.pick(40, 400)
        self.msc_count = self.pick(5, 100)

    def pick(self, small: T, large: T) -> T:
        return large if self.large else small

    def new(self, name: str = "out") -> Path:
        """A path that does not exist yet."""
        return Path(tempfile.mkdtemp(dir=self.scratch), name)

    def files(self, pattern: str) -> list[Path]:
        if not (found := sorted(self.data.glob(pattern))):
            raise NoDataError(f"there is no {self.data / pattern}; name the folder with --data")
        return found

    @cached_property
    def replay(self) -> Path:
        """The shortest or the longest."""
        return self.pick(min, max)(self.files("replays/intact/*.SC2Replay"), key=lambda path: path.stat().st_size)

    @cached_property
    def capture(self) -> Path:
        return self.pick(min, max)(self.files("maps/*.xz"), key=lambda path: path.stat().st_size)

    @cached_property
    def dataset(self) -> Path:
        (replays := self.new()).mkdir()
        for path in self.files("replays/corpus/*.SC2Replay")[-self.replay_count :]:
            shutil.copyfile(path, replays / path.name)
        carl("dataset", "build", replays, "--workers", 1, "--out", out := self.new())
        return out

    @cached_property
    def recording(self) -> Path:
        out = self.new("game.carlrec")
        carl("play", *GAME, "--time-limit", self.pick(30, 360), "--cases", self.new("cases.db"), "--record", out)
        return out

    @cached_property
    def ladder_zip(self) -> Path:
        carl("ladder", "build", "--no-play", "--out", out := self.new("bot.zip"))
        return out

    @cached_property
    def cases(self) -> np.ndarray:
        """A state and then its utilities in each row."""
        return np.random.default_rng(0).random((self.case_count, len(TASK.features) + len(TASK.actions)))

    @cached_property
    def case_file(self) -> Path:
        add_contents([self._contents()], out := self.new("cases.db"))
        return out

    @cached_property
    def case_export(self) -> Path:
        write_export(self._contents(), out := self.new("cases.json"))
        return out

    @cached_property
    def msc(self) -> Path:
        """Random rows in the layout of MSC's download."""
        root, dice, games = self.new(), np.random.default_rng(0), []
        root.mkdir()
        for number in range(self.msc_count):
            games.append({})
            for player, (race, enemy) in enumerate(((Race.TERRAN, Race.ZERG), (Race.ZERG, Race.TERRAN))):
                shape = MSC_ROWS, OWN_WIDTH[race] + ENEMY_WIDTH[enemy]
                matrix = dice.random(shape) * (dice.random(shape) < 0.05)
                matrix[:, :2] = player
                name = f"{player}@{number}.SC2Replay.npz"
                sparse.save_npz(root / name, sparse.csc_matrix(matrix))
                games[-1][race.name.title()] = [{"global_path": name}]
        (root / "train.json").write_text(json.dumps(games), encoding="utf-8")
        return root

    def _contents(self) -> Contents:
        width = len(TASK.features)
        cases = (Case(tuple(row[:width]), tuple(row[width:]), "sim", MAP) for row in self.cases.tolist())
        return Contents((Library("sim", TASK, 1, 1, tuple(cases)),), ())
