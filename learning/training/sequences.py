"""The rows of many games in one tensor, and a walk through them in batches, as truncated backpropagation needs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...dataset.examples import Planes
from ...dataset.planes import PLANES, SIDE
from ..network import SequenceNetwork
from .devices import fast_type, mixed_precision, threads_for

Numbers = NDArray[np.int64]
PREDICTION_BATCH_SIZE, PREDICTION_STEPS = 64, 32


@dataclass(frozen=True)
class Episode:
    """One player's rows in one game, and for each name in `targets` a value for each row."""

    game: str
    features: NDArray[np.float32]
    targets: Mapping[str, NDArray[Any]]
    planes: Planes | None = None


@dataclass(frozen=True)
class Chunk:
    """A few steps of each slot of a batch. A slot whose sequence has ended repeats its last row."""

    rows: Numbers
    """[step, batch]"""
    real: Numbers
    """The places in the flattened `rows` that are not such repeats."""
    fresh: NDArray[np.bool_]
    """The batch slots that begin a sequence."""
    sequences: Numbers


@dataclass(frozen=True)
class Sequences:
    features: Tensor
    """In half precision, to halve the memory."""
    targets: Mapping[str, Tensor]
    offsets: Numbers
    """Where each sequence begins, and then where the last one ends."""
    games: list[str]
    planes: list[Planes] = field(default_factory=list)

    @classmethod
    def of(cls, episodes: Iterable[Episode]) -> "Sequences":
        rows, targets, games, planes = [], defaultdict(list), [], []
        for episode in episodes:
            if len(episode.features):
                rows.append(torch.from_numpy(episode.features).half())
                games.append(episode.game)
                planes += [episode.planes] if episode.planes else []
                for name, values in episode.targets.items():
                    targets[name].append(torch.from_numpy(values))
        features = torch.cat(rows) if rows else torch.empty(0, 0)
        joined = {name: torch.cat(parts) for name, parts in targets.items()}
        return cls(features, joined, np.cumsum([0, *map(len, rows)]), games, planes)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Numbers:
        return np.diff(self.offsets)

    def to(self, device: torch.device) -> "Sequences":
        targets = {name: values.to(device) for name, values in self.targets.items()}
        return replace(self, features=self.features.to(device), targets=targets)

    def chunks(self, order: Iterator[int], batch_size: int, steps: int) -> Iterator[Chunk]:
        """Each batch slot takes the next sequence in `order` when it has finished one."""
        batch_size = min(batch_size, len(self))
        at, end, held = (np.zeros(batch_size, np.int64) for _ in range(3))
        while True:
            fresh = at >= end
            taken = np.fromiter(islice(order, int(fresh.sum())), np.int64)
            takers = np.flatnonzero(fresh)[: len(taken)]
            at[takers], end[takers], held[takers] = self.offsets[taken], self.offsets[taken + 1], taken
            rows = at + np.arange(steps)[:, None]
            real = np.flatnonzero(rows < end)
            if not len(real):
                return
            yield Chunk(np.minimum(rows, end - 1), real, fresh, held.copy())
            at += steps

    def run(self, network: SequenceNetwork, chunk: Chunk, state: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of the chunk's real rows, the numbers of those rows, and the state to carry on with."""
        rows, real, fresh = (torch.from_numpy(each).to(state.device) for each in (chunk.rows, chunk.real, chunk.fresh))
        features = self.features.index_select(0, rows.flatten()).unflatten(0, rows.shape).float()
        planes = [self._draw(chunk, state.device)] if self.planes else []
        logits, state = network(features, state.masked_fill(fresh[:, None], 0), *planes)
        return logits.flatten(0, 1)[real].float(), rows.flatten()[real], state.detach().float()

    def _draw(self, chunk: Chunk, device: torch.device) -> Tensor:
        """Planes are too large to keep, at 208 KB a row."""
        dtype = fast_type(device) if torch.is_autocast_enabled(device.type) else torch.float32
        drawn = torch.zeros(*chunk.rows.shape, len(PLANES), SIDE, SIDE, dtype=dtype)
        for slot, sequence in enumerate(chunk.sequences):
            first, last = chunk.rows[[0, -1], slot] - self.offsets[sequence]
            drawn[: last + 1 - first, slot] = torch.from_numpy(self.planes[sequence](slice(first, last + 1)))
        return drawn.to(device)


@torch.no_grad()
def predict(network: SequenceNetwork, sequences: Sequences, *, fast: bool = False) -> Tensor:
    """The logits of every row, in order. `fast` allows mixed precision."""
    network.eval()
    state = network.blank_state(min(PREDICTION_BATCH_SIZE, len(sequences)))
    longest_first = iter(np.argsort(-sequences.lengths, kind="stable").tolist())
    logits, rows = [], []
    with threads_for(network), mixed_precision(state.device, enabled=fast):
        for chunk in sequences.chunks(longest_first, PREDICTION_BATCH_SIZE, PREDICTION_STEPS):
            some_logits, some_rows, state = sequences.run(network, chunk, state)
            logits.append(some_logits)
            rows.append(some_rows)
    return torch.cat(logits)[torch.cat(rows).argsort()]
