"""What the win network says of the enemy beside the chance of winning, and how its outputs are laid out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..common.immutable import Immutable
from ..dataset.catalog import OF_RACE, RACES, Thing
from ..dataset.columns import COLUMNS
from ..gamedata.units import Race

HORIZONS = {"soon": 900, "later": 4000}
"""In loops: about the time to make a unit, and about the life of an army that is ordered now."""
LOG_OFFSET, MOST_LOG = -3.0, 5.5
"""An output is the log of a count, less the first: most counts are near 0."""

ESTIMATED: dict[Race, list[tuple[str, Thing]]] = {
    race: [
        *(("hidden", thing) for thing in OF_RACE[race] if thing.is_research or f"known_{thing.name}" in COLUMNS),
        *((when, thing) for when in HORIZONS for thing in OF_RACE[race] if thing.is_army),
    ]
    for race in RACES
}
OUTPUTS = ("won", *(f"{when}_{thing.name}" for race in RACES for when, thing in ESTIMATED[race]))


@dataclass(frozen=True)
class EnemyForecast(Immutable):
    """Expected counts, by name."""

    hidden: Mapping[str, float]
    """The units, workers and structures that the enemy has and we have not seen. For research, its probability."""
    soon: Mapping[str, float]
    """The army that it will add in the next 40 seconds."""
    later: Mapping[str, float]
    """In the next three minutes."""
    known: Mapping[str, float] = field(default_factory=dict)
    """What we have seen, however long ago, and not seen die. The enemy has about this and `hidden`."""


class ForecastReader(Immutable):
    def __init__(self, outputs: Sequence[str]) -> None:
        """`outputs` are a network's own names for them."""
        places = {name: at for at, name in enumerate(outputs)}
        self._layouts = {}
        for race, estimated in ESTIMATED.items():
            had = [(when, thing) for when, thing in estimated if f"{when}_{thing.name}" in places]
            self._layouts[race] = (
                np.array([places[f"{when}_{thing.name}"] for when, thing in had], np.intp),
                np.array([0 if thing.is_research else MOST_LOG for _, thing in had], np.float32),
                [[thing.name for each, thing in had if each == when] for when in ("hidden", *HORIZONS)],
            )

    def read(self, logits: NDArray[np.float32], race: Race, known: Mapping[str, float]) -> EnemyForecast:
        places, most, names = self._layouts[race]
        counts = iter(np.exp(np.minimum(logits[places] + LOG_OFFSET, most)).tolist())
        hidden, soon, later = (dict(zip(part, counts, strict=False)) for part in names)
        return EnemyForecast(hidden, soon, later, known)
