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
_ONE_GRU: dict[str, Any] = {
    "has_biases": True,
    "num_layers": 1,
    "dropout": 0.0,
    "bidirectional": False,
    "batch_first": False,
}

Knots = Sequence[Sequence[float]]
"""For each input, the values at which it is cut into ramps: (0, 1) leaves it whole, and () leaves it out."""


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
    dropout: float = 0.0
    ramps: int = 0
    """`Compact.for_rows` fills this in."""


def sample_of(rows: Tensor) -> Tensor:
    return rows[:: 1 + len(rows) // SAMPLE_ROWS].float()


class Ramps(nn.Module):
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
    def for_rows(cls, rows: Tensor, knots: Knots | None = None) -> "Ramps":
        cuts = [(0, 1)] * rows.shape[1] if knots is None else knots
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
        return _cut(rows, *self.buffers())


def _cut(rows: Tensor, sources: Tensor, lows: Tensor, highs: Tensor, scales: Tensor, offsets: Tensor) -> Tensor:
    return torch.addcmul(offsets, rows.gather(-1, sources.expand(*rows.shape[:-1], -1)).clamp_(lows, highs), scales)


class Compact(Network):
    """Encodes a row, adds what a GRU remembers of the earlier ones, and refines that in gated residual blocks."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self.state_size = shape, shape.memory
        self.ramps = Ramps(shape.ramps)
        self.encode = nn.Linear(shape.ramps, shape.width)
        self.remember = nn.GRU(shape.width, shape.memory)
        self.recall = nn.Linear(shape.memory, shape.width)
        self.blocks = nn.ModuleList(_block(shape.width) for _ in range(shape.blocks))
        self.decide = nn.Linear(shape.width, shape.outputs)

    @classmethod
    def for_rows(cls, shape: Shape, rows: Tensor, knots: Knots | None = None) -> "Compact":
        """An untrained one whose ramps are fitted to these training rows."""
        ramps = Ramps.for_rows(rows, knots)
        network = cls(replace(shape, ramps=len(ramps.sources)))
        network.ramps = ramps
        return network

    def forward(self, rows: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        wiring = Wiring(self)
        encoded, states = wiring.read(rows, state)
        return wiring.answer(encoded, states), states[-1]


class Wiring:
    """The arithmetic of `Compact`, on its bare tensors. For one row, calling modules would take half as long again."""

    def __init__(self, network: Compact) -> None:
        self._is_training, self._dropout = network.training, network.shape.dropout * network.training
        self._ramps, self._blocks = list(network.ramps.buffers()), [list(each.parameters()) for each in network.blocks]
        self._encode, self._remember, self._recall, self._decide = (
            tuple(layer.parameters()) for layer in (network.encode, network.remember, network.recall, network.decide)
        )

    def read(self, rows: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """Each row encoded, and the state after each."""
        inputs = _thinned(_cut(rows, *self._ramps), self._dropout)
        encoded = _thinned(functional.silu(functional.linear(inputs, *self._encode)), self._dropout)
        states, _ = torch.gru(encoded.float(), state[None], self._remember, train=self._is_training, **_ONE_GRU)
        return encoded, states

    def answer(self, encoded: Tensor, states: Tensor) -> Tensor:
        now = encoded + functional.linear(states, *self._recall)
        for widen, widen_bias, narrow, narrow_bias in self._blocks:
            gate, value = functional.linear(torch.layer_norm(now, now.shape[-1:]), widen, widen_bias).chunk(2, -1)
            now = now + functional.linear(_thinned(functional.silu(gate) * value, self._dropout), narrow, narrow_bias)
        return functional.linear(now, *self._decide)


def _block(width: int) -> nn.Module:
    return nn.ModuleDict({"widen": nn.Linear(width, 2 * width), "narrow": nn.Linear(width, width)})


def _thinned(values: Tensor, share: float) -> Tensor:
    """Dropout with one mask for all of a lane's steps. Drawing a mask for each step takes a CPU a quarter longer."""
    return values * functional.dropout(torch.ones_like(values[:1]), share) if share else values
