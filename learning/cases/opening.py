"""Opens a case file to learn in: makes it, brings it up to this format, or repairs it."""

import contextlib
import itertools
import logging
import os
import shutil
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from ...common.errors import InputError
from .pages import HEADER
from .reading import DamagedError, checked_version, contents_of, finding_damage, outline_of, salvaged
from .schema import FORMAT_VERSION, cases, connect, create_tables, libraries, metadata
from .task import Task
from .values import Contents
from .writing import add_sources

logger = logging.getLogger(__name__)

DATABASE_SUFFIXES = {".db", ".sqlite", ".sqlite3"}
LONGEST_NUMBER = len("-1.2345678901234567e-100, ")
ODD_SIGNS = '"n{[E'
"""One of them, or an `e` that is no small exponent, is in any JSON value that is not a modest number."""


def open_database(path: Path | None) -> sa.Engine:
    """The case file, or a database in memory. A damaged file keeps all that can be read, beside a copy of it."""
    database = connect(path)
    if path is None:
        with database.begin() as connection:
            create_tables(connection)
        return database
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        found = path.stat() if path.exists() else None
        try:
            with finding_damage():
                with database.begin() as connection:
                    is_rewritten = _bring_up_to_date(connection, path)
                if is_rewritten:  # A damaged schema may show only now.
                    with database.begin() as connection:
                        checked_version(connection, path)
        except DamagedError:
            _rebuild(path, found or path.stat())
    except (OSError, DBAPIError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error.strerror
        raise InputError(f"cannot keep cases in {path}: {cause}; name a file that you can write to") from error
    return database


def replace_contents(path: Path, contents: Contents, unless_changed_from: os.stat_result | None = None) -> bool:
    """Puts a new file in its place, whole or not at all. False if another game did so first."""
    real = path.resolve()
    spare = real.with_name(f"{real.name}.new-{os.urandom(4).hex()}")
    try:
        with connect(spare).begin() as connection:
            create_tables(connection)
            add_sources(connection, [contents])
        if unless_changed_from and not os.path.samestat(real.stat(), unless_changed_from):
            return False
        # SQLite would roll the old file's journal back into the new one.
        real.with_name(f"{real.name}-journal").unlink(missing_ok=True)
        spare.replace(real)
        return True
    finally:
        spare.unlink(missing_ok=True)


def keep_copy(path: Path) -> Path:
    for number in itertools.count(1):
        copy = path.with_name(f"{path.name}.damaged-{number}")
        with contextlib.suppress(FileExistsError), copy.open("xb") as target, path.open("rb") as source:
            try:
                shutil.copyfileobj(source, target)
                target.flush()
                os.fsync(target.fileno())
            except OSError:
                with contextlib.suppress(OSError):
                    target.close()
                copy.unlink()
                raise
            break
    return copy


def tell_of_repair(path: Path, contents: Contents, copy: Path) -> None:
    kept = f"{contents.case_count:,} cases and {len(contents.games):,} games"
    logger.warning("%s was damaged, and has lost %s. It keeps %s. The original is %s.", path, contents.lost, kept, copy)


def _bring_up_to_date(connection: sa.Connection, path: Path) -> bool:
    """Whether it was rewritten. The transaction keeps other games out, so only the first of several does that."""
    version = checked_version(connection, path)
    if version is None:
        create_tables(connection)
        return False
    if version == FORMAT_VERSION and _looks_whole(connection):
        return False
    contents = contents_of(connection, version)
    if contents.losses:
        tell_of_repair(path, contents, keep_copy(path))
    elif version == FORMAT_VERSION:
        return False
    create_tables(connection)
    add_sources(connection, [contents])
    return True


def _rebuild(path: Path, damaged: os.stat_result) -> None:
    """Games that start together all find the damage. The first replaces the file, and the rest leave its new one."""
    contents = salvaged(path)
    with path.open("rb") as file:
        is_database = file.read(len(HEADER)) == HEADER or path.suffix.lower() in DATABASE_SUFFIXES
    if not (is_database or contents.libraries):
        raise InputError(f"{path} is not a case file; name a case file, or a new file")
    copy = keep_copy(path)
    if replace_contents(path, contents, damaged):
        tell_of_repair(path, contents, copy)
    else:
        copy.unlink()


def _looks_whole(connection: sa.Connection) -> bool:
    """A quick check of the names and values that a game reads. Where it doubts, the parser decides."""
    inspector = sa.inspect(connection)
    held = {f"{name}.{each['name']}" for name in inspector.get_table_names() for each in inspector.get_columns(name)}
    if any(str(column) not in held for table in metadata.tables.values() for column in table.columns):
        return False
    outline = outline_of(connection)
    origins = connection.execute(sa.select(cases.c.origin_engine, cases.c.origin_map).distinct())
    if outline.losses or not all(isinstance(text, str) for row in origins for text in row):
        return False
    ids = connection.scalars(sa.select(libraries.c.id).order_by(libraries.c.id)).all()
    doubts = [cases.c.library_id.is_(None) | cases.c.library_id.not_in(ids)]
    for library_id, library in zip(ids, outline.libraries, strict=True):
        doubts.append((cases.c.library_id == library_id) & _is_doubtful(library.task))
    return all(connection.scalar(sa.select(cases.c.id).where(doubt).limit(1)) is None for doubt in doubts)


def _is_doubtful(task: Task) -> sa.ColumnElement[bool]:
    def misfits(column: sa.Column, count: int) -> sa.ColumnElement[bool]:
        text = sa.type_coerce(column, sa.Text)
        length = sa.case((sa.func.json_valid(text) == 1, sa.func.json_array_length(text)), else_=-1)
        has_sign = (sa.func.instr(sa.func.substr(text, 2) if sign == "[" else text, sign) > 0 for sign in ODD_SIGNS)
        is_large = (sa.func.instr(text, "e") > 0) & (sa.func.instr(sa.func.replace(text, "e-", ""), "e") > 0)
        return sa.or_(length != count, sa.func.length(text) > count * LONGEST_NUMBER, is_large, *has_sign)

    evidence = sa.type_coerce(cases.c.evidence, sa.Text)
    is_negative = sa.func.instr(sa.func.replace(evidence, "e-", ""), "-") > 0
    return sa.or_(
        misfits(cases.c.state, len(task.features)),
        misfits(cases.c.utilities, len(task.actions)),
        evidence.is_not(None) & (misfits(cases.c.evidence, len(task.actions)) | is_negative),
        cases.c.unmeasured.is_not(None),
    )
