"""The paper's protocol: its rows, and one network for each task and matchup."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...common.errors import InputError
from ...dataset.catalog import RACES, matchup
from ...dataset.examples import Example, Task, paper_examples
from ...dataset.reader import Dataset
from ..training.sequences import Episode, Sequences

SIDES = {f"{race.name[0]}v{enemy.name[0]}": (race, enemy) for race in RACES for enemy in RACES}
"""The player's race comes first, so ZvP is the other side of PvZ's games."""
PAPER_SIDES = tuple(side for side, races in SIDES.items() if side == matchup(*races))
"""The six columns of the paper's tables."""

MODELS = ("global", "spatial", "compact")
"""The paper's two networks, and ours on the same games, rows and inputs."""
TASKS: tuple[Task, ...] = ("win", "build")


@dataclass(frozen=True)
class TableCell:
    """One figure in the paper's tables, and so one network."""

    model: str
    task: Task
    side: str

    @property
    def name(self) -> str:
        return f"{self.model}-{self.task}-{self.side}"

    def examples(self, dataset: Dataset, split: str | None) -> Iterator[Example]:
        races = SIDES[self.side]
        examples = paper_examples(dataset, self.task, split, matchup(*races))
        return (example for example in examples if (example.race, example.enemy_race) == races)

    def outputs(self, dataset: Dataset) -> int:
        return 1 if self.task == "win" else next(self.examples(dataset, None)).actions

    def sequences(self, dataset: Dataset, split: str | None) -> Sequences:
        if self.model == "spatial" and dataset.is_imported:
            raise InputError(f"{dataset.folder} has MSC's global features and no planes; use --model global")
        return Sequences.of(map(self._episode, self.examples(dataset, split)))

    def _episode(self, example: Example) -> Episode:
        won = np.full(len(example.features), example.won, np.float32)
        targets = {"won": won} if example.labels is None else {"label": example.labels}
        return Episode(example.game, example.features, targets, example.planes if self.model == "spatial" else None)
