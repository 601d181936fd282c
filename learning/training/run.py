"""A run of `carl train`: the folder that it fills, and what it does with each network that it finishes."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ...common.errors import InputError
from ...common.files import whole_file
from ...common.outputs import Output
from ...dataset.columns import Columns
from ...dataset.game import ParsedGame
from ...dataset.reader import Dataset
from ..weights import Model, read_stamped, write_model
from .curves import curve_outputs, write_curve
from .loop import CurvePoint, TrainingJob, TrainingSetup, another_run, fit, read_checkpoint

CHECKPOINTS, CURVES = "checkpoints", "curves"


@dataclass
class Run:
    dataset: Dataset
    out: Path
    setup: TrainingSetup
    resume: bool = False
    epochs: int | None = None
    """In place of each network's own number."""
    practice: Dataset | None = None
    """Games with true sight, for the win network alone."""
    curves: dict[str, list[CurvePoint]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)

    @cached_property
    def games(self) -> tuple[list[ParsedGame], list[ParsedGame]]:
        """Those for training, and those for validation."""
        return list(self.dataset.games("train")), list(self.dataset.games("validation"))

    def checkpoint(self, name: str) -> Path:
        return self.out / CHECKPOINTS / f"{name}.pt"

    def claim(self, names: list[str]) -> None:
        """Refuse, before any work, to write over anything but an earlier stage of these very networks."""
        for name in names:
            weights, checkpoint, curve = self.out / f"{name}.pt", self.checkpoint(name), []
            Output(checkpoint, "train", lambda path: True).check()  # Reading it gives the exact cause.
            if checkpoint.exists():
                if not self.resume:
                    raise InputError(f"{self.out} holds a run already; add --resume to go on, or use a new --out")
                kept = read_checkpoint(checkpoint)
                if kept["identity"].get("seed") != self.setup.seed:
                    raise another_run(checkpoint, "seed")
                curve = kept["curve"]
            elif weights.exists():
                raise InputError(f"{weights} exists and has no checkpoint to go on from; use a new --out")
            for output in (self._weights(name, curve), *curve_outputs(self.out / CURVES / name)):
                output.check()

    def train(self, job: TrainingJob, columns: Columns | None = None, actions: tuple[str, ...] = ()) -> None:
        """Write the job's network and its curve, or note that the dataset has too few games for it."""
        if not (len(job.training) and len(job.validation)):
            if self.checkpoint(job.name).exists():
                raise another_run(self.checkpoint(job.name), "set of games")
            self.skipped.append(job.name)
            return
        job = replace(job, settings=replace(job.settings, epochs=self.epochs or job.settings.epochs))
        network, curve = fit(job, replace(self.setup, checkpoints=self.out / CHECKPOINTS))
        self.curves[job.name], points = curve, list(map(asdict, curve))
        about = {"games": len(set(job.training.games)), "seed": self.setup.seed, "curve": points}
        weights = self._weights(job.name, points)
        weights.check()
        with whole_file(weights.path) as file:
            write_model(job.name, Model(network, columns or Columns([]), actions, about), file)
        write_curve(curve, self.out / CURVES / job.name)

    def _weights(self, name: str, curve: list[dict[str, Any]]) -> Output:
        return Output(self.out / f"{name}.pt", "train", partial(_is_stage_of, curve))


@dataclass(frozen=True)
class JobGroup:
    """Networks that are trained together, and apart from all others."""

    names: tuple[str, ...]
    train: Callable[[Run], None]
    is_large: bool = False


def _is_stage_of(curve: list[dict[str, Any]], weights: Path) -> bool:
    """A curve holds its run's timings, so no other run's weights have its beginning."""
    so_far = read_stamped(weights).get("about", {}).get("curve")
    return bool(so_far) and repr(so_far) == repr(curve[: len(so_far)])
