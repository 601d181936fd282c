"""Games as Arrow tables, one row for each player's view, and back."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..gamedata.units import Race
from .game import ParsedGame, PlayerView
from .record import EVENT, PARSER_VERSION, STATS, PlayerRecord

EVENT_FIELDS = EVENT.names or ()
FACTS = pa.schema(
    [
        *((name, pa.string()) for name in ("game", "split", "matchup", "race", "enemy_race")),
        ("won", pa.bool_()),
        ("player", pa.int8()),
        ("loops", pa.int32()),
        ("apm", pa.float32()),
        ("mmr", pa.int64()),
        *((name, pa.string()) for name in ("map", "source", "engine")),
        ("base_build", pa.int64()),
        ("observed", pa.bool_()),
        *((name, pa.int32()) for name in ("enemy_race_loop", "home_x", "home_y")),
    ]
)
"""The columns that hold one value. The others hold a list: a figure at each report, or a field of each event."""
RISING = ("event_loop", "stat_loop", "place", *STATS)
"""Lists whose neighbours are close, which Parquet stores best as differences."""
SMALL = ("event_kind", "event_thing", "event_x", "event_y")
"""Lists of bytes, which Parquet widens to 32 bits unless it keeps a dictionary of them."""


def to_table(games: Sequence[ParsedGame]) -> pa.Table:
    views = [view for game in games for view in game.views]
    records = [view.record for view in views]
    table = pa.Table.from_pylist([_facts(game, view) for game in games for view in game.views], FACTS)
    stats = np.concatenate([np.empty((0, len(STATS)), np.int32), *(record.stats for record in records)])
    stat_loops = np.concatenate([np.empty(0, np.int32), *(record.stat_loops for record in records)])
    events = np.concatenate([np.empty(0, EVENT), *(record.events for record in records)])
    reports, happenings = (np.cumsum([0, *(len(getattr(r, name)) for r in records)]) for name in ("stats", "events"))
    lists = {
        "stat_loop": _lists(reports, stat_loops),
        **{name: _lists(reports, stats[:, at]) for at, name in enumerate(STATS)},
        **{f"event_{field}": _lists(happenings, events[field]) for field in EVENT_FIELDS},
        "frame_loop": pa.array([list(view.frames) for view in views], pa.list_(pa.int32())),
        "frame": pa.array([list(view.frames.values()) for view in views], pa.list_(pa.binary())),
    }
    table = pa.table(dict(zip(table.column_names, table.columns, strict=True)) | lists)
    return with_parser_columns(table, PARSER_VERSION, [record.unknown for record in records])


def with_parser_columns(table: pa.Table, parser: int, unknown: Sequence[Sequence[str]] = ()) -> pa.Table:
    """The version of the parser that made the rows, and the names that it did not know. Version 1 has neither."""
    table = table.append_column("parser", pa.array([parser] * table.num_rows, pa.int16()))
    return table.append_column("unknown", pa.array(unknown or [()] * table.num_rows, pa.list_(pa.string())))


def with_columns(table: pa.Table, **texts: list[str]) -> pa.Table:
    """With other values in some columns of text."""
    for name, values in texts.items():
        table = table.set_column(table.column_names.index(name), name, pa.array(values, pa.string()))
    return table


def from_table(table: pa.Table) -> Iterator[ParsedGame]:
    reports, stat_loops = _flat(table, "stat_loop")
    stats = np.column_stack([_flat(table, name)[1] for name in STATS])
    happenings, loops = _flat(table, "event_loop")
    events = np.empty(len(loops), EVENT)
    for field in EVENT_FIELDS:
        events[field] = _flat(table, f"event_{field}")[1]

    def view(at: int, row: dict[str, Any]) -> PlayerView:
        reported, happened = (slice(ends[at], ends[at + 1]) for ends in (reports, happenings))
        record = PlayerRecord(
            *(Race[row["race"].upper()], Race[row["enemy_race"].upper()], row["enemy_race_loop"]),
            *((row["home_x"], row["home_y"]), row["loops"], row["observed"]),
            *(stat_loops[reported], stats[reported], events[happened]),
            tuple(table["unknown"][at].as_py()) if "unknown" in table.column_names else (),
        )
        frames = dict(zip(table["frame_loop"][at].as_py(), table["frame"][at].as_py(), strict=True))
        return PlayerView(row["player"], row["won"], record, row["apm"], row["mmr"], frames)

    for game, together in groupby(enumerate(table.select(FACTS.names).to_pylist()), lambda each: each[1]["game"]):
        rows = list(together)
        facts = rows[0][1]
        views = tuple(view(at, row) for at, row in rows)
        yield ParsedGame(game, facts["source"], facts["map"], facts["base_build"], facts["engine"], views)


def rows_where(table: pa.Table, wanted: list[bool]) -> pa.Table:
    """Filtering copies the table and loads pyarrow.compute, and mostly every row is wanted."""
    return table if all(wanted) else table.filter(wanted) if any(wanted) else table.slice(0, 0)


def _facts(game: ParsedGame, view: PlayerView) -> dict[str, object]:
    record = view.record
    values = (
        *(game.id, game.split, game.matchup, record.race.name.title(), record.enemy_race.name.title()),
        *(view.won, view.player, record.loops, view.apm, view.mmr, game.map_name, game.source, game.engine),
        *(game.base_build, record.observed, record.enemy_race_loop, *record.home),
    )
    return dict(zip(FACTS.names, values, strict=True))


def _lists(ends: NDArray[np.int64], values: NDArray[Any]) -> pa.ListArray:
    return pa.ListArray.from_arrays(pa.array(ends, pa.int32()), pa.array(np.ascontiguousarray(values)))


def _flat(table: pa.Table, name: str) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """Where each row's list begins and ends, and the lists end to end."""
    column = table[name].combine_chunks()
    return np.cumsum([0, *column.value_lengths().to_pylist()]), column.flatten().to_numpy()
