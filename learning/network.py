"""Our network: a small recurrent one, so that each new row of a game costs the same."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

LEAST_SPREAD = 0.1
"""An input is scaled by its spread, but by no less than this share of its range, or a rare unit would shout."""
LEAST_USE = 0.001
"""A ramp is left out if fewer of the training rows than this differ from its usual value."""
SAMPLE_ROWS = 20_000

BinEdges = Sequence[Sequence[float]]
"""For each input, the values at which it is cut into ramps: (0, 1) leaves it whole, and () leaves it out."""


class SequenceNetwork(nn.Module):
    """Takes rows as [step, batch, column] and a state as [batch, state_size]. Gives logits and the next state."""

    shape: Any
    """A dataclass of all that is needed to make it again, with `inputs` and `outputs`."""
    state_size: int

    def blank_state(self, batch_size: int) -> Tensor:
        return next(self.parameters()).new_zeros(batch_size, self.state_size)


@dataclass(frozen=True)
class Shape:
    inputs: int
    outputs: int
    width: int
    memory: int
    """The size of the GRU."""
    blocks: int
    dropout: float = 0.0
    ramps: int = 0
    """`Compact.for_rows` fills this in."""


def sample_of(rows: Tensor) -> Tensor:
    return rows[:: 1 + len(rows) // SAMPLE_ROWS].float()


class PiecewiseLinear(nn.Module):
    """Cuts inputs into pieces and standardises each, so that a sharp threshold, such as a price, is quick to learn."""

    sources: Tensor
    lows: Tensor
    highs: Tensor
    scales: Tensor
    offsets: Tensor

    def __init__(self, count: int) -> None:
        super().__init__()
        self.register_buffer("sources", torch.zeros(count, dtype=torch.int64))
        for name in ("lows", "highs", "scales", "offsets"):
            self.register_buffer(name, torch.zeros(count))

    @classmethod
    def for_rows(cls, rows: Tensor, bin_edges: BinEdges | None = None) -> "PiecewiseLinear":
        cuts = [(0, 1)] * rows.shape[1] if bin_edges is None else bin_edges
        sources, lows, highs = torch.tensor([(at, *ends) for at, each in enumerate(cuts) for ends in pairwise(each)]).T
        sample = sample_of(rows)[:, sources.long()].clamp(lows.float(), highs.float())
        used = (sample != sample.median(0).values).float().mean(0) >= LEAST_USE
        scales = 1 / sample.std(0, correction=0).clamp(min=LEAST_SPREAD * (highs - lows))
        parts = {
            "sources": sources,
            "lows": lows,
            "highs": highs,
            "scales": scales,
            "offsets": -sample.mean(0) * scales,
        }
        ramps = cls(int(used.sum()))
        ramps.load_state_dict({name: values[used] for name, values in parts.items()})
        return ramps

    def forward(self, rows: Tensor) -> Tensor:
        pieces = rows.gather(-1, self.sources.expand(*rows.shape[:-1], -1)).clamp_(self.lows, self.highs)
        return torch.addcmul(self.offsets, pieces, self.scales)


class GatedBlock(nn.Module):
    """A gated residual block."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.widen, self.narrow = nn.Linear(width, 2 * width), nn.Linear(width, width)
        self.dropout = LockedDropout(dropout)

    def forward(self, values: Tensor) -> Tensor:
        gate, value = self.widen(functional.layer_norm(values, values.shape[-1:])).chunk(2, -1)
        return values + self.narrow(self.dropout(functional.silu(gate) * value))


class LockedDropout(nn.Dropout):
    """One mask for all steps of a sequence. Drawing a mask for each step takes a CPU a quarter longer."""

    def forward(self, values: Tensor) -> Tensor:
        return values * super().forward(torch.ones_like(values[:1])) if self.training and self.p else values


class Compact(SequenceNetwork):
    """Encodes a row, adds what a GRU remembers of the earlier ones, and refines that in gated residual blocks."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self.state_size = shape, shape.memory
        self.ramps = PiecewiseLinear(shape.ramps)
        self.dropout = LockedDropout(shape.dropout)
        self.encode = nn.Linear(shape.ramps, shape.width)
        self.remember = nn.GRU(shape.width, shape.memory)
        self.recall = nn.Linear(shape.memory, shape.width)
        self.blocks = nn.Sequential(*(GatedBlock(shape.width, shape.dropout) for _ in range(shape.blocks)))
        self.decide = nn.Linear(shape.width, shape.outputs)

    @classmethod
    def for_rows(cls, shape: Shape, rows: Tensor, bin_edges: BinEdges | None = None) -> "Compact":
        """An untrained one whose ramps are fitted to these training rows."""
        ramps = PiecewiseLinear.for_rows(rows, bin_edges)
        network = cls(replace(shape, ramps=len(ramps.sources)))
        network.ramps = ramps
        return network

    def forward(self, rows: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        encoded = self.dropout(functional.silu(self.encode(self.dropout(self.ramps(rows)))))
        states, _ = self.remember(encoded.float(), state[None])
        return self.decide(self.blocks(encoded + self.recall(states))), states[-1]
