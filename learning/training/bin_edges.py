"""Where our networks cut each of their inputs into ramps."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ...dataset.columns import Columns
from ..network import BinEdges, sample_of

WIN_RAMPS = 4
FINE = (
    *("loop", "loops_since_start", "minerals_now", "vespene_now", "supply_used_now", "supply_free_now"),
    *("supply_free_soon", "workers_soon", "spare_workers", "own_Larva", "loops_since_larva"),
)
"""Build orders and prices turn on exact values of these, so they are cut at their quantiles."""
FINE_RAMPS = 16
BY_PREFIX = {
    "due": (0, 0.08, 0.25, 1),
    "done": (0, 0.08, 0.25, 1),
    "waited": (0, 0.1, 0.25, 1),
    "loops": (0, 0.15, 0.3, 0.5, 1),
}
"""A queue starts its next unit as the last is done, so a timer says most near zero: 0.08 is 3 loops of `due`."""
COUNTED = ("own", "queue")
"""The first of a thing matters more than the rest."""


def win_bin_edges(rows: Tensor) -> BinEdges:
    return [sorted({0, *_quantiles(values, WIN_RAMPS)[1:-1], 1}) for values in sample_of(rows).T]


def build_bin_edges(columns: Columns, rows: Tensor) -> BinEdges:
    bin_edges: list[Sequence[float]] = []
    for name, cap, values in zip(columns.names, columns.caps.tolist(), sample_of(rows).T, strict=True):
        prefix = name.split("_")[0]
        if name in FINE:
            bin_edges.append(sorted(set(_quantiles(values, FINE_RAMPS))))
        else:
            bin_edges.append((0, cap**-0.5, 1) if prefix in COUNTED else BY_PREFIX.get(prefix, (0, 1)))
    return bin_edges


def _quantiles(values: Tensor, pieces: int) -> list[float]:
    return values.quantile(torch.linspace(0, 1, pieces + 1), interpolation="nearest").tolist()
