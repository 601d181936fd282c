"""Batches that play no game, for workers to import."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from carl_sc2.arena.transfer.curve import CurveProgress
from carl_sc2.arena.transfer.trial import Trial
from carl_sc2.learning.cases.contents import Case, Library
from carl_sc2.learning.cases.task import Task

TASK = Task("test", "PvP", ("x",), ("a", "b"))


def trial(killed, seconds=100.0):
    return Trial({"health": 0.0, "troops": 0.0, "killed": killed, "own_territories": 0.0}, seconds, {"Attack": 1})


def play(batch):
    """Its trials tell the game's seed and the cases that it began with. Each batch adds a case."""
    cases = batch.before.libraries[0].cases if batch.before.libraries else ()
    trials = tuple(
        trial(batch.curve.seed_for(number, batch.reseeds) / 2**31, 100.0 + len(cases)) for number in batch.numbers
    )
    new = Case((float(len(cases)),), (float(len(cases)), -1.0), "sim", batch.curve.task.name)
    library = Library("sim", TASK, batch.numbers.stop, 0, (*cases, new))
    return CurveProgress(batch.before.trials + trials, (library,), "sim", 0, {"bot": 1.0, "python_sc2": 3.0})


@dataclass
class Faulty:
    """Fails in the second batch of the first run's curves that have a source, so many times."""

    fault: str
    times: int
    tally: Path

    def __call__(self, batch):
        if batch.curve.run == 0 and batch.curve.source and batch.numbers.start:
            with self.tally.open("a") as file:
                file.write("x")
            if len(self.tally.read_text()) <= self.times:
                if self.fault == "crash":
                    os._exit(1)
                time.sleep(600 if self.fault == "hang" else 0)
                raise ConnectionError("the engine went away")
        return play(batch)
