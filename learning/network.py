"""Our network: a small recurrent one, so that each new row of a game costs the same."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

LEAST_SPREAD = 0.1
"""Inputs are scaled by their spread, but by no less than this, or a rare unit would shout."""


class Network(nn.Module):
    """Takes rows as [step, lane, column] and a state as [lane, state_size]. Gives logits and the next state."""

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
    dropout: float = 0.0


class Compact(Network):
    """Encodes a row, adds what a GRU remembers of the earlier ones, and refines that in gated residual blocks."""

    centre: Tensor
    spread: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self.state_size = shape, shape.memory
        self.register_buffer("centre", torch.zeros(shape.inputs))
        self.register_buffer("spread", torch.ones(shape.inputs))
        self.encode = nn.Linear(shape.inputs, shape.width)
        self.remember = nn.GRU(shape.width, shape.memory)
        self.recall = nn.Linear(shape.memory, shape.width)
        self.blocks = nn.ModuleList(_Block(shape.width, shape.dropout) for _ in range(shape.blocks))
        self.decide = nn.Linear(shape.width, shape.outputs)

    def standardise(self, rows: Tensor) -> None:
        """Take the centre and the spread of each input from these training rows."""
        self.centre.copy_(rows.mean(0))
        self.spread.copy_(rows.std(0, correction=0).clamp(min=LEAST_SPREAD))

    def forward(self, rows: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        now = functional.silu(self.encode((rows - self.centre) / self.spread))
        now = functional.dropout(now, self.shape.dropout, self.training)
        memories, last = self.remember(now.float(), state[None])
        now = now + self.recall(memories)
        for block in self.blocks:
            now = block(now)
        return self.decide(now), last[0]


class _Block(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.widen = nn.Linear(width, 2 * width)
        self.narrow = nn.Linear(width, width)

    def forward(self, now: Tensor) -> Tensor:
        gate, value = self.widen(functional.layer_norm(now, now.shape[-1:])).chunk(2, -1)
        return now + self.narrow(functional.dropout(functional.silu(gate) * value, self.dropout, self.training))
