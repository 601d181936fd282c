"""What a dataset holds: the paper's Table 1, the share of each label, and why files were left out."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..gamedata.units import Race
from . import msc
from .catalog import ACTIONS, MATCHUPS, NOTHING, RACES
from .migration import opened_paths
from .reader import Dataset
from .sample import paper_rows
from .split import SPLITS
from .store import Entry, count_unknown, read_file_log


def describe(dataset: Dataset) -> dict[str, Any]:
    """Everything that `carl dataset info` prints. Shares are of the paper's rows, for each race."""
    index = dataset.index()
    games = Counter((row["split"], row["matchup"]) for row in {row["game"]: row for row in index}.values())
    players = Counter((row["split"], row["won"]) for row in index)
    skipped, stored = _skipped(dataset), dataset.stored_games().values()
    labels: dict[Race, Counter[str]] = {race: Counter() for race in RACES}
    for race, names, numbers in _labels(dataset):
        labels[race].update({names[at]: count for at, count in enumerate(np.bincount(numbers).tolist()) if count})
    return {
        "settings": dataset.settings,
        "games": games.total(),
        "engines": dict(dataset.engines()),
        "matchups": {each: sum(games[split, each] for split in SPLITS) for each in MATCHUPS},
        "splits": {
            split: {each: games[split, each] for each in MATCHUPS}
            | {"winners": players[split, True], "losers": players[split, False]}
            for split in SPLITS
        },
        "rows": {race.name.title(): counts.total() for race, counts in labels.items()},
        "labels": {
            race.name.title(): {name: count / counts.total() for name, count in counts.most_common()}
            for race, counts in labels.items()
        },
        "skipped": dict(Counter(entry["reason"] for entry in skipped).most_common()),
        "skipped_files": [{key: entry[key] for key in ("source", "reason", "detail")} for entry in skipped],
        "unknown_names": count_unknown(stored),
        "outdated_games": sum(game.is_outdated for game in stored),
    }


def _skipped(dataset: Dataset) -> list[Entry]:
    file_log = read_file_log(dataset.folder)
    opened = opened_paths(file_log) if dataset.version == 1 else set()
    return [entry for name, entry in file_log.items() if entry["reason"] and name not in opened]


def _labels(dataset: Dataset) -> Iterator[tuple[Race, tuple[str, ...], NDArray[np.int64]]]:
    if dataset.is_imported:
        names = (NOTHING, *(f"MSC action {number}" for number in range(max(msc.ACTIONS.values()))))
        for table in dataset.tables():
            for race, numbers in zip(table["race"].to_pylist(), table["label"], strict=True):
                yield Race[race.upper()], names, numbers.values.to_numpy()
        return
    for game in dataset.games():
        for view in game.views:
            yield view.record.race, ACTIONS[view.record.race], paper_rows(view.record, game.opponent(view)).labels
