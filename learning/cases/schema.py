"""The tables of a case file, and opening one safely."""

import itertools
import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from gamedata.names import InputError

FORMAT_VERSION = 1
"""Kept in SQLite's user_version."""

APPLICATION_ID = int.from_bytes(b"CARL")
SQLITE_HEADER = b"SQLite format 3"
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
    """The file is not a whole SQLite database."""


def open_database(path: Path | None) -> tuple[sa.Engine, Path | None]:
    """The case file, made if it is missing, or a database in memory. Also says where a damaged file was moved."""
    if path is None:
        return _open(None), None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            return _open(path), None
        except DamagedError:
            moved_to = _set_aside(path)
            return _open(path), moved_to
    except (OSError, DBAPIError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error.strerror
        raise InputError(f"cannot keep cases in {path}: {cause}; name a file that you can write to") from error


def _open(path: Path | None) -> sa.Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path.absolute()) if path else None),
        connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None},
        poolclass=sa.NullPool if path else sa.StaticPool,
    )
    sa.event.listen(engine, "begin", _lock_for_writing)
    try:
        with engine.begin() as connection:
            _check_or_create(connection, path)
    except DBAPIError as error:
        if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise DamagedError from error
        raise
    return engine


def _lock_for_writing(connection: sa.Connection) -> None:
    # A save reads a utility and writes it back, so no other game may write in between.
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def _check_or_create(connection: sa.Connection, path: Path | None) -> None:
    def pragma(name: str) -> Any:
        return connection.exec_driver_sql(f"PRAGMA {name}").scalar()

    if not sa.inspect(connection).get_table_names():
        metadata.create_all(connection)
        connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.exec_driver_sql(f"PRAGMA user_version = {FORMAT_VERSION}")
    elif pragma("application_id") != APPLICATION_ID:
        raise InputError(f"{path} is another program's database; name a case file, or a new file")
    elif (version := pragma("user_version")) > FORMAT_VERSION:
        raise InputError(f"{path} has format {version} and this CARL reads up to {FORMAT_VERSION}; upgrade CARL")
    elif pragma("quick_check") != "ok":
        raise DamagedError


def _set_aside(path: Path) -> Path:
    with path.open("rb") as file:
        header = file.read(len(SQLITE_HEADER))
    if header != SQLITE_HEADER and path.suffix.lower() not in DATABASE_SUFFIXES:
        raise InputError(f"{path} is not a case file; name a case file, or a new file")
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))
