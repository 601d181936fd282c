"""The one training loop. It is seeded, and a run that resumes from its checkpoint ends as an unbroken one would."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...common.errors import InputError
from ...common.files import whole_file
from ..network import SequenceNetwork
from ..weights import check_name, read_stamped, stamped
from .devices import mixed_precision, threads_for
from .sequences import Sequences, predict

Loss = Callable[[Tensor, Mapping[str, Tensor]], Tensor]
CHECKPOINT_SECONDS = 20
"""A checkpoint is written at the first validation after this long, and at the last."""
WARM_UP_SHARE = 0.05


@dataclass(frozen=True)
class Hyperparameters:
    epochs: int
    batch_size: int
    """In sequences."""
    steps: int
    """Gradients go back this many rows. The state is carried through the whole game."""
    learning_rate: float
    weight_decay: float = 0.0
    halving: bool = False
    """The paper's schedule: the rate halves each epoch. Otherwise it warms up, and falls in a line to zero."""
    slack: float = 0.0
    """A later epoch is kept in place of the best if its validation loss is no more than this above it."""

    def rate(self, update: int, updates_an_epoch: int) -> float:
        if self.halving:
            return self.learning_rate / 2 ** (update // updates_an_epoch)
        done = (update + 0.5) / (self.epochs * updates_an_epoch)
        return self.learning_rate * min(done / WARM_UP_SHARE, (1 - done) / (1 - WARM_UP_SHARE))


@dataclass(frozen=True)
class CurvePoint:
    """A point of the training curve. Times count from the start of training, through any resumption."""

    epoch: int
    training_loss: float
    validation_loss: float
    seconds: float
    cpu_seconds: float
    rows: int
    kept: bool
    """The last such epoch gives the weights."""


@dataclass(frozen=True)
class TrainingJob:
    name: str
    make_network: Callable[[], SequenceNetwork]
    settings: Hyperparameters
    training: Sequences
    validation: Sequences
    loss: Loss
    """What is minimised. The best epoch is chosen by `log_loss` alone."""


def _ignore(*_: object) -> None:
    """Unlike a lambda, it can be sent to another process."""


@dataclass(frozen=True)
class TrainingSetup:
    """What the jobs of one run share."""

    device: torch.device = field(default_factory=lambda: torch.device("cpu"))
    seed: int = 0
    checkpoints: Path | None = None
    on_update: Callable[[str, int, int], object] = _ignore
    on_point: Callable[[str, CurvePoint], object] = _ignore


def log_loss(logits: Tensor, targets: Mapping[str, Tensor]) -> Tensor:
    """The paper's Equation 1 for rows that have a result, and its Equation 2 for rows that have a label."""
    if "won" in targets:
        return functional.binary_cross_entropy_with_logits(logits[:, 0], targets["won"])
    return functional.cross_entropy(logits, targets["label"])


def fit(job: TrainingJob, setup: TrainingSetup) -> tuple[SequenceNetwork, list[CurvePoint]]:
    """The network as it was at its best validation loss, and the curve. It goes on from a checkpoint if one exists."""
    trainer = _Trainer(job, setup)
    path = setup.checkpoints / f"{job.name}.pt" if setup.checkpoints else None
    if path and path.exists():
        trainer.restore(path)
    saved = time.monotonic()
    with threads_for(trainer.network):
        for point in trainer.epochs():
            if path and (time.monotonic() > saved + CHECKPOINT_SECONDS or point.epoch == job.settings.epochs):
                trainer.save(path)
                saved = time.monotonic()
            setup.on_point(job.name, point)
    trainer.network.load_state_dict(trainer.best)
    return trainer.network.eval(), trainer.curve


def read_checkpoint(path: Path) -> dict[str, Any]:
    kept = read_stamped(path)
    if "identity" not in kept:
        raise InputError(f"{path} holds weights, and no checkpoint; move it, or use a new --out")
    check_name(path, kept.get("name"))
    return kept


def another_run(checkpoint: Path, difference: str) -> InputError:
    return InputError(f"{checkpoint} is from a run with another {difference}; repeat that run, or use a new --out")


def _shuffled_forever(count: int, seed: int) -> Iterator[int]:
    random = np.random.default_rng(seed)
    while True:
        yield from random.permutation(count).tolist()


class _Trainer:
    def __init__(self, job: TrainingJob, setup: TrainingSetup) -> None:
        self.job, self.setup, settings = job, setup, job.settings
        torch.manual_seed(setup.seed)
        self.network = job.make_network().to(setup.device)
        self.training, self.validation = job.training.to(setup.device), job.validation.to(setup.device)
        self.optimiser = torch.optim.AdamW(self.network.parameters(), weight_decay=settings.weight_decay, fused=True)
        self.scaler = torch.GradScaler(enabled=setup.device.type == "cuda")
        batch_size = min(settings.batch_size, len(self.training))
        self.state = self.network.blank_state(batch_size)
        self.updates_an_epoch = math.ceil(np.ceil(self.training.lengths / settings.steps).sum() / batch_size)
        self.curve: list[CurvePoint] = []
        self.best: dict[str, Tensor] = {}

    def epochs(self) -> Iterator[CurvePoint]:
        settings, each = self.job.settings, self.updates_an_epoch
        order = _shuffled_forever(len(self.training), self.setup.seed)
        chunks = islice(self.training.chunks(order, settings.batch_size, settings.steps), len(self.curve) * each, None)
        for epoch in range(len(self.curve), settings.epochs):
            before = self.curve[-1] if self.curve else CurvePoint(0, 0, 0, 0, 0, 0, kept=False)
            began, began_cpu = time.perf_counter(), time.process_time()
            torch.manual_seed(self.setup.seed + 1000 * (epoch + 1))
            self.network.train()
            total, rows = self.state.new_zeros(()), before.rows
            for update, chunk in enumerate(islice(chunks, each), epoch * each):
                with mixed_precision(self.setup.device):
                    logits, numbers, self.state = self.training.run(self.network, chunk, self.state)
                loss = self.job.loss(logits, {name: values[numbers] for name, values in self.training.targets.items()})
                self._descend(loss, settings.rate(update, each))
                total, rows = total + loss.detach(), rows + len(numbers)
                self.setup.on_update(self.job.name, update + 1, settings.epochs * each)
            validation_loss, kept = self._validate()
            seconds = before.seconds + time.perf_counter() - began
            cpu_seconds = before.cpu_seconds + time.process_time() - began_cpu
            self.curve.append(
                CurvePoint(epoch + 1, total.item() / each, validation_loss, seconds, cpu_seconds, rows, kept)
            )
            yield self.curve[-1]

    def _descend(self, loss: Tensor, rate: float) -> None:
        self.optimiser.param_groups[0]["lr"] = rate
        self.scaler.scale(loss).backward()
        self.scaler.step(self.optimiser)
        self.scaler.update()
        self.optimiser.zero_grad()

    def _validate(self) -> tuple[float, bool]:
        loss = log_loss(predict(self.network, self.validation, fast=True), self.validation.targets).item()
        kept = all(loss <= point.validation_loss + self.job.settings.slack for point in self.curve)
        if kept:
            self.best = {name: values.to("cpu", copy=True) for name, values in self.network.state_dict().items()}
        return loss, kept

    def _identity(self) -> dict[str, Any]:
        """What must be the same for a checkpoint to be this job's. The number of epochs may be raised."""
        settings = asdict(self.job.settings) | {"epochs": None}
        settings["lanes"] = settings.pop("batch_size")  # The name that checkpoints have for it.
        return {
            "seed": self.setup.seed,
            "settings": settings,
            "set of games": [sorted(self.training.games), sorted(self.validation.games)],
            "network": {name: list(values.shape) for name, values in self.network.state_dict().items()},
        }

    def save(self, path: Path) -> None:
        parts = {name: getattr(self, name).state_dict() for name in ("network", "optimiser", "scaler")}
        kept = {"name": self.job.name, "identity": self._identity(), "state": self.state, "best": self.best, **parts}
        with whole_file(path) as file:
            torch.save(stamped({**kept, "curve": [asdict(point) for point in self.curve]}), file)

    def restore(self, path: Path) -> None:
        kept = read_checkpoint(path)
        kept["identity"]["set of games"] = list(map(sorted, kept["identity"]["set of games"]))
        for name, value in self._identity().items():
            if kept["identity"].get(name) != value:
                raise another_run(path, name)
        self.network.load_state_dict(kept["network"])
        self.optimiser.load_state_dict(kept["optimiser"])
        if kept["scaler"]:
            self.scaler.load_state_dict(kept["scaler"])
        self.state, self.best = kept["state"].to(self.setup.device), kept["best"]
        self.curve = [CurvePoint(**point) for point in kept["curve"]]
