"""The rows of a dataset that was imported from MSC's published features."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..gamedata.units import Race

ACTIONS = {Race.TERRAN: 75, Race.PROTOSS: 61, Race.ZERG: 74}
"""With "do nothing", which is MSC's last label and becomes 0 here."""


@dataclass(frozen=True)
class MscSide:
    game: str
    race: Race
    enemy_race: Race
    won: bool
    features: NDArray[np.float32]
    labels: NDArray[np.int64]


def from_table(table: pa.Table) -> Iterator[MscSide]:
    for at, row in enumerate(table.select(["game", "race", "enemy_race", "won", "width"]).to_pylist()):
        labels, places, values = (table[name][at].values.to_numpy() for name in ("label", "place", "value"))
        features = np.zeros((len(labels), row["width"]), np.float32)
        features.flat[places] = values
        races = (Race[row[name].upper()] for name in ("race", "enemy_race"))
        yield MscSide(row["game"], next(races), next(races), row["won"], features, labels.astype(np.int64))
