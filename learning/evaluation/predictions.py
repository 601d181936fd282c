"""A file of predictions: checks that it has each scored row exactly once, and puts its rows in our networks' order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ...common.errors import InputError
from ...dataset.catalog import ACTIONS
from ...dataset.reader import Dataset
from ...dataset.row_ids import ROW_ID, ROW_ID_FORM
from ...dataset.split import split_of
from .prediction_tables import PredictionTable, first_few, read_prediction_table
from .rows import ModelTarget, ScoredRows

WIN_COLUMNS = {"win": "win_probability", "win_both": "win_both_probability"}
BUILD_COLUMNS = tuple(dict.fromkeys(action for actions in ACTIONS.values() for action in actions))
SUM_TOLERANCE = 0.04
"""Probabilities that were rounded to three places add up to 1 within this."""
FLOAT32_SUM_ERROR = 1e-5

Probabilities = dict[ModelTarget, NDArray[Any]]
"""For a win, one for each row. For a build, a column for each of the race's actions, then any other that is used."""


def read_predictions(
    path: Path, rows: Mapping[ModelTarget, ScoredRows], dataset: Dataset, split: str | None
) -> Probabilities:
    """The file's columns say what it predicts. `rows` are those of the split."""
    table = read_prediction_table(path, [*WIN_COLUMNS.values(), *BUILD_COLUMNS])
    probabilities: Probabilities = {}
    for key in _keys(path, table):
        targets = [target for target in rows if target.key == key]
        ids = [name for target in targets for name in rows[target].ids]
        order = _order(path, table.ids, ids, key, dataset, split)
        ends = np.cumsum([len(rows[target].ids) for target in targets])
        for target, places in zip(targets, np.split(order, ends[:-1]), strict=True):
            if len(places):
                read = _builds if target.race else _wins
                probabilities[target] = read(path, table, target, places)
    return probabilities


def predictions_bytes(probabilities: Probabilities, rows: Mapping[ModelTarget, ScoredRows]) -> bytes:
    """A Parquet file of the answers of our networks of one key, which `read_predictions` gives back exactly."""
    tables = []
    for target, values in probabilities.items():
        names = ACTIONS[target.race] if target.race else [WIN_COLUMNS[target.key]]
        columns = dict(zip(names, np.atleast_2d(values.T), strict=True))
        tables.append(pa.table({ROW_ID: rows[target].ids, **columns}))
    pq.write_table(pa.concat_tables(tables, promote_options="default"), sink := pa.BufferOutputStream())
    return bytes(sink.getvalue())


def _keys(path: Path, table: PredictionTable) -> list[str]:
    wins = [key for key, name in WIN_COLUMNS.items() if name in table.columns]
    actions = [name for name in table.columns if name in BUILD_COLUMNS]
    if wins and actions:
        raise InputError(
            f"{path} has both {WIN_COLUMNS[wins[0]]} and actions ({first_few(actions)}); write a file for each task"
        )
    if not (wins or actions):
        raise InputError(
            f"{path} has no predictions among its other columns ({first_few(table.other_columns) or 'none'}); "
            f"name one {WIN_COLUMNS['win']}, or name one after each action, such as Marine"
        )
    return wins or ["build"]


def _order(
    path: Path, given: pa.ChunkedArray, scored: Sequence[str], key: str, dataset: Dataset, split: str | None
) -> NDArray[np.int64]:
    """Where the file has each of the scored rows."""
    places = pc.index_in(given, pa.array(scored, pa.string())).fill_null(-1).to_numpy()
    if (places < 0).any():
        raise _unknown_rows(path, given.filter(places < 0).to_pylist(), key, dataset, split)
    counts = np.bincount(places, minlength=len(scored))
    if twice := [scored[at] for at in np.flatnonzero(counts > 1).tolist()]:
        raise InputError(f"{path} repeats {_counted(twice)}; keep one prediction for each")
    if missing := [scored[at] for at in np.flatnonzero(counts == 0).tolist()]:
        splits = {split_of(name.split("-")[1]) for name in given.to_pylist()}
        other = f", or give --split {min(splits)}" if len(splits) == 1 and not split else ""
        raise InputError(
            f"{path} lacks {_counted(missing)} of the {len(scored):,} in --split {split or 'all'}; "
            f"predict every row that carl dataset export gives{other}"
        )
    return np.argsort(places)


