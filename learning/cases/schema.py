"""The tables of a case file, and connecting to one."""

import functools
from pathlib import Path

import sqlalchemy as sa

from ...common.errors import InputError

FORMAT_VERSION = 3
"""Kept in SQLite's user_version. Each version has only added tables, and columns at the ends of the others."""

APPLICATION_ID = int.from_bytes(b"CARL")

LOCK_WAIT_SECONDS = 10
"""How long to wait for another game's save. The ladder forfeits a bot that is silent for 30."""

LIBRARY_KEY = ("engine", "scenario", "matchup", "features", "actions", "feature_version", "bot", "meanings")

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
    sa.Column("bot", sa.Text, nullable=False, server_default="", info={"since": 3}),
    sa.Column("meanings", sa.JSON, nullable=False, server_default="[]", info={"since": 3}),
    sa.Column("saves", sa.JSON, nullable=False, server_default="{}", info={"since": 3}),
    sa.UniqueConstraint(*LIBRARY_KEY),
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
    sa.Column("evidence", sa.JSON(none_as_null=True), info={"since": 2}),
    sa.Column("unmeasured", sa.JSON(none_as_null=True), info={"since": 3}),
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
    sa.Column("bot", sa.Text, nullable=False, server_default="", info={"since": 3}),
    sa.Column("ids", sa.JSON, nullable=False, server_default="[]", info={"since": 3}),
)

revisions = sa.Table(
    "revisions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("library_id", sa.ForeignKey("libraries.id"), nullable=False),
    sa.Column("saves", sa.JSON, nullable=False),
    sa.Column("trials", sa.Integer, nullable=False),
    sa.Column("decisions", sa.Integer, nullable=False),
    sa.Column("changes", sa.LargeBinary, nullable=False),
    sa.Index("ix_revisions", "library_id", "saves"),
    info={"since": 3},
)


def connect(path: Path | None, *, writes: bool = True) -> sa.Engine:
    return _file_engine(path.absolute(), writes) if path else _engine(None, writes)


@functools.lru_cache(maxsize=8)
def _file_engine(path: Path, writes: bool) -> sa.Engine:
    """It keeps no connection open, but it keeps its compiled statements for the next game."""
    return _engine(path, writes)


def _engine(path: Path | None, writes: bool) -> sa.Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path) if path else None),
        # A bot keeps its library in memory, and may be made in one thread and played in another.
        connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None, "check_same_thread": False},
        poolclass=sa.NullPool if path else sa.StaticPool,
    )

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        if writes:
            # Rows that were left on freed pages would come back when a damaged file is read page by page.
            connection.exec_driver_sql("PRAGMA secure_delete = ON")
        # A save reads a utility and writes it back, so no other game may write in between.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


def create_tables(connection: sa.Connection) -> None:
    """In place of any that it has."""
    metadata.drop_all(connection)
    metadata.create_all(connection)
    connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.exec_driver_sql(f"PRAGMA user_version = {FORMAT_VERSION}")


def check_format(path: Path, application_id: int, version: int) -> None:
    if application_id != APPLICATION_ID:
        raise InputError(f"{path} is another program's database; name a case file, or a new file")
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has format {version} and this CARL reads up to {FORMAT_VERSION}; upgrade CARL")
