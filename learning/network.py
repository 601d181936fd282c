"""Our network: a small recurrent one, so that each new row of a game costs the same."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

LEAST_SPREAD = 0.1
"""Inputs are scaled by their spread, but by no less than this, or a rare unit would shout."""
SAMPLE_ROWS = 20_000
LEAST_EXPONENT = -20
"""Far lower ones give denormal numbers, on which a CPU is slow."""
NEAR, AT_ONCE = 8, 150
"""A timer is the root of its share of 448 loops. These make curves that halve in 7 loops and in 2."""


class Network(nn.Module):
    """Takes rows as [step, lane, column] and a state as [lane, state_size]. Gives logits and the next state."""

    shape: Any
    """A dataclass of all that is needed to make it again, with `inputs` and `outputs`."""
    state_size: int

    def blank_state(self, lanes: int) -> Tensor:
        return next(self.parameters()).new_zeros(lanes, self.state_size)


@dataclass(frozen=True)
class Shape:
    inputs: int
    outputs: int
    width: int
    memory: int
    """The size of the GRU."""
    blocks: int
    timers: int = 0
    """How many of the inputs, at their end, are times to or since a finish."""
    dropout: float = 0.0


class Compact(Network):
    """Encodes a row, adds what a GRU remembers of the earlier ones, and refines that in gated residual blocks."""

    centre: Tensor
    spread: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self.state_size = shape, shape.memory
        self.register_buffer("centre", torch.zeros(shape.inputs + shape.timers))
        self.register_buffer("spread", torch.ones(shape.inputs + shape.timers))
        self.encode = nn.Linear(shape.inputs + shape.timers, shape.width)
        self.remember = nn.GRU(shape.width, shape.memory)
        self.recall = nn.Linear(shape.memory, shape.width)
        self.blocks = nn.ModuleList(_Block(shape.width, shape.dropout) for _ in range(shape.blocks))
        self.decide = nn.Linear(shape.width, shape.outputs)

    @classmethod
    def for_rows(cls, shape: Shape, rows: Tensor) -> "Compact":
        """An untrained one that takes the centre and the spread of each input from these training rows."""
        network = cls(shape)
        sample = network._sharpen(rows[:: 1 + len(rows) // SAMPLE_ROWS].float())
        network.centre.copy_(sample.mean(0))
        network.spread.copy_(sample.std(0, correction=0).clamp(min=LEAST_SPREAD))
        return network

    def forward(self, rows: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        now = functional.silu(self.encode((self._sharpen(rows) - self.centre) / self.spread))
        now = _thinned(now, self.shape.dropout) if self.training else now
        memories, last = self.remember(now.float(), state[None])
        now = now + self.recall(memories)
        for block in self.blocks:
            now = block(now)
        return self.decide(now), last[0]

    def _sharpen(self, rows: Tensor) -> Tensor:
        """A queue starts its next unit in the loop when the last one is done, so a timer says most when near zero."""
        if not self.shape.timers:
            return rows
        rest, timers = rows.tensor_split([-self.shape.timers], -1)
        return torch.cat(
            [rest, (NEAR * timers + 1).reciprocal(), (-AT_ONCE * timers * timers).clamp(min=LEAST_EXPONENT).exp()], -1
        )


class _Block(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.widen = nn.Linear(width, 2 * width)
        self.narrow = nn.Linear(width, width)

    def forward(self, now: Tensor) -> Tensor:
        gate, value = self.widen(functional.layer_norm(now, now.shape[-1:])).chunk(2, -1)
        inner = functional.silu(gate) * value
        return now + self.narrow(_thinned(inner, self.dropout) if self.training else inner)


def _thinned(values: Tensor, share: float) -> Tensor:
    """Dropout with one mask for all of a lane's steps. Drawing a mask for each step takes a CPU a quarter longer."""
    return values * functional.dropout(torch.ones_like(values[:1]), share) if share else values
