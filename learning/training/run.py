"""A run of `carl train`: the folder that it fills, and what it does with each network that it finishes."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from dataset.columns import Columns
from dataset.reader import Dataset
from gamedata.files import whole_file
from gamedata.names import InputError
from learning.training.curves import write_curve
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
        for name in names:
            weights, checkpoint = self.out / f"{name}.pt", self.out / CHECKPOINTS / f"{name}.pt"
            if checkpoint.exists() and not self.resume:
                raise InputError(f"{self.out} holds a run already; add --resume to go on with it, or use a new --out")
            if weights.exists() and not checkpoint.exists():
                raise InputError(f"{weights} exists and has no checkpoint to go on from; use a new --out")
        try:
            (self.out / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot use {self.out}: {error.strerror}; give --out a folder you can write") from error

    def train(self, job: Job, columns: Columns | None = None, actions: tuple[str, ...] = ()) -> None:
        """Write the job's network and its curve, or note that the dataset has too few games for it."""
        if not (len(job.training) and len(job.validation)):
            self.skipped.append(job.name)
            return
        job = replace(job, regimen=replace(job.regimen, epochs=self.epochs or job.regimen.epochs))
        network, curve = fit(job, replace(self.bench, checkpoints=self.out / CHECKPOINTS))
        self.curves[job.name] = curve
        about = {"games": len(set(job.training.games)), "seed": self.bench.seed, "curve": list(map(asdict, curve))}
        with whole_file(self.out / f"{job.name}.pt") as file:
            write_model(Model(network, columns or Columns([]), actions, about), file)
        write_curve(curve, self.out / CURVES / job.name)
