"""Many drawn fights, in parallel and resumably."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import torch

from ...common.errors import InputError
from ...common.executor import Pool
from ...common.journal import appending_journal, make_journal_folder
from ...dataset.reader import Dataset
from ...learning.fights.examples import read_examples
from ...learning.fights.mining import fights_in
from ...learning.fights.model import FightModel
from ...learning.fights.training import FightSettings, train_fight_model
from ...learning.training.devices import threads_for
from .drawing import FIGHTS_A_MAP, fight_lines
from .figures import unit_figures


def practise_fights(path: Path, seeds: range, maps: Sequence[str], patch: str | None, pool: Pool) -> Iterator[int]:
    """Adds to the file the fights of those seeds that it lacks. Yields how many of the seeds are done."""
    make_journal_folder(path.parent)
    played = {example.seed for example in read_examples(path)} if path.exists() else set()
    waiting = [seed for seed in seeds if seed not in played]
    batches = [waiting[at : at + FIGHTS_A_MAP] for at in range(0, len(waiting), FIGHTS_A_MAP)]
    done = len(seeds) - len(waiting)
    with appending_journal(path) as file:
        for batch, lines in zip(batches, pool.map(partial(fight_lines, maps=maps, patch=patch), batches), strict=True):
            file.write(lines)
            yield (done := done + len(batch))


def train_on(path: Path, replays: Dataset | None, device: torch.device) -> FightModel:
    if not (staged := read_examples(path)):
        raise InputError("the maps have no room for these fights; choose others")
    real = [fight for game in replays.games("train") for fight in fights_in(game)] if replays else []
    with threads_for():
        return train_fight_model(staged, real, unit_figures(), FightSettings(), device)