def _unknown_rows(path: Path, ids: Sequence[str], key: str, dataset: Dataset, split: str | None) -> InputError:
    """Tells of the rows that have the same cause as the first."""
    games, task = dataset.stored_games(), "build" if key == "build" else "win"
    causes = defaultdict(list)
    for name in ids:
        if not (parts := ROW_ID_FORM.fullmatch(name)):
            cause = f"with no valid {ROW_ID}; copy that column from carl dataset export"
        elif parts["task"] != task:
            cause = f"of the {parts['task']} task, but its columns predict the {task}; export with --task {task}"
        elif parts["game"] not in games:
            cause = f"of games that are not in {dataset.folder}; give the dataset that was exported"
        elif split not in (None, split_of(parts["game"])):
            cause = f"outside the {split} split; keep only that split's rows, or give the file's own --split"
        else:
            cause = f"that {dataset.folder} does not have; export it again, and predict those rows"
            cause += " whose game has both players" if key == "win_both" else ""
        causes[cause].append(name)
    cause, names = next(iter(causes.items()))
    return InputError(f"{path} has {_counted(names)} {cause}")


def _wins(path: Path, table: PredictionTable, target: ModelTarget, places: NDArray[np.int64]) -> NDArray[np.float64]:
    name = WIN_COLUMNS[target.key]
    chances = table.columns[name][places]
    if np.isnan(chances).any():
        ids = table.ids.take(places[np.isnan(chances)]).to_pylist()
        raise InputError(f"{path} has no {name} in {_counted(ids)}; predict every row")
    _check_range(path, table, name, places, chances)
    return chances


def _builds(path: Path, table: PredictionTable, target: ModelTarget, places: NDArray[np.int64]) -> NDArray[np.float32]:
    """An action that has no column, or an empty cell, gets 0. Another race's action is a guess like any other."""
    assert target.race
    columns = dict.fromkeys(ACTIONS[target.race], np.zeros(len(places), np.float32))
    for name, column in table.columns.items():
        values = np.where(np.isnan(values := column[places]), 0, values)
        _check_range(path, table, name, places, values)
        if values.any():
            columns[name] = values.astype(np.float32)
    probabilities = np.column_stack(list(columns.values()))
    sums = probabilities.sum(axis=1)
    if (is_off := abs(sums - 1) > SUM_TOLERANCE).any():
        others = [name for name in table.other_columns if name]
        raise InputError(
            f"{path} has {_valued(table, places[is_off], sums[is_off])} whose probabilities do not add up to 1; "
            "write those of all actions, unrounded"
            + (f", and check the columns that are not actions: {first_few(others)}" if others else "")
        )
    # So that rounding earns nothing, while a model's own figures stay as they are to the last bit.
    probabilities /= np.where(abs(sums - 1) > FLOAT32_SUM_ERROR, sums, 1)[:, None]
    return probabilities


def _check_range(
    path: Path, table: PredictionTable, name: str, places: NDArray[np.int64], values: NDArray[np.float64]
) -> None:
    if (is_out := (values < 0) | (values > 1)).any():
        raise InputError(
            f"{path} has {_valued(table, places[is_out], values[is_out])} whose {name} is not from 0 to 1; "
            "write probabilities, not logits or percentages"
        )


def _valued(table: PredictionTable, places: NDArray[np.int64], values: NDArray[Any]) -> str:
    ids = table.ids.take(places).to_pylist()
    return _counted([f"{name} = {value!s}" for name, value in zip(ids, values, strict=True)])


def _counted(rows: Sequence[str]) -> str:
    return f"{len(rows):,} {'row' if len(rows) == 1 else 'rows'} ({first_few(rows)})"
