"""A run of `carl train`: the folder that it fills, and what it does with each network that it finishes."""

import csv
import io
from dataclasses import asdict, astuple, dataclass, field, fields, replace
from pathlib import Path

from dataset.reader import Dataset
from dataset.store import whole_file
from gamedata.names import InputError
from learning.network import Network
from learning.training.loop import Bench, Job, Point, fit
from learning.weights import Model, write_model

CHECKPOINTS, CURVES = "checkpoints", "curves"


@dataclass
class Run:
    dataset: Dataset
    out: Path
    bench: Bench
    resume: bool = False
    epochs: int | None = None
    """In place of each network's own number."""
    curves: dict[str, list[Point]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)

    def claim(self, names: list[str]) -> None:
        """Refuse, before any work, to write over the networks of an earlier run."""
        paths = [folder / f"{name}.pt" for name in names for folder in (self.out, self.out / CHECKPOINTS)]
        for weights, checkpoint in zip(paths[::2], paths[1::2], strict=True):
            if checkpoint.exists() and not self.resume:
                raise InputError(f"{self.out} holds a run already; add --resume to go on with it, or use a new --out")
            if weights.exists() and not checkpoint.exists():
                raise InputError(f"{weights} exists and has no checkpoint to go on from; use a new --out")
        try:
            (self.out / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot use {self.out}: {error.strerror}; give --out a folder you can write") from error

    def fit(self, job: Job) -> Network | None:
        """The trained network, or None if the dataset has too few games for it."""
        if not (len(job.training) and len(job.validation)):
            self.skipped.append(job.name)
            return None
        job = replace(job, regimen=replace(job.regimen, epochs=self.epochs or job.regimen.epochs))
        network, self.curves[job.name] = fit(job, replace(self.bench, checkpoints=self.out / CHECKPOINTS))
        return network

    def keep(self, job: Job, model: Model) -> None:
        curve = self.curves[job.name]
        about = {"games": len(set(job.training.games)), "seed": self.bench.seed, "curve": list(map(asdict, curve))}
        with whole_file(self.out / f"{job.name}.pt") as file:
            write_model(replace(model, about=about), file)
        table = io.StringIO()
        csv.writer(table).writerows([[each.name for each in fields(Point)], *map(astuple, curve)])
        with whole_file(self.out / CURVES / f"{job.name}.csv") as file:
            file.write(table.getvalue().encode())
