"""Rows of features and labels as plain tables, for those who train with other tools."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ..common.errors import InputError
from ..common.files import whole_file
from ..common.outputs import Output
from ..gamedata.units import Race
from .catalog import ACTIONS, RACES
from .columns import BUILD, FEATURE_VERSION, PAPER_BUILD, PAPER_WIN, SCOUTING, WIN_IN_REPLAYS, Columns
from .examples import Task, task_rows
from .features import Figures, features
from .game import ParsedGame, PlayerView
from .reader import Dataset
from .row_ids import ROW_ID, row_ids
from .sample import start_rows, win_loops

VERSION = 3
"""Versions 1 and 2 have only the paper's rows. In version 1 a file has only the columns of its own matchup."""
VIEWS_A_ROW_GROUP = 32
_COMMAND = "dataset export"
_MARK = b"written_by_carl"

Group = Sequence[tuple[ParsedGame, PlayerView]]
"""Views with one race and one enemy race."""


@dataclass(frozen=True)
class ExportedRows:
    """Those that `carl evaluate` scores, or those of the paper's protocol."""

    task: Task
    is_paper: bool = False

    def of_view(
        self, game: ParsedGame, view: PlayerView, columns: Columns
    ) -> tuple[NDArray[np.int64], NDArray[np.int64] | None, Figures]:
        """Their loops, their labels for the build task, and their features."""
        if self.is_paper:
            (loops, labels), starts = task_rows(game, view, self.task), None
        elif self.task == "win":
            loops, labels, starts = win_loops(view.record), None, None
        else:
            rows = start_rows(view.record)
            loops, labels, starts = rows.loops, rows.labels, rows.starts
        return loops, labels, features(view.record, loops, columns, starts)


@cache
def _columns(rows: ExportedRows) -> Columns:
    """The paper's vector, and on the scored rows all that our networks may read too."""
    paper, ours = (
        (PAPER_WIN, WIN_IN_REPLAYS.names + SCOUTING.names) if rows.task == "win" else (PAPER_BUILD, BUILD.names)
    )
    return paper if rows.is_paper else Columns(dict.fromkeys(paper.names + ours))


@cache
def _varying(rows: ExportedRows, race: Race, enemy_race: Race) -> Columns:
    return _columns(rows).of_matchup(race, enemy_race)


def export(dataset: Dataset, folder: Path, rows: ExportedRows, split: str | None = None) -> dict[str, int]:
    """Write one Parquet file for each race and enemy race. Returns the rows in each file.

    The files take their names only at the end, so an export that is stopped leaves the folder as it was.
    """
    if dataset.is_imported:
        raise InputError(f"{dataset.folder} holds MSC's own features, which have no names; export a built dataset")
    _earlier_export(folder)
    writers: dict[str, pq.ParquetWriter] = {}
    written: Counter[str] = Counter()
    with ExitStack() as stack:
        for name, group in _row_groups(dataset.games(split)):
            table = _table(group, rows)
            if name not in writers:
                file = stack.enter_context(whole_file(folder / name))
                repeating = _dictionary_columns(group, rows)
                writer = pq.ParquetWriter(file, table.schema, compression="zstd", use_dictionary=repeating)
                writers[name] = stack.enter_context(writer)
            writers[name].write_table(table)
            written[name] += table.num_rows
        for name, writer in writers.items():
            writer.add_key_value_metadata({_MARK: _mark(name, written[name], len(writer.schema))})
        for path in _earlier_export(folder):
            if path.name not in writers:
                path.unlink()
    return dict(sorted(written.items()))


def _earlier_export(folder: Path) -> list[Path]:
    """Anything else in the folder is refused, since a reader of the folder would take it for more rows."""
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(".")] if folder.exists() else []
    except OSError as error:
        raise InputError(f"cannot use {folder}: {error.strerror}; give --out a folder that you can write") from error
    try:
        for path in paths:
            Output(path, _COMMAND, _is_exported).check()
    except InputError as error:
        raise InputError(f"{folder} is in use: {error}") from error
    if any(path.suffix != ".parquet" for path in paths):
        raise InputError(f"{folder} is in use; give --out a new or empty folder")
    Output(folder / "Terran_vs_Terran.parquet", _COMMAND, _is_exported).check()  # Whether it can be written at all.
    return paths


def _is_exported(path: Path) -> bool:
    try:
        facts = pq.read_metadata(path)
    except (OSError, pa.ArrowException):
        return False
    return bool((facts.metadata or {}).get(_MARK) == _mark(path.name, facts.num_rows, facts.num_columns))


def _mark(name: str, rows: int, columns: int) -> bytes:
    return f"{name}: {rows} rows, {columns} columns".encode(errors="replace")


def _row_groups(games: Iterable[ParsedGame]) -> Iterator[tuple[str, Group]]:
    """Each with the name of its file."""
    waiting = defaultdict(list)
    for game in games:
        for view in game.views:
            name = f"{view.record.race.name.title()}_vs_{view.record.enemy_race.name.title()}.parquet"
            waiting[name].append((game, view))
            if len(waiting[name]) == VIEWS_A_ROW_GROUP:
                yield name, waiting.pop(name)
    yield from waiting.items()


def _dictionary_columns(group: Group, rows: ExportedRows) -> list[str]:
    """The other features are constant, and are written three times as fast without a dictionary."""
    record = group[0][1].record
    return ["game", "player", "split", "game_loop", "action", *_varying(rows, record.race, record.enemy_race).names]


def _table(group: Group, rows: ExportedRows) -> pa.Table:
    race, enemy_race = group[0][1].record.race, group[0][1].record.enemy_race
    columns = _varying(rows, race, enemy_race)
    loops, labels, vectors = zip(*(rows.of_view(game, view, columns) for game, view in group), strict=True)
    facts = [{"game": game.id, "player": view.player, "split": game.split, "won": view.won} for game, view in group]
    of_rows = pa.Table.from_pylist(facts).take(np.repeat(np.arange(len(group)), list(map(len, loops))))
    table = dict(zip(of_rows.column_names, of_rows.columns, strict=True)) | {"game_loop": np.concatenate(loops)}
    if not rows.is_paper:
        ids = [name for game, view in group for name in row_ids(game, view, rows.task)]
        table = {ROW_ID: pa.array(ids, pa.string()), **table}
    if rows.task == "build":
        table["action"] = pa.array(ACTIONS[race]).take(np.concatenate(labels))
    by_column = np.empty((len(columns), of_rows.num_rows), np.float32)
    np.concatenate([each.T for each in vectors], axis=1, out=by_column)
    # Readers of a folder take its columns from one file, so each has them all. Those of other races are truly zero.
    zeros, ones = (pa.array(np.full(of_rows.num_rows, value, np.float32)) for value in (0, 1))
    table |= dict.fromkeys(_columns(rows).names, zeros)
    table |= dict(zip(columns.names, by_column, strict=True))
    for side, own in (("race", race), ("enemy_race", enemy_race)):
        table |= {f"{side}_{each.name.lower()}": ones if each is own else zeros for each in RACES}
    about = {"version": str(VERSION), "feature_version": str(FEATURE_VERSION), "task": rows.task}
    return pa.table(table, metadata={**about, "rows": "paper" if rows.is_paper else "scored"})
