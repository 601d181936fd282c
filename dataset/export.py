"""The global vectors as plain tables, for those who train with other tools."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dataset.catalog import ACTIONS
from dataset.columns import FEATURE_VERSION
from dataset.examples import Task, paper_columns, task_rows
from dataset.features import features
from dataset.game import Game, View
from dataset.reader import Dataset
from gamedata.files import whole_file
from gamedata.names import InputError

VIEWS_A_ROW_GROUP = 32

Group = Sequence[tuple[Game, View]]
"""Views with one race and one enemy race."""


def export(dataset: Dataset, folder: Path, task: Task) -> dict[str, int]:
    """Write the paper's rows to one Parquet file for each race and enemy race. Returns the rows in each file.

    The files take their names only at the end, so an export that is stopped leaves none.
    """
    if dataset.is_imported:
        raise InputError(f"{dataset.folder} holds MSC's own features, which have no names; export a built dataset")
    _check_unused(folder)
    writers: dict[str, pq.ParquetWriter] = {}
    written: Counter[str] = Counter()
    with ExitStack() as stack:
        for name, group in _row_groups(dataset.games()):
            table = _table(group, task)
            if name not in writers:
                file = stack.enter_context(whole_file(folder / name))
                writers[name] = stack.enter_context(pq.ParquetWriter(file, table.schema, compression="zstd"))
            writers[name].write_table(table)
            written[name] += table.num_rows
    return dict(sorted(written.items()))


def _check_unused(folder: Path) -> None:
    try:
        if folder.exists() and (folder.is_file() or any(not path.name.startswith(".") for path in folder.iterdir())):
            raise InputError(f"{folder} is in use; give --out a new or empty folder")
    except OSError as error:
        raise InputError(f"cannot use {folder}: {error.strerror}; give --out a folder that you can write") from error


def _row_groups(games: Iterable[Game]) -> Iterator[tuple[str, Group]]:
    """Each with the name of its file."""
    waiting = defaultdict(list)
    for game in games:
        for view in game.views:
            name = f"{view.record.race.name.title()}_vs_{view.record.enemy_race.name.title()}.parquet"
            waiting[name].append((game, view))
            if len(waiting[name]) == VIEWS_A_ROW_GROUP:
                yield name, waiting.pop(name)
    yield from waiting.items()


def _table(group: Group, task: Task) -> pa.Table:
    records = [view.record for _, view in group]
    columns = paper_columns(task, records[0].race, records[0].enemy_race)
    loops, labels = zip(*(task_rows(game, view, task) for game, view in group), strict=True)
    facts = [{"game": game.id, "player": view.player, "split": game.split, "won": view.won} for game, view in group]
    of_rows = pa.Table.from_pylist(facts).take(np.repeat(np.arange(len(group)), list(map(len, loops))))
    table = dict(zip(of_rows.column_names, of_rows.columns, strict=True)) | {"game_loop": np.concatenate(loops)}
    if task == "build":
        table["action"] = pa.array(ACTIONS[records[0].race]).take(np.concatenate(labels))
    by_column = np.empty((len(columns), of_rows.num_rows), np.float32)
    np.concatenate([features(*each, columns).T for each in zip(records, loops, strict=True)], axis=1, out=by_column)
    table |= dict(zip(columns.names, by_column, strict=True))
    return pa.table(table, metadata={"feature_version": str(FEATURE_VERSION)})
