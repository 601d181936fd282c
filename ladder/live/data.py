"""Keeps the case file in the ladder's data/ whole and small. Whatever is found there, the game gets a store."""

import contextlib
import logging
from dataclasses import replace
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from gamedata.names import InputError
from learning.cases.contents import Contents, add_contents, read_contents
from learning.cases.export import checked
from learning.cases.schema import DamagedError
from learning.cases.store import CaseStore

logger = logging.getLogger(__name__)

CASE_FILE = "cases.db"
MOST_BYTES = 8 << 20
SHARE_KEPT = 0.75
"""Of the most, when the file is trimmed, so that it is not trimmed again for many games."""

MOST_BYTES_READ = 64 << 20
"""A larger file, which only an upload can put there, would keep the opponent waiting."""

NOTHING = Contents((), ())


def open_store(folder: Path, starting: Contents = NOTHING) -> CaseStore:
    """The store in the folder or, if that cannot be written, one in memory with all that could be read.

    Each of the starting libraries is added unless the store has one for the same engine and task.
    """
    path, held = folder / CASE_FILE, NOTHING
    try:
        held, is_sound = _read(path)
        folder.mkdir(exist_ok=True)
        _spare(path).unlink(missing_ok=True)
        _spare(path).touch()  # SQLite finds a read-only folder only at its first write, when it makes a journal.
        _spare(path).unlink()
        _journal(_spare(path)).unlink(missing_ok=True)
        if not is_sound or not _is_writable(path):
            _rewrite(path, held)
        trim(path)
        store = CaseStore(path)
        store.add(_lacking(held, starting))
    except (InputError, OSError, DBAPIError) as error:
        logger.warning("Nothing that is learned in this game will be kept: %s", error)
        store = CaseStore()
        store.add(held)
        store.add(_lacking(held, starting))
    return store


def trim(path: Path) -> None:
    """Bring the file under its cap. It keeps the latest games, and each library's earliest cases.

    A common state is met early, so those are the cases that are most used and best trained.
    """
    while (size := path.stat().st_size) > MOST_BYTES:
        held, share = read_contents(path), SHARE_KEPT * MOST_BYTES / size
        libraries = [replace(each, cases=each.cases[: int(share * len(each.cases))]) for each in held.libraries]
        games = held.games[len(held.games) - int(share * len(held.games)) :]
        _rewrite(path, Contents(tuple(each for each in libraries if each.cases), games))


def _read(path: Path) -> tuple[Contents, bool]:
    """What the file holds, and whether it can stay. Raises InputError for one that must be left as it is."""
    if not path.exists():
        return NOTHING, False
    if path.stat().st_size > MOST_BYTES_READ:
        raise InputError(f"{path} is over {MOST_BYTES_READ >> 20} MiB; upload a smaller one")
    try:
        return checked(read_contents(path)), True
    except InputError as error:
        if not isinstance(error.__cause__, DamagedError):
            raise
    except (DBAPIError, ValueError, TypeError):
        pass
    logger.warning("%s is damaged or of an earlier layout, so a new library starts.", path)
    return NOTHING, False


def _is_writable(path: Path) -> bool:
    """Saved data may have been unpacked by another user."""
    with contextlib.suppress(OSError), path.open("r+b"):
        return True
    return False


def _rewrite(path: Path, contents: Contents) -> None:
    spare = _spare(path)
    try:
        add_contents([contents], spare)
        _journal(path).unlink(missing_ok=True)  # SQLite would roll the old file's journal back into the new one.
        spare.replace(path)
    finally:
        spare.unlink(missing_ok=True)


def _lacking(held: Contents, starting: Contents) -> Contents:
    known = {(library.engine, library.task) for library in held.libraries}
    return Contents(tuple(each for each in starting.libraries if (each.engine, each.task) not in known), ())


def _spare(path: Path) -> Path:
    return path.with_name(f"{path.name}.new")


def _journal(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")
