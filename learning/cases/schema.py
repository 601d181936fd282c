"""The tables of a case file, and opening one safely."""

import contextlib
import itertools
import logging
import os
import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from gamedata.names import InputError

logger = logging.getLogger(__name__)

FORMAT_VERSION = 2
"""Kept in SQLite's user_version."""

APPLICATION_ID = int.from_bytes(b"CARL")
SQLITE_HEADER = b"SQLite format 3"
NOT_TEXT = "Could not decode"
"""How Python's error begins for stored text that is not UTF-8. It has no code."""
DATABASE_SUFFIXES = {".db", ".sqlite", ".sqlite3"}

LOCK_WAIT_SECONDS = 10
"""How long to wait for another game's save. The ladder forfeits a bot that is silent for 30."""

metadata = sa.MetaData()

libraries = sa.Table(
    "libraries",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("engine", sa.Text, nullable=False),
    sa.Column("scenario", sa.Text, nullable=False),
    sa.Column("matchup", sa.Text, nullable=False),
    sa.Column("features", sa.JSON, nullable=False),
    sa.Column("actions", sa.JSON, nullable=False),
    sa.Column("feature_version", sa.Integer, nullable=False),
    sa.Column("trials", sa.Integer, nullable=False, default=0),
    sa.Column("decisions", sa.Integer, nullable=False, default=0),
    sa.UniqueConstraint("engine", "scenario", "matchup", "features", "actions", "feature_version"),
)

cases = sa.Table(
    "cases",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("library_id", sa.ForeignKey("libraries.id"), nullable=False, index=True),
    sa.Column("state", sa.JSON, nullable=False),
    sa.Column("utilities", sa.JSON, nullable=False),
    sa.Column("origin_engine", sa.Text, nullable=False),
    sa.Column("origin_map", sa.Text, nullable=False),
    sa.Column("evidence", sa.JSON(none_as_null=True)),
)

games = sa.Table(
    "games",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("engine", sa.Text, nullable=False),
    sa.Column("map", sa.Text, nullable=False),
    sa.Column("opponent", sa.Text, nullable=False, index=True),
    sa.Column("matchup", sa.Text, nullable=False),
    sa.Column("opening", sa.Text, nullable=False),
    sa.Column("result", sa.Text),
)


class DamagedError(Exception):
    """The file is not a whole SQLite database, or a value in it cannot be read."""


def open_database(path: Path | None) -> sa.Engine:
    """The case file, made if it is missing, or a database in memory. A damaged file is set aside."""
    if path is None:
        return _open(None)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        found = path.stat() if path.exists() else None
        try:
            return _open(path)
        except DamagedError:
            with contextlib.suppress(FileNotFoundError):
                _set_aside(path, found or path.stat())
            return _open(path)
    except (OSError, DBAPIError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error.strerror
        raise InputError(f"cannot keep cases in {path}: {cause}; name a file that you can write to") from error


def open_to_read(path: Path) -> sa.Engine:
    """A case file that is only to be read. It is neither made nor set aside, and may be write-protected."""
    if not os.path.isfile(path):  # noqa: PTH113  # Path.is_file raises for a folder that cannot be entered.
        raise InputError(f"there is no case file {path}; play a game first, or name another file")
    try:
        return _open(path, writes=False)
    except (DamagedError, DBAPIError) as error:
        raise InputError(f"{path} is damaged, unreadable or not a case file; name another file") from error


def _open(path: Path | None, *, writes: bool = True) -> sa.Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path.absolute()) if path else None),
        connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None},
        poolclass=sa.NullPool if path else sa.StaticPool,
    )
    # A save reads a utility and writes it back, so no other game may write in between.
    begin = "BEGIN IMMEDIATE" if writes else "BEGIN"
    sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    try:
        with engine.begin() as connection:
            _check_or_create(connection, path, writes)
    except DBAPIError as error:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error.orig).startswith(NOT_TEXT):
            raise DamagedError from error
        raise
    except (ValueError, TypeError) as error:
        raise DamagedError from error
    return engine


def _check_or_create(connection: sa.Connection, path: Path | None, writes: bool) -> None:
    def pragma(name: str) -> Any:
        return connection.exec_driver_sql(f"PRAGMA {name}").scalar()

    if not sa.inspect(connection).get_table_names():
        if not writes:
            raise DamagedError
        metadata.create_all(connection)
        connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.exec_driver_sql(f"PRAGMA user_version = {FORMAT_VERSION}")
    elif pragma("application_id") != APPLICATION_ID:
        raise InputError(f"{path} is another program's database; name a case file, or a new file")
    elif (version := pragma("user_version")) != FORMAT_VERSION:
        remedy = "upgrade CARL" if version > FORMAT_VERSION else "move it away, or name another file"
        raise InputError(f"{path} has format {version} and this CARL reads {FORMAT_VERSION}; {remedy}")
    elif pragma("integrity_check") != "ok" or not _is_readable(connection):
        raise DamagedError


def _is_readable(connection: sa.Connection) -> bool:
    """SQLite's own check covers its pages, and not the names and values in them."""
    inspector = sa.inspect(connection)
    held = {
        f"{table}.{column['name']}" for table in inspector.get_table_names() for column in inspector.get_columns(table)
    }
    wanted = {str(column) for table in metadata.tables.values() for column in table.columns}
    if wanted - held:
        return False
    texts = [*connection.execute(sa.select(cases.c.origin_engine, cases.c.origin_map).distinct())]
    texts += connection.execute(sa.select(*games.c[1:]).distinct())
    if not all(isinstance(text, str | None) for row in texts for text in row):
        return False
    return all(_is_whole(connection, library) for library in connection.execute(libraries.select()).all())


def _is_whole(connection: sa.Connection, library: sa.Row) -> bool:
    def misfits(column: sa.Column, names: list[str]) -> sa.ColumnElement[bool]:
        return sa.case((sa.func.json_valid(column) == 1, sa.func.json_array_length(column)), else_=-1) != len(names)

    faults = [misfits(cases.c.state, library.features), misfits(cases.c.utilities, library.actions)]
    faults.append(cases.c.evidence.is_not(None) & misfits(cases.c.evidence, library.actions))
    faulty = sa.select(cases.c.id).filter_by(library_id=library.id).where(sa.or_(*faults)).limit(1)
    return isinstance(library.trials + library.decisions, int) and connection.scalar(faulty) is None


def _set_aside(path: Path, damaged: os.stat_result) -> None:
    """Games that start together all find the damage. The first moves the file, and the rest leave its new one."""
    with path.open("rb") as file:
        header = file.read(len(SQLITE_HEADER))
    if header != SQLITE_HEADER and path.suffix.lower() not in DATABASE_SUFFIXES:
        raise InputError(f"{path} is not a case file; name a case file, or a new file")
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
    kept = next(name for name in names if not name.exists())
    if os.path.samestat(path.stat(), damaged):
        path.rename(kept)
        logger.warning("%s was damaged. It is kept as %s, and a new library starts.", path, kept)
