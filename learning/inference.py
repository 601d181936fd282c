"""A trained `Compact` network as NumPy arrays, for one row at a time.

Most of torch's time for one row goes into the calls, so a whole query takes two fifths less this way.
A process that is sent one in a pickle never loads torch.
"""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ..common.immutable import Immutable
from .enemy import ForecastReader
from .legal import ActionMask

if TYPE_CHECKING:
    from .weights import Model

Vector = NDArray[np.float32]

NORM_EPSILON = 1e-5
"""That of torch's layer norm."""


class Predictor(Immutable):
    """The arithmetic of `Compact.forward`. A test holds the two together."""

    def __init__(self, model: "Model") -> None:
        self.columns, self.actions = model.columns, model.actions
        arrays = {name: values.cpu().numpy() for name, values in model.network.state_dict().items()}

        def linear(layer: str) -> tuple[Vector, Vector]:
            return arrays[f"{layer}.weight"], arrays[f"{layer}.bias"]

        self.blank_state = np.zeros(model.network.state_size, np.float32)
        self._ramps = [arrays[f"ramps.{name}"] for name in ("sources", "lows", "highs", "scales", "offsets")]
        self._encode, self._recall, self._decide = linear("encode"), linear("recall"), linear("decide")
        self._from_input = arrays["remember.weight_ih_l0"], arrays["remember.bias_ih_l0"]
        self._from_state = arrays["remember.weight_hh_l0"], arrays["remember.bias_hh_l0"]
        blocks = range(model.network.shape.blocks)
        self._blocks = [(linear(f"blocks.{block}.widen"), linear(f"blocks.{block}.narrow")) for block in blocks]

    @cached_property
    def mask(self) -> ActionMask:
        return ActionMask(self.actions, self.columns)

    @cached_property
    def forecasts(self) -> ForecastReader:
        return ForecastReader(self.actions)

    def read(self, row: Vector, state: Vector) -> tuple[Vector, Vector]:
        """The row encoded, and the GRU's state after it."""
        sources, lows, highs, scales, offsets = self._ramps
        encoded = _silu(_linear(self._encode, np.minimum(np.maximum(row[sources], lows), highs) * scales + offsets))
        size, new, old = len(state), _linear(self._from_input, encoded), _linear(self._from_state, state)
        gates = expit(new[: 2 * size] + old[: 2 * size])
        reset, keep = gates[:size], gates[size:]
        candidate = np.tanh(new[2 * size :] + reset * old[2 * size :])
        return encoded, candidate + keep * (state - candidate)

    def logits(self, encoded: Vector, state: Vector) -> Vector:
        now, width = encoded + _linear(self._recall, state), len(encoded)
        for widen, narrow in self._blocks:
            centred = now - now.sum() / width
            wide = _linear(widen, centred / math.sqrt(centred.dot(centred) / width + NORM_EPSILON))
            now = now + _linear(narrow, _silu(wide[:width]) * wide[width:])
        return _linear(self._decide, now)

    def run(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """The logits of each row of one game, from its start."""
        state, logits = self.blank_state, []
        for row in rows:
            encoded, state = self.read(row, state)
            logits.append(self.logits(encoded, state))
        return np.array(logits)

    def ranked(self, logits: Vector, allowed: NDArray[np.bool_]) -> list[tuple[str, float]]:
        """The allowed actions, likeliest first, with probabilities that add up to 1."""
        places = (-logits).argsort(kind="stable")
        places = places[allowed[places]]
        odds = np.exp(logits[places] - logits[places[:1]])
        return list(zip(map(self.actions.__getitem__, places.tolist()), (odds / odds.sum()).tolist(), strict=True))


def _linear(layer: tuple[Vector, Vector], values: Vector) -> Vector:
    weight, bias = layer
    return weight.dot(values) + bias


def _silu(values: Vector) -> Vector:
    return values * expit(values)
