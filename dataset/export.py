"""The global vectors as plain tables, for those who train with other tools."""

from collections.abc import Iterator
from itertools import chain, islice, product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dataset.catalog import ACTIONS, RACES, matchup
from dataset.columns import FEATURE_VERSION
from dataset.examples import Task, paper_columns, task_rows
from dataset.features import features
from dataset.game import Game, View
from dataset.reader import Dataset
from gamedata.files import whole_file
from gamedata.names import InputError

VIEWS_A_ROW_GROUP = 32


def export(dataset: Dataset, folder: Path, task: Task) -> dict[str, int]:
    """Write the paper's rows to one Parquet file for each race and enemy race. Returns the rows in each file."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is in use; give --out a new or empty folder")
    written = {}
    for race, enemy_race in product(RACES, RACES):
        name = f"{race.name.title()}_vs_{enemy_race.name.title()}.parquet"
        tables = (
            _table(game, view, task)
            for game in dataset.games(matchup=matchup(race, enemy_race))
            for view in game.views
            if view.record.race is race
        )
        if (first := next(tables, None)) is not None:
            with whole_file(folder / name) as file, pq.ParquetWriter(file, first.schema, compression="zstd") as writer:
                written[name] = 0
                for some in _gathered(chain([first], tables)):
                    writer.write_table(some)
                    written[name] += some.num_rows
    return written


def _gathered(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    while some := list(islice(tables, VIEWS_A_ROW_GROUP)):
        yield pa.concat_tables(some)


def _table(game: Game, view: View, task: Task) -> pa.Table:
    record = view.record
    loops, labels = task_rows(game, view, task)
    columns = paper_columns(task, record.race, record.enemy_race)
    facts = {"game": game.id, "player": view.player, "split": game.split, "won": view.won}
    table = {name: pa.repeat(value, len(loops)) for name, value in facts.items()} | {"game_loop": loops}
    if labels is not None:
        table["action"] = pa.array(ACTIONS[record.race]).take(labels)
    table |= dict(zip(columns.names, np.ascontiguousarray(features(record, loops, columns).T), strict=True))
    return pa.table(table, metadata={"feature_version": str(FEATURE_VERSION)})
