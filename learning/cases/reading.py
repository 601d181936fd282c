"""Reads all that can be read of a case file of any version, and changes nothing in it."""

import contextlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from . import pages
from .parsing import Stored, parsed
from .schema import FORMAT_VERSION, LIBRARY_KEY, cases, check_format, games, libraries, metadata, revisions
from .values import Contents, Library

MOST_LOST_ROWS = 10**6
"""A larger gap comes from a damaged id."""

Rows = dict[sa.Table, list[Stored]]


class DamagedError(Exception):
    """SQLite cannot read the whole file."""


@contextlib.contextmanager
def finding_damage() -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        is_corrupt = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
        # Stored text that is not UTF-8 gives the one such error that is Python's own, and so has no code.
        if is_corrupt or (not code and isinstance(error.orig, sqlite3.OperationalError)):
            raise DamagedError from error
        raise
    except UnicodeDecodeError as error:  # SQLite's message quotes the bytes that it could not read.
        raise DamagedError from error


def checked_version(connection: sa.Connection, path: Path) -> int | None:
    """None for a file with no tables."""

    def pragma(name: str) -> Any:
        return connection.exec_driver_sql(f"PRAGMA {name}").scalar()

    if not sa.inspect(connection).get_table_names():
        return None
    check_format(path, pragma("application_id"), pragma("user_version"))
    if pragma("integrity_check") != "ok":
        raise DamagedError
    return pragma("user_version")


def contents_of(connection: sa.Connection, version: int = FORMAT_VERSION) -> Contents:
    rows: Rows = {table: [] for table in metadata.tables.values()}
    losses, inspector = [], sa.inspect(connection)
    for table in rows:
        held = {each["name"] for each in inspector.get_columns(table.name)} if inspector.has_table(table.name) else ()
        wanted = [column for column in table.columns if (column.info or table.info).get("since", 0) <= version]
        missing = [column for column in wanted if column.name not in held]
        if missing and ("id" not in held or len(held) >= len(wanted)):
            raise DamagedError  # Only a name is damaged, and the pages need none.
        losses += [f"the column {column}" for column in missing]
        if held:
            rows[table] = _select(connection, [column for column in table.columns if column.name in held])
    return _assembled(rows, losses)


def outline_of(connection: sa.Connection) -> Contents:
    """The games, and the libraries in the order of their ids, with neither cases nor revisions."""
    rows = {table: _select(connection, [*table.c]) for table in (libraries, games)}
    return _assembled({**rows, cases: [], revisions: []}, [])


def library_of(connection: sa.Connection, library_id: int) -> Library:
    rows = {table: _select(connection, [*table.c], table.c.library_id == library_id) for table in (cases, revisions)}
    own = _select(connection, [*libraries.c], libraries.c.id == library_id)
    (library,) = _assembled({**rows, libraries: own, games: []}, []).libraries
    return library


def salvaged(path: Path) -> Contents:
    """What is left of a file that SQLite cannot read."""
    data = path.read_bytes()
    if data.startswith(pages.HEADER) and any(data[68:72]):
        check_format(path, int.from_bytes(data[68:72]), int.from_bytes(data[60:64]))
    found: dict[sa.Table, dict[int, Stored]] = {table: {} for table in metadata.tables.values()}
    indexed: list[Stored] = []
    for row_id, values in pages.records(data):
        if row_id is not None and (table := _table_of(values)) is not None:
            found[table][row_id] = dict(zip(table.columns.keys(), values, strict=False)) | {"id": row_id}
        elif row_id is None and len(values) > 6 and isinstance(values[-1], int):
            indexed.append(dict(zip(LIBRARY_KEY, values[:-1], strict=False)) | {"id": values[-1]})
    rows = {table: _decoded(table, [held[n] for n in sorted(held)]) for table, held in found.items()}
    rows[libraries] = _with_indexed(rows[libraries], _decoded(libraries, indexed))
    return _assembled(rows, [f"whatever its damaged pages held{_gaps(found)}"])


def _gaps(found: dict[sa.Table, dict[int, Stored]]) -> str:
    """Ids run on from 1, so a gap is a lost row. The last rows leave none."""
    gaps = {table: max(found[table], default=0) - len(found[table]) for table in (cases, games)}
    named = " and ".join(f"{count:,} {table}" for table, count in gaps.items() if 0 < count < MOST_LOST_ROWS)
    return f" (at least {named})" if named else ""


def _with_indexed(rows: list[Stored], indexed: list[Stored]) -> list[Stored]:
    """Where a library's row is lost or unreadable, its entry in the index still says what its cases are."""
    held = {row["id"]: row for row in rows}
    for entry in indexed:
        row = held.get(entry["id"], {"trials": 0, "decisions": 0})
        if not parsed([{**row, "task": row}], []).libraries:
            held[entry["id"]] = row | entry
    return [held[library_id] for library_id in sorted(held)]


def _table_of(values: list[Any]) -> sa.Table | None:
    """A page does not say whose it is. The id, which comes first, is always stored as None."""
    if len(values) < len(revisions.columns) or values[0] is not None:
        return None
    if isinstance(values[1], int):
        return revisions if isinstance(values[3], int) else cases
    return libraries if len(values) > 8 and isinstance(values[6], int) else games


def _select(connection: sa.Connection, columns: list[sa.Column], *where: sa.ColumnElement[bool]) -> list[Stored]:
    """The values are taken as SQLite has them, since any of them may not be of its column's type."""
    table, names = columns[0].table, [column.name for column in columns]
    query = sa.select(*(sa.type_coerce(column, sa.types.NullType()) for column in columns)).where(*where)
    rows = connection.execute(query.order_by(table.c.id)).all()
    return _decoded(table, [dict(zip(names, row, strict=True)) for row in rows])


def _decoded(table: sa.Table, rows: list[Stored]) -> list[Stored]:
    for column in table.columns:
        name = column.name
        if isinstance(column.type, sa.JSON | sa.Text):
            held = [row for row in rows if row.get(name) is not None]
            for row in held:
                if type(row[name]) is bytes:
                    # A byte that is no text becomes half a character, which the parser refuses.
                    row[name] = row[name].decode(errors="surrogateescape")
            if isinstance(column.type, sa.JSON):
                for row, value in zip(held, _json_values([row[name] for row in held]), strict=True):
                    row[name] = value
    return rows


def _json_values(texts: list[Any]) -> list[Any]:
    """Decoded as one array, they take half as long as one at a time. What is not JSON stays as it is."""
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        if len(values := json.loads(f"[{','.join(texts)}]")) == len(texts):
            return values
    return texts if len(texts) == 1 else [_json_values([text])[0] for text in texts]


def _assembled(rows: Rows, losses: list[str]) -> Contents:
    owned: dict[sa.Table, dict[Any, list[Stored]]] = {cases: defaultdict(list), revisions: defaultdict(list)}
    for table, by_library in owned.items():
        for row in rows[table]:
            by_library[row.get("library_id")].append(row)
    stored = [
        {**row, "task": row, **{table.name: by_library.pop(row["id"], []) for table, by_library in owned.items()}}
        for row in rows[libraries]
    ]
    if strays := sum(map(len, owned[cases].values())):
        losses.append(f"{strays:,} case{'s' * (strays > 1)} of no library")
    return parsed(stored, rows[games], tuple(losses))
